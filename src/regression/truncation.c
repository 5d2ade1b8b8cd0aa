#include "regression/truncation.h"

#include <math.h>

kpca_status kpca_truncation_start(kpca_truncation_sweep *sweep, kpca_target target, size_t last,
                                  const kpca_runtime *runtime, kpca_error *err)
{
    *sweep = (kpca_truncation_sweep){.target = target, .last = last};
    return kpca_matrix_new(&sweep->sums, last + 1, KPCA_SUMS * runtime->threads, err);
}

void kpca_truncation_finish(kpca_truncation_sweep *sweep)
{
    kpca_matrix_fold(&sweep->sums, KPCA_SUMS);
}

static double *own_sums(const kpca_truncation_sweep *sweep, const kpca_block *block,
                        kpca_sum_kind kind)
{
    return kpca_column(&sweep->sums, block->worker * KPCA_SUMS + kind);
}

void kpca_truncation_visit_training(void *state, const kpca_block *block)
{
    const kpca_truncation_sweep *sweep = state;
    kpca_block_fit fit;
    kpca_block_fit_start(&fit, &sweep->target, block);
    for (size_t d = 0; d <= sweep->last; d++) {
        if (d > 0) {
            kpca_block_fit_add(&fit, &sweep->target, block, d - 1, d);
        }
        const double least = kpca_least_slack(sweep->target.spectrum, d);
        double squares = 0;
        double loo_squares = 0;
        double loo_fourths = 0;
        double lost = 0;
#pragma omp simd reduction(+ : squares, loo_squares, loo_fourths, lost)
        for (size_t j = 0; j < fit.rows; j++) {
            const double loo = fit.residual[j] / fit.slack[j];
            squares += fit.residual[j] * fit.residual[j];
            loo_squares += loo * loo;
            loo_fourths += (loo * loo) * (loo * loo);
            lost += fit.slack[j] < least ? 1.0 : 0.0;
        }
        own_sums(sweep, block, KPCA_SUM_SQUARES)[d] += squares;
        /* Discarded, not clamped: a clamp would make a useless narrow kernel look perfect. */
        own_sums(sweep, block, KPCA_SUM_LOO_SQUARES)[d] += lost > 0 ? NAN : loo_squares;
        own_sums(sweep, block, KPCA_SUM_LOO_FOURTHS)[d] += loo_fourths;
    }
}

void kpca_truncation_visit_new(void *state, const kpca_block *block)
{
    const kpca_truncation_sweep *sweep = state;
    kpca_block_fit fit;
    kpca_block_fit_start(&fit, &sweep->target, block);
    for (size_t d = 0; d <= sweep->last; d++) {
        if (d > 0) {
            kpca_block_fit_add(&fit, &sweep->target, block, d - 1, d);
        }
        double squares = 0;
#pragma omp simd reduction(+ : squares)
        for (size_t j = 0; j < fit.rows; j++) {
            squares += fit.residual[j] * fit.residual[j];
        }
        own_sums(sweep, block, KPCA_SUM_SQUARES)[d] += squares;
    }
}
