#include "regression/estimator.h"

#include <math.h>

const kpca_estimator_methods *kpca_estimator_of(kpca_estimator estimator)
{
    static const kpca_estimator_methods *const estimators[KPCA_ESTIMATORS] = {
        [KPCA_ESTIMATOR_TRUNCATE] = &kpca_truncation,
        [KPCA_ESTIMATOR_RIDGE] = &kpca_ridge,
    };
    return (size_t)estimator < KPCA_ESTIMATORS ? estimators[estimator] : NULL;
}

kpca_status kpca_sweep_start(kpca_sweep *sweep, kpca_estimator estimator, kpca_projected of,
                             kpca_sweep_range range, const kpca_runtime *runtime, kpca_error *err)
{
    *sweep = (kpca_sweep){.of = of, .estimator = estimator};
    kpca_estimator_of(estimator)->start(sweep, range, runtime->threads);
    sweep->sums = kpca_arena_matrix(&sweep->arena, sweep->count,
                                    KPCA_SUMS * of.targets.count * runtime->threads);
    return kpca_arena_status(&sweep->arena, err);
}

void kpca_sweep_finish(kpca_sweep *sweep)
{
    const size_t per_worker = sweep->sums.rows * KPCA_SUMS * sweep->of.targets.count;
    for (size_t k = per_worker; k < sweep->sums.rows * sweep->sums.cols; k++) {
        sweep->sums.data[k % per_worker] += sweep->sums.data[k];
    }
}

double kpca_sweep_rmse(const kpca_sweep *sweep, size_t target, kpca_sum_kind kind, size_t setting)
{
    const size_t cells = sweep->of.y.rows * kpca_target_width(sweep->of.targets);
    return cells > 0 ? sqrt(kpca_sweep_sums(sweep, 0, target, kind)[setting] / (double)cells) : NAN;
}

double kpca_effective_components(const kpca_spectrum *spectrum, kpca_setting setting)
{
    double sum = 0;
    for (size_t i = 0; i < setting.components; i++) {
        sum += kpca_estimator_of(setting.estimator)->share(spectrum, setting, i).kept;
    }
    return sum;
}

bool kpca_spans_all(const kpca_spectrum *spectrum, kpca_setting setting)
{
    return setting.rho > 0 && setting.components == spectrum->dimension &&
           spectrum->route != KPCA_ROUTE_LOW_RANK;
}

double kpca_leverage_margin(const kpca_spectrum *spectrum, kpca_setting setting)
{
    if (kpca_spans_all(spectrum, setting)) {
        return 0;
    }
    const size_t d = setting.components;
    const double smallest = d > 0 ? spectrum->eigenvalues[d - 1] : INFINITY;
    return kpca_spectrum_leverage_floor(spectrum, smallest + setting.rho);
}

void kpca_residuals_outside(kpca_view q, const double *y, double intercept, const double *z,
                            double *residuals)
{
    for (size_t j = 0; j < q.rows; j++) {
        residuals[j] = y[j] - intercept;
    }
    for (size_t i = 0; i < q.cols; i++) {
        const double *column = kpca_view_column(q, i);
        const double weight = z[i];
#pragma omp simd
        for (size_t j = 0; j < q.rows; j++) {
            residuals[j] -= column[j] * weight;
        }
    }
}

void kpca_leverage_outside(const kpca_spectrum *spectrum, kpca_view q, double *one_minus_leverage)
{
    /* The centered fit's intercept has a leverage of 1 / n. */
    kpca_set_constant(one_minus_leverage, q.rows,
                      (double)spectrum->dimension / (double)spectrum->x.rows);
    for (size_t i = 0; i < q.cols; i++) {
        const double *column = kpca_view_column(q, i);
#pragma omp simd
        for (size_t j = 0; j < q.rows; j++) {
            one_minus_leverage[j] -= column[j] * column[j];
        }
    }
}
