#include "regression/ridge.h"

#include "base/memory.h"
#include "base/statistics.h"

#include <float.h>
#include <math.h>

enum {
    STEPS_PER_DECADE = 4,
    SQUARED_COLUMNS = 128 /* Q is squared this many columns at a time. */
};

/* On powers of ten, so that solvers whose thresholds differ a little still try the same values. */
static kpca_status make_grid(kpca_ridge_sweep *sweep, double given, kpca_error *err)
{
    const kpca_spectrum *spectrum = sweep->target.spectrum;
    double lowest = 0;
    sweep->count = 1;
    if (given == 0 && spectrum->rank > 0) {
        lowest = ceil(STEPS_PER_DECADE * (1 + log10(fmax(spectrum->threshold, DBL_MIN))));
        const double highest = ceil(STEPS_PER_DECADE * (1 + log10(spectrum->eigenvalues[0])));
        sweep->count += (size_t)fmax(0, highest - lowest);
    }
    sweep->rho = kpca_alloc(sweep->count, sizeof *sweep->rho);
    if (!sweep->rho) {
        return kpca_out_of_memory(err);
    }
    for (size_t g = 0; g < sweep->count; g++) {
        sweep->rho[g] = given > 0 ? given : pow(10, (lowest + (double)g) / STEPS_PER_DECADE);
    }
    return KPCA_OK;
}

kpca_status kpca_ridge_start(kpca_ridge_sweep *sweep, kpca_target target, double rho,
                             const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_spectrum *spectrum = target.spectrum;
    *sweep = (kpca_ridge_sweep){.target = target};
    kpca_status status = make_grid(sweep, rho, err);
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&sweep->shrinkage, spectrum->rank, sweep->count, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&sweep->shrunk_z, spectrum->rank, sweep->count, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&sweep->sums, sweep->count, runtime->threads, err);
    }
    if (status == KPCA_OK) {
        const size_t per_row = 2 * sweep->count + SQUARED_COLUMNS;
        status = kpca_matrix_new(&sweep->scratch, KPCA_VISIT_ROWS * per_row, runtime->threads, err);
    }
    for (size_t g = 0; status == KPCA_OK && g < sweep->count; g++) {
        for (size_t i = 0; i < spectrum->rank; i++) {
            const double r = sweep->rho[g] / (spectrum->eigenvalues[i] + sweep->rho[g]);
            kpca_column(&sweep->shrinkage, g)[i] = r;
            kpca_column(&sweep->shrunk_z, g)[i] = r * target.z[i];
        }
    }
    return status;
}

void kpca_ridge_free(kpca_ridge_sweep *sweep)
{
    free(sweep->rho);
    kpca_matrix_free(&sweep->shrinkage);
    kpca_matrix_free(&sweep->shrunk_z);
    kpca_matrix_free(&sweep->scratch);
    kpca_matrix_free(&sweep->sums);
    *sweep = (kpca_ridge_sweep){0};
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

/* Row j's leave-one-out residual, with k the rank, is
 *     (sum_i Q_ji r_i z_i + residual_j(k)) / (sum_i Q_ji^2 r_i + 1 - h_j(k)).
 * At full rank the last terms are exactly 0. Left out, they bring no rounding error. */
void kpca_ridge_visit(void *state, const kpca_block *block)
{
    const kpca_ridge_sweep *sweep = state;
    const kpca_spectrum *spectrum = sweep->target.spectrum;
    const bool full_rank = spectrum->rank == spectrum->dimension;
    const kpca_view q = kpca_view_cols(block->q, 0, spectrum->rank);
    double *residuals = kpca_column(&sweep->scratch, block->worker);
    double *slacks = residuals + q.rows * sweep->count;

    kpca_block_fit fit = {0};
    if (!full_rank) {
        kpca_block_fit_start(&fit, &sweep->target, block);
        kpca_block_fit_add(&fit, &sweep->target, block, 0, spectrum->rank);
    }
    /* A stride of 0 repeats the column. */
    kpca_view_copy_to((kpca_view){fit.residual, q.rows, sweep->count, 0}, residuals, q.rows);
    kpca_view_copy_to((kpca_view){fit.slack, q.rows, sweep->count, 0}, slacks, q.rows);
    kpca_multiply(KPCA_A_B, 1, q, kpca_view_of(&sweep->shrunk_z), 1, residuals, q.rows);
    add_squared_product(q, kpca_view_of(&sweep->shrinkage), slacks + q.rows * sweep->count, slacks);

    const double smallest =
        spectrum->rank > 0 ? spectrum->eigenvalues[spectrum->rank - 1] : INFINITY;
    for (size_t g = 0; g < sweep->count; g++) {
        const double least =
            full_rank ? 0 : kpca_spectrum_leverage_floor(spectrum, smallest + sweep->rho[g]);
        double squares = 0;
        for (size_t j = g * q.rows; j < (g + 1) * q.rows; j++) {
            const double loo = residuals[j] / slacks[j];
            squares += slacks[j] > least ? loo * loo : NAN;
        }
        kpca_column(&sweep->sums, block->worker)[g] += squares;
    }
}

void kpca_ridge_finish(kpca_ridge_sweep *sweep, double *rho, double *loo_error)
{
    kpca_matrix_fold(&sweep->sums, 1);
    const size_t best = kpca_min(kpca_least(sweep->sums.data, sweep->count), sweep->count - 1);
    *rho = sweep->rho[best];
    *loo_error = sqrt(sweep->sums.data[best] / (double)sweep->target.spectrum->x.rows);
}

static double kept_share(const kpca_spectrum *spectrum, size_t i, double rho)
{
    return spectrum->eigenvalues[i] / (spectrum->eigenvalues[i] + rho);
}

double kpca_ridge_dimension(const kpca_spectrum *spectrum, double rho)
{
    double sum = 0;
    for (size_t i = 0; i < spectrum->rank; i++) {
        sum += kept_share(spectrum, i, rho);
    }
    return sum;
}

kpca_status kpca_ridge_weights(const kpca_spectrum *spectrum, const double *z, double rho,
                               kpca_matrix *weights, kpca_error *err)
{
    *weights = (kpca_matrix){0};
    double *coefficients = kpca_alloc(spectrum->rank, sizeof *coefficients);
    if (!coefficients) {
        return kpca_out_of_memory(err);
    }
    for (size_t i = 0; i < spectrum->rank; i++) {
        coefficients[i] = z[i] * kept_share(spectrum, i, rho);
    }
    const kpca_status status =
        kpca_spectrum_expand_sum(spectrum, coefficients, spectrum->rank, weights, err);
    free(coefficients);
    return status;
}
