/* Ridge keeps the share lambda_i / (lambda_i + rho) of every component up to the rank. Its
 * leave-one-out error is exact. */
#include "regression/left_out.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

enum {
    STEPS_PER_DECADE = 4,
    SQUARED_COLUMNS = 128 /* Q is squared this many columns at a time. */
};

static kpca_share share(const kpca_spectrum *spectrum, kpca_setting setting, size_t i)
{
    const double total = spectrum->eigenvalues[i] + setting.rho;
    return (kpca_share){.kept = spectrum->eigenvalues[i] / total, .dropped = setting.rho / total};
}

/* Quarter decades from ten times the rank threshold to ten times lambda_1. They fall on powers of
 * ten, so that solvers whose thresholds differ a little still try the same values. */
static void list_settings(kpca_sweep *sweep, double given)
{
    const kpca_spectrum *spectrum = sweep->of.spectrum;
    double lowest = 0;
    sweep->count = 1;
    if (given == 0 && spectrum->rank > 0) {
        lowest = ceil(STEPS_PER_DECADE * (1 + log10(fmax(spectrum->threshold, DBL_MIN))));
        const double highest = ceil(STEPS_PER_DECADE * (1 + log10(spectrum->eigenvalues[0])));
        sweep->count += (size_t)fmax(0, highest - lowest);
    }
    sweep->settings = kpca_arena_alloc(&sweep->arena, sweep->count, sizeof *sweep->settings);
    for (size_t s = 0; sweep->settings && s < sweep->count; s++) {
        const double rho = given > 0 ? given : pow(10, (lowest + (double)s) / STEPS_PER_DECADE);
        sweep->settings[s] = (kpca_setting){KPCA_ESTIMATOR_RIDGE, spectrum->rank, rho};
    }
}

/* The tables are rank x count each: first r_i = rho / (lambda_i + rho), then r_i z_i for each
 * column of y. */
static kpca_view table_of(const kpca_sweep *sweep, size_t index)
{
    return kpca_view_cols(kpca_view_of(&sweep->tables), index * sweep->count, sweep->count);
}

static void start(kpca_sweep *sweep, kpca_sweep_range range, size_t workers)
{
    const kpca_projected *of = &sweep->of;
    const size_t rank = of->spectrum->rank;
    list_settings(sweep, range.rho);
    const size_t count = sweep->count;
    sweep->columns = rank;
    sweep->tables = kpca_arena_matrix(&sweep->arena, rank, count * (1 + of->y.cols));
    sweep->scratch =
        kpca_arena_matrix(&sweep->arena, KPCA_VISIT_ROWS * (2 * count + SQUARED_COLUMNS), workers);
    for (size_t s = 0; !sweep->arena.failed && s < count; s++) {
        double *dropped = kpca_column(&sweep->tables, s);
        for (size_t i = 0; i < rank; i++) {
            dropped[i] = share(of->spectrum, sweep->settings[s], i).dropped;
        }
        for (size_t c = 0; c < of->y.cols; c++) {
            double *products = kpca_column(&sweep->tables, (1 + c) * count + s);
            for (size_t i = 0; i < rank; i++) {
                products[i] = dropped[i] * kpca_view_at(of->z, i, c);
            }
        }
    }
}

/* out += (q squared entry by entry) b */
static void add_squared_product(kpca_view q, kpca_view b, double *squares, double *out)
{
    for (size_t first = 0; first < q.cols; first += SQUARED_COLUMNS) {
        const size_t cols = kpca_min(SQUARED_COLUMNS, q.cols - first);
        for (size_t i = 0; i < cols; i++) {
            const double *column = kpca_view_column(q, first + i);
#pragma omp simd
            for (size_t j = 0; j < q.rows; j++) {
                squares[j + i * q.rows] = column[j] * column[j];
            }
        }
        kpca_multiply(KPCA_A_B, 1, (kpca_view){squares, q.rows, cols, q.rows},
                      kpca_view_rows(b, first, cols), 1, out, q.rows);
    }
}

static void repeat_column(const double *column, size_t rows, size_t count, double *out)
{
    kpca_view_copy_to((kpca_view){column, rows, count, 0}, out, rows);
}

/* Row j's leave-one-out residual, with k the rank, is
 *     (sum_i Q_ji r_i z_i + residual_j(k)) / (sum_i Q_ji^2 r_i + 1 - h_j(k)). */
static void visit_training(void *state, const kpca_block *block)
{
    const kpca_sweep *sweep = state;
    const kpca_projected *of = &sweep->of;
    const bool spans_all = kpca_spans_all(of->spectrum, sweep->settings[0]);
    const kpca_view q = kpca_view_cols(block->q, 0, sweep->columns);
    double *numerators = kpca_column(&sweep->scratch, block->worker);
    double *denominators = numerators + q.rows * sweep->count;
    double outside[KPCA_VISIT_ROWS] = {0};

    if (!spans_all) {
        kpca_leverage_outside(of->spectrum, q, outside);
    }
    repeat_column(outside, q.rows, sweep->count, denominators);
    add_squared_product(q, table_of(sweep, 0), denominators + q.rows * sweep->count, denominators);

    for (size_t c = 0; c < of->y.cols; c++) {
        if (!spans_all) {
            kpca_residuals_outside(q, kpca_view_column(of->y, c) + block->first, of->intercepts[c],
                                   kpca_view_column(of->z, c), outside);
        }
        repeat_column(outside, q.rows, sweep->count, numerators);
        kpca_multiply(KPCA_A_B, 1, q, table_of(sweep, 1 + c), 1, numerators, q.rows);
        double *sums = kpca_sweep_sums(sweep, block->worker, c / kpca_target_width(of->targets),
                                       KPCA_SUM_LOO_SQUARES);
        for (size_t s = 0; s < sweep->count; s++) {
            const double margin = kpca_leverage_margin(of->spectrum, sweep->settings[s]);
            double squares = 0;
            for (size_t j = s * q.rows; j < (s + 1) * q.rows; j++) {
                const double loo = numerators[j] / denominators[j];
                squares += denominators[j] > margin ? loo * loo : NAN;
            }
            sums[s] += squares;
        }
    }
}

/* Each rho costs a factorization, so groups get every second one: half decades. */
static void visit_group(const kpca_sweep *sweep, const kpca_group_block *group)
{
    const kpca_projected *of = &sweep->of;
    const size_t cells = group->q.rows * kpca_target_width(of->targets);
    for (size_t s = 0; s < sweep->count; s++) {
        const kpca_setting setting = sweep->settings[s];
        const bool tried =
            sweep->count == 1 || lround(STEPS_PER_DECADE * log10(setting.rho)) % 2 == 0;
        const double *residuals = tried ? kpca_leave_group_out(of, setting, 0, group) : NULL;
        for (size_t t = 0; t < of->targets.count; t++) {
            kpca_sweep_sums(sweep, group->worker, t, KPCA_SUM_GROUP_SQUARES)[s] +=
                residuals
                    ? cblas_ddot((int)cells, residuals + t * cells, 1, residuals + t * cells, 1)
                    : NAN;
        }
    }
}

const kpca_estimator_methods kpca_ridge = {"ridge", share, start, visit_training, visit_group};
