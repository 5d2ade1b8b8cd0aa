#include "analysis/details.h"

#include "base/memory.h"
#include "regression/target.h"

#include <math.h>

enum {
    CURVE_POINTS = 400
};

typedef struct {
    kpca_target target;
    size_t components;
    const double *factors;
    const size_t *order;
    const kpca_row_details *rows;
} row_visit;

static void visit_rows(void *state, const kpca_block *block)
{
    const row_visit *visit = state;
    const kpca_row_details *rows = visit->rows;
    const double least = kpca_least_slack(visit->target.spectrum, visit->components);
    kpca_block_fit fit;
    kpca_block_fit_start(&fit, &visit->target, block);
    kpca_block_fit_add(&fit, &visit->target, block, 0, visit->components);
    for (size_t j = 0; j < fit.rows; j++) {
        const size_t row = visit->order ? visit->order[block->first + j] : block->first + j;
        rows->fit[row] = visit->target.y[block->first + j] - fit.residual[j];
        rows->loo_residual[row] = fit.slack[j] < least ? NAN : fit.residual[j] / fit.slack[j];
        rows->leverage[row] = 1 - fit.slack[j];
        for (size_t i = 0; i < rows->scores.cols; i++) {
            kpca_column(&rows->scores, i)[row] =
                visit->factors[i] * kpca_view_column(block->q, i)[j];
        }
    }
}

static kpca_status add_rows(kpca_row_details *rows, const kpca_variant_result *result,
                            const double *y, const size_t *order, const kpca_runtime *runtime,
                            kpca_error *err)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    const size_t n = spectrum->x.rows;
    const size_t scores = kpca_min(KPCA_SHOWN_SCORES, spectrum->rank);
    rows->fit = kpca_alloc(n, sizeof *rows->fit);
    rows->loo_residual = kpca_alloc(n, sizeof *rows->loo_residual);
    rows->leverage = kpca_alloc(n, sizeof *rows->leverage);
    if (!rows->fit || !rows->loo_residual || !rows->leverage) {
        return kpca_out_of_memory(err);
    }
    row_visit visit = {.target = {spectrum, y, result->intercept, result->z},
                       .components = result->components,
                       .factors = result->score_factors,
                       .order = order,
                       .rows = rows};
    kpca_status status = kpca_matrix_new(&rows->scores, n, scores, err);
    if (status == KPCA_OK) {
        status = kpca_spectrum_visit(spectrum, kpca_max(scores, result->components), visit_rows,
                                     &visit, runtime, err);
    }
    return status;
}

static void spread_evenly(double *grid, const double *x, size_t n)
{
    double low = x[0];
    double high = x[0];
    for (size_t j = 1; j < n; j++) {
        low = fmin(low, x[j]);
        high = fmax(high, x[j]);
    }
    for (size_t k = 0; k < CURVE_POINTS; k++) {
        grid[k] = low + (high - low) * ((double)k / (CURVE_POINTS - 1));
    }
}

static kpca_status add_curve(kpca_analysis *analysis, const double *x, const kpca_runtime *runtime,
                             kpca_error *err)
{
    const kpca_variant_result *result = &analysis->pipeline.variants[KPCA_CENTERED];
    const kpca_spectrum *spectrum = &result->spectrum;
    kpca_fitted_curve *curve = &analysis->curve;
    curve->x = kpca_alloc(CURVE_POINTS, sizeof *curve->x);
    if (!curve->x) {
        return kpca_out_of_memory(err);
    }
    spread_evenly(curve->x, x, analysis->n);

    kpca_matrix grid;
    kpca_matrix weights = {0};
    kpca_matrix fit = {0};
    kpca_status status = kpca_scaling_apply(
        &analysis->scaling, kpca_view_of_vector(curve->x, CURVE_POINTS), &grid, err);
    if (status == KPCA_OK) {
        status = kpca_spectrum_expand_sum(spectrum, result->z, result->components, &weights, err);
    }
    if (status == KPCA_OK) {
        status = kpca_basis_combine(&spectrum->basis, spectrum->center, kpca_view_of(&weights),
                                    kpca_view_of(&grid), runtime, &fit, err);
    }
    kpca_add_constant(fit.data, fit.rows, result->intercept);
    curve->fit = fit.data;
    curve->count = fit.rows;
    kpca_matrix_free(&grid);
    kpca_matrix_free(&weights);
    return status;
}

kpca_status kpca_add_details(kpca_analysis *analysis, kpca_sample train, const size_t *order,
                             const kpca_runtime *runtime, kpca_error *err)
{
    kpca_status status = add_rows(&analysis->rows, &analysis->pipeline.variants[KPCA_CENTERED],
                                  train.y, order, runtime, err);
    if (status == KPCA_OK && analysis->p == 1) {
        const kpca_runtime ending = kpca_runtime_part(runtime, 1, 1);
        status = add_curve(analysis, train.x.data, &ending, err);
    }
    return status;
}
