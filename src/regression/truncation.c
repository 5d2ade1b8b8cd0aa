/* Truncated least squares keeps the first d components whole. Running sums give every d. */
#include "base/statistics.h"
#include "regression/estimator.h"

#include <cblas.h>
#include <math.h>

static kpca_share share(const kpca_spectrum *spectrum, kpca_setting setting, size_t i)
{
    (void)spectrum;
    (void)setting;
    (void)i;
    return (kpca_share){.kept = 1, .dropped = 0};
}

static void start(kpca_sweep *sweep, kpca_sweep_range range, size_t workers)
{
    sweep->count = range.last + 1;
    sweep->columns = range.last;
    sweep->settings = kpca_arena_alloc(&sweep->arena, sweep->count, sizeof *sweep->settings);
    sweep->scratch = kpca_arena_matrix(&sweep->arena, KPCA_VISIT_ROWS * sweep->of.y.cols, workers);
    for (size_t d = 0; sweep->settings && d < sweep->count; d++) {
        sweep->settings[d] = (kpca_setting){KPCA_ESTIMATOR_TRUNCATE, d, 0};
    }
}

/* Takes one target's residuals from d - 1 components to d, and sets each row's sum of squares. */
static void step_residuals(const kpca_sweep *sweep, const kpca_block *block, size_t target,
                           size_t d, double *squares)
{
    const kpca_projected *of = &sweep->of;
    const size_t rows = block->q.rows;
    const size_t width = kpca_target_width(of->targets);
    kpca_set_constant(squares, rows, 0);
    for (size_t c = target * width; c < (target + 1) * width; c++) {
        double *residuals = kpca_column(&sweep->scratch, block->worker) + c * rows;
        const double *q = residuals; /* With d = 0 there is nothing to take away. */
        double z = 0;
        if (d == 0) {
            kpca_residuals_outside(kpca_view_cols(block->q, 0, 0),
                                   kpca_view_column(of->y, c) + block->first, of->intercepts[c],
                                   NULL, residuals);
        } else {
            q = kpca_view_column(block->q, d - 1);
            z = kpca_view_at(of->z, d - 1, c);
        }
#pragma omp simd
        for (size_t j = 0; j < rows; j++) {
            residuals[j] -= q[j] * z;
            squares[j] += residuals[j] * residuals[j];
        }
    }
}

/* Takes 1 - h to d components, and sets 1 / (1 - h)^2. False if a 1 - h is lost in rounding. */
static bool step_leverages(const kpca_sweep *sweep, kpca_view q, size_t d,
                           double *one_minus_leverage, double *inflation)
{
    if (d == 0) {
        kpca_leverage_outside(sweep->of.spectrum, kpca_view_cols(q, 0, 0), one_minus_leverage);
    } else {
        const double *column = kpca_view_column(q, d - 1);
#pragma omp simd
        for (size_t j = 0; j < q.rows; j++) {
            one_minus_leverage[j] -= column[j] * column[j];
        }
    }
    const double margin = kpca_leverage_margin(sweep->of.spectrum, sweep->settings[d]);
    double lost = 0;
#pragma omp simd reduction(+ : lost)
    for (size_t j = 0; j < q.rows; j++) {
        inflation[j] = 1 / (one_minus_leverage[j] * one_minus_leverage[j]);
        lost += one_minus_leverage[j] < margin ? 1.0 : 0.0;
    }
    return lost == 0;
}

static void visit_training(void *state, const kpca_block *block)
{
    const kpca_sweep *sweep = state;
    double one_minus_leverage[KPCA_VISIT_ROWS];
    double inflation[KPCA_VISIT_ROWS];
    double row_squares[KPCA_VISIT_ROWS];
    for (size_t d = 0; d < sweep->count; d++) {
        const bool usable = step_leverages(sweep, block->q, d, one_minus_leverage, inflation);
        for (size_t t = 0; t < sweep->of.targets.count; t++) {
            step_residuals(sweep, block, t, d, row_squares);
            double squares = 0;
            double loo_squares = 0;
            double loo_fourths = 0;
#pragma omp simd reduction(+ : squares, loo_squares, loo_fourths)
            for (size_t j = 0; j < block->q.rows; j++) {
                const double loo_square = row_squares[j] * inflation[j];
                squares += row_squares[j];
                loo_squares += loo_square;
                loo_fourths += loo_square * loo_square;
            }
            kpca_sweep_sums(sweep, block->worker, t, KPCA_SUM_SQUARES)[d] += squares;
            /* Discarded, not clamped: a clamp would make a useless narrow kernel look perfect. */
            kpca_sweep_sums(sweep, block->worker, t, KPCA_SUM_LOO_SQUARES)[d] +=
                usable ? loo_squares : NAN;
            kpca_sweep_sums(sweep, block->worker, t, KPCA_SUM_LOO_FOURTHS)[d] += loo_fourths;
        }
    }
}

void kpca_truncation_visit_new(void *state, const kpca_block *block)
{
    const kpca_sweep *sweep = state;
    double row_squares[KPCA_VISIT_ROWS];
    for (size_t d = 0; d < sweep->count; d++) {
        for (size_t t = 0; t < sweep->of.targets.count; t++) {
            step_residuals(sweep, block, t, d, row_squares);
            kpca_sweep_sums(sweep, block->worker, t, KPCA_SUM_SQUARES)[d] +=
                kpca_sum(row_squares, block->q.rows);
        }
    }
}

/* A group's left-out residuals are r = M e, with M = (I - H_gg)^-1. A further component q adds
 * q q^T to H_gg, so by Sherman and Morrison, with u = M q and s = 1 - q . u,
 *     M += u u^T / s,   r += u (q . r - z) / s. */
typedef struct {
    int rows;
    size_t columns;
    double *inverse, *u, *residuals;
} group_fit;

static bool add_component(const group_fit *fit, const double *q, const double *z, size_t z_stride,
                          double margin)
{
    const int g = fit->rows;
    cblas_dsymv(CblasColMajor, CblasLower, g, 1, fit->inverse, g, q, 1, 0, fit->u, 1);
    const double s = 1 - cblas_ddot(g, q, 1, fit->u, 1);
    if (!(s > margin)) {
        return false;
    }
    cblas_dsyr(CblasColMajor, CblasLower, g, 1 / s, fit->u, 1, fit->inverse, g);
    for (size_t c = 0; c < fit->columns; c++) {
        double *residuals = fit->residuals + c * (size_t)g;
        const double step = (cblas_ddot(g, q, 1, residuals, 1) - z[c * z_stride]) / s;
        cblas_daxpy(g, step, fit->u, 1, residuals, 1);
    }
    return fit->inverse[(size_t)(g + 1) * cblas_idamax(g, fit->inverse, g + 1)] * margin < 1;
}

/* With d = 0, M is I, or (I - 1 1^T / n)^-1 = I + 1 1^T / (n - g) if centered. */
static group_fit start_group(const kpca_projected *of, const kpca_group_block *group)
{
    const size_t g = group->q.rows;
    const group_fit fit = {(int)g, group->y.cols, group->scratch, group->scratch + g * g,
                           group->scratch + g * (g + 1)};
    const bool centered = of->spectrum->variant == KPCA_CENTERED;
    const double shared = centered ? 1 / (double)(of->spectrum->x.rows - g) : 0;
    kpca_set_constant(fit.inverse, g * g, shared);
    for (size_t j = 0; j < g; j++) {
        fit.inverse[j * (g + 1)] += 1;
    }
    for (size_t c = 0; c < fit.columns; c++) {
        double *residuals = fit.residuals + c * g;
        kpca_residuals_outside(kpca_view_cols(group->q, 0, 0), kpca_view_column(group->y, c),
                               of->intercepts[c], NULL, residuals);
        kpca_add_constant(residuals, g, shared * kpca_sum(residuals, g));
    }
    return fit;
}

static void visit_group(const kpca_sweep *sweep, const kpca_group_block *group)
{
    const kpca_projected *of = &sweep->of;
    const group_fit fit = start_group(of, group);
    const size_t cells = group->q.rows * kpca_target_width(of->targets);
    bool usable = true;
    for (size_t d = 0; d < sweep->count; d++) {
        if (usable && d > 0) {
            usable =
                add_component(&fit, kpca_view_column(group->q, d - 1), of->z.data + d - 1, of->z.ld,
                              kpca_leverage_margin(of->spectrum, sweep->settings[d]));
        }
        for (size_t t = 0; t < of->targets.count; t++) {
            const double *residuals = fit.residuals + t * cells;
            kpca_sweep_sums(sweep, group->worker, t, KPCA_SUM_GROUP_SQUARES)[d] +=
                usable ? cblas_ddot((int)cells, residuals, 1, residuals, 1) : NAN;
        }
    }
}

const kpca_estimator_methods kpca_truncation = {"truncate", share, start, visit_training,
                                                visit_group};
