#include "online/metric_fit.h"

#include "base/statistics.h"
#include "online/loops.h"
#include "spectrum/eigen.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    RIDGES = 27, /* n * 10^-12 to n * 10, in half decades. */
    BLOCK_ROWS = 128
};

static const double least_pivot = 1e-10;
static const double least_eigenvalue = 1e-13; /* Times n. */
static const double least_one_minus_leverage = 1e-8;

kpca_metric_fit kpca_metric_fit_new(kpca_arena *arena, size_t atoms, size_t inputs)
{
    const size_t columns = atoms + inputs;
    kpca_metric_fit fit = {.error = INFINITY};
    fit.metric.matrix = kpca_arena_doubles(arena, inputs * inputs);
    fit.atoms = kpca_atoms_new(arena, atoms, inputs);
    fit.cholesky = kpca_arena_doubles(arena, atoms * atoms);
    fit.means = kpca_arena_doubles(arena, columns);
    fit.eigenvalues = kpca_arena_doubles(arena, columns);
    fit.eigenvectors = kpca_arena_doubles(arena, columns * columns);
    fit.weights = kpca_arena_doubles(arena, columns);
    return fit;
}

kpca_metric_work kpca_metric_work_new(kpca_arena *arena, size_t rows, size_t atoms, size_t inputs)
{
    const size_t columns = atoms + inputs;
    kpca_metric_work space = {.lapack_size = 1 + 70 * columns + 2 * columns * columns};
    space.mapped = kpca_arena_doubles(arena, rows * inputs);
    space.factor = kpca_arena_doubles(arena, rows * columns);
    space.residual = kpca_arena_doubles(arena, rows);
    space.scores = kpca_arena_doubles(arena, BLOCK_ROWS * columns);
    space.shrinkage = kpca_arena_doubles(arena, columns * RIDGES);
    space.weights = kpca_arena_doubles(arena, columns * RIDGES);
    space.sums = kpca_arena_doubles(arena, (size_t)2 * BLOCK_ROWS * RIDGES);
    space.lapack = kpca_arena_doubles(arena, space.lapack_size);
    space.pivots = kpca_arena_alloc(arena, atoms, sizeof *space.pivots);
    space.lapack_integers = kpca_arena_alloc(arena, 3 + 5 * columns, sizeof(int));
    return space;
}

/* Replaces the lower triangle of the n x n matrix a by its eigenvectors, in descending order. */
static bool decompose(double *a, size_t n, double *eigenvalues, const kpca_metric_work *space)
{
    const int order = (int)n;
    const bool solved =
        LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'L', order, a, order, eigenvalues, space->lapack,
                            (int)space->lapack_size, space->lapack_integers, 3 + 5 * order) == 0;
    kpca_reverse_eigenpairs(&(kpca_matrix){a, n, n}, eigenvalues);
    return solved;
}

static void scatter(kpca_view a, double *out)
{
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, (int)a.cols, (int)a.rows, 1, a.data,
                (int)a.ld, 0, out, (int)a.cols);
}

static kpca_view map_inputs(kpca_metric metric, kpca_view sample, double *out)
{
    const size_t p = metric.inputs;
    kpca_multiply(KPCA_A_B, 1, kpca_view_cols(sample, 0, p), (kpca_view){metric.matrix, p, p, p}, 0,
                  out, sample.rows);
    return (kpca_view){out, sample.rows, p, sample.rows};
}

void kpca_choose_atoms(kpca_metric_fit *fit, kpca_view mapped, size_t most,
                       const kpca_metric_work *space)
{
    const size_t n = mapped.rows;
    kpca_atoms *atoms = &fit->atoms;
    double *residual = space->residual;
    for (size_t i = 0; i < n; i++) {
        residual[i] = 1;
    }
    size_t m = 0;
    for (size_t pivot = n - 1; m < most && residual[pivot] > least_pivot; m++) {
        double *column = space->factor + m * n;
        const double scale = 1 / sqrt(residual[pivot]);
        atoms->path->squared_distances(mapped, mapped.data + pivot, mapped.ld, column);
        atoms->path->scaled_exp(column, -0.5, n, column);
        cblas_dgemv(CblasColMajor, CblasNoTrans, (int)n, (int)m, -scale, space->factor, (int)n,
                    space->factor + pivot, (int)n, scale, column, 1);
        space->pivots[m] = pivot;
        double largest = -INFINITY;
        for (size_t i = 0; i < n; i++) {
            residual[i] -= column[i] * column[i];
            if (residual[i] >= largest) {
                largest = residual[i];
                pivot = i;
            }
        }
    }
    atoms->count = m;
    atoms->inputs = mapped.cols;
    for (size_t a = 0; a < m; a++) {
        cblas_dcopy((int)mapped.cols, mapped.data + space->pivots[a], (int)mapped.ld,
                    atoms->atoms + a, (int)atoms->capacity);
        cblas_dcopy((int)m, space->factor + space->pivots[a], (int)n, fit->cholesky + a, (int)m);
    }
}

static double ridge_at(size_t r, size_t n)
{
    return (double)n * pow(10, 0.5 * (double)r - 12);
}

/* Adds, for each ridge, the absolute leave-one-out errors of a block of rows. */
static void score_block(const kpca_metric_fit *fit, kpca_view block, const double *y, size_t n,
                        const kpca_metric_work *space, double *totals)
{
    const size_t rows = block.rows;
    const size_t rank = fit->rank;
    const kpca_view scores = {space->scores, rows, rank, rows};
    double *fitted = space->sums;
    double *leverage = space->sums + rows * RIDGES;
    kpca_multiply(KPCA_A_B, 1, block, (kpca_view){fit->eigenvectors, block.cols, rank, block.cols},
                  0, space->scores, rows);
    kpca_multiply(KPCA_A_B, 1, scores, (kpca_view){space->weights, rank, RIDGES, rank}, 0, fitted,
                  rows);
#pragma omp simd
    for (size_t k = 0; k < rows * rank; k++) {
        space->scores[k] *= space->scores[k];
    }
    kpca_multiply(KPCA_A_B, 1, scores, (kpca_view){space->shrinkage, rank, RIDGES, rank}, 0,
                  leverage, rows);
    for (size_t r = 0; r < RIDGES; r++) {
        for (size_t i = 0; i < rows; i++) {
            const double one_minus_leverage = 1 - 1 / (double)n - leverage[i + r * rows];
            totals[r] += one_minus_leverage > least_one_minus_leverage
                             ? fabs(y[i] - fitted[i + r * rows]) / one_minus_leverage
                             : INFINITY;
        }
    }
}

/* y has the mean 0. */
static void choose_ridge(kpca_metric_fit *fit, kpca_view g, const double *y,
                         const kpca_metric_work *space)
{
    const size_t n = g.rows;
    const size_t rank = fit->rank;
    double *moments = space->scores;
    for (size_t j = 0; j < g.cols; j++) {
        moments[j] = kpca_dot(kpca_view_column(g, j), y, n);
    }
    for (size_t k = 0; k < rank; k++) {
        fit->weights[k] = kpca_dot(fit->eigenvectors + k * g.cols, moments, g.cols);
    }
    for (size_t r = 0; r < RIDGES; r++) {
        const double ridge = ridge_at(r, n);
        for (size_t k = 0; k < rank; k++) {
            space->shrinkage[k + r * rank] = 1 / (fit->eigenvalues[k] + ridge);
            space->weights[k + r * rank] = fit->weights[k] * space->shrinkage[k + r * rank];
        }
    }
    double totals[RIDGES] = {0};
    for (size_t first = 0; first < n; first += BLOCK_ROWS) {
        const kpca_view block = kpca_view_rows(g, first, kpca_min(BLOCK_ROWS, n - first));
        score_block(fit, block, y + first, n, space, totals);
    }
    const size_t best = kpca_least(totals, RIDGES);
    if (best < RIDGES) {
        fit->error = totals[best] / (double)n;
        fit->ridge = ridge_at(best, n);
        memcpy(fit->weights, space->weights + best * rank, rank * sizeof(double));
    }
}

void kpca_fit_metric(kpca_metric_fit *fit, kpca_view sample, size_t atoms,
                     const kpca_metric_work *space)
{
    const size_t n = sample.rows;
    const size_t p = fit->metric.inputs;
    fit->error = INFINITY;
    kpca_choose_atoms(fit, map_inputs(fit->metric, sample, space->mapped), atoms, space);

    kpca_matrix g = {space->factor, n, fit->atoms.count + p};
    double *linear_part = kpca_column(&g, fit->atoms.count);
    kpca_view_copy_to(kpca_view_cols(sample, 0, p), linear_part, n);
    kpca_blend(linear_part, 1 / sqrt((double)p), 0, linear_part, n * p);
    kpca_matrix_center_columns(&g, fit->means);
    scatter(kpca_view_of(&g), fit->eigenvectors);
    if (!decompose(fit->eigenvectors, g.cols, fit->eigenvalues, space)) {
        return;
    }
    fit->rank = 0;
    while (fit->rank < g.cols && fit->eigenvalues[fit->rank] > least_eigenvalue * (double)n) {
        fit->rank++;
    }
    kpca_matrix y = {space->residual, n, 1};
    kpca_view_copy_to(kpca_view_cols(sample, sample.cols - 1, 1), y.data, n);
    kpca_matrix_center_columns(&y, NULL);
    choose_ridge(fit, kpca_view_of(&g), y.data, space);
}

void kpca_metric_fit_expand(const kpca_metric_fit *fit, double *vectors, size_t count)
{
    const size_t m = fit->atoms.count;
    const size_t p = fit->metric.inputs;
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasTrans, CblasNonUnit, (int)m, (int)count,
                1, fit->cholesky, (int)m, vectors, (int)(m + p));
    for (size_t k = 0; k < count; k++) {
        cblas_dscal((int)p, 1 / sqrt((double)p), vectors + m + k * (m + p), 1);
    }
}

/* Overwrites the mapped rows u by the gradient there of the Gaussian part of the fit:
 * sum_a c_a k(u, atom a) (atom a - u). */
static void replace_by_gradients(const kpca_metric_fit *fit, kpca_view mapped,
                                 const kpca_metric_work *space)
{
    const kpca_atoms *atoms = &fit->atoms;
    const size_t n = mapped.rows;
    const size_t columns = atoms->count + mapped.cols;
    double *coefficients = space->weights;
    kpca_multiply(KPCA_A_B, 1, (kpca_view){fit->eigenvectors, columns, fit->rank, columns},
                  kpca_view_of_vector(fit->weights, fit->rank), 0, coefficients, columns);
    kpca_metric_fit_expand(fit, coefficients, 1);

    double *sums = space->residual;
    memset(sums, 0, n * sizeof *sums);
    for (size_t a = 0; a < atoms->count; a++) {
        double *terms = space->factor + a * n;
        atoms->path->squared_distances(mapped, atoms->atoms + a, atoms->capacity, terms);
        atoms->path->scaled_exp(terms, -0.5, n, terms);
        kpca_blend(terms, coefficients[a], 0, terms, n);
        kpca_blend(sums, 1, 1, terms, n);
    }
    for (size_t j = 0; j < mapped.cols; j++) {
        for (size_t i = 0; i < n; i++) {
            space->mapped[i + j * n] *= sums[i];
        }
    }
    kpca_multiply(KPCA_A_B, 1, (kpca_view){space->factor, n, atoms->count, n},
                  kpca_atoms_view(atoms), -1, space->mapped, n);
}

/* With B Gamma B^T the centered scatter of the gradients in x, the new metric is B Gamma^(1/4). */
bool kpca_metric_fit_next(const kpca_metric_fit *fit, kpca_view sample,
                          const kpca_metric_work *space, kpca_metric *next)
{
    const size_t n = sample.rows;
    const size_t p = fit->metric.inputs;
    const kpca_view mapped = map_inputs(fit->metric, sample, space->mapped);
    const double old_size = kpca_dot(mapped.data, mapped.data, n * p);
    replace_by_gradients(fit, mapped, space);

    kpca_matrix gradients = {space->factor, n, p};
    kpca_multiply(KPCA_A_BT, 1, mapped, (kpca_view){fit->metric.matrix, p, p, p}, 0, gradients.data,
                  n);
    kpca_matrix_center_columns(&gradients, NULL);
    scatter(kpca_view_of(&gradients), next->matrix);
    double *variances = space->weights;
    next->inputs = p;
    if (!decompose(next->matrix, p, variances, space) || !(variances[0] > 0)) {
        return false;
    }
    for (size_t j = 0; j < p; j++) {
        const double stretch = pow(fmax(variances[j] / variances[0], 1e-12), 0.25);
        cblas_dscal((int)p, stretch, next->matrix + j * p, 1);
    }
    const double *remapped = map_inputs(*next, sample, space->mapped).data;
    const double factor = sqrt(old_size / kpca_dot(remapped, remapped, n * p));
    cblas_dscal((int)(p * p), factor, next->matrix, 1);
    return isfinite(factor);
}
