/* Choosing pivots from a pool, a block at a time. */
#include "base/lapack_status.h"
#include "base/memory.h"
#include "base/statistics.h"
#include "spectrum/pivots.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <string.h>

enum {
    CANDIDATES = 160 /* Per block. */
};

/* A residual up to this is the rounding error of the sum that made it. */
static double rounding_level(const kpca_pivots *pivots, size_t row)
{
    return 2 * DBL_EPSILON * (4 + sqrt((double)pivots->count)) * fabs(pivots->diagonal[row]);
}

/* Running sums of the pool's weighted residuals. Returns the last, which estimates the trace that
 * is missing. */
static double accumulate_residuals(const kpca_pivots *pivots, const kpca_pool *pool, double *sums)
{
    double sum = 0;
    for (size_t i = 0; i < pool->count; i++) {
        if (pool->residual[i] > rounding_level(pivots, pool->rows[i])) {
            sum += pool->weight[i] * pool->residual[i];
        }
        sums[i] = sum;
    }
    return sum;
}

/* The first position whose running sum exceeds `level`. */
static size_t search_sums(const double *sums, size_t count, double level)
{
    size_t low = 0;
    size_t high = count - 1;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (sums[middle] > level) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

typedef struct {
    size_t count;
    size_t position[CANDIDATES]; /* In the pool. */
    size_t row[CANDIDATES];      /* Among the training rows. */
    kpca_matrix f;               /* Their rows of F. */
    kpca_matrix schur;           /* K(C, C) - F_C F_C^T: what is missing among them. */
} candidates;

/* Draws in proportion to the residual, systematically: evenly spaced levels from a random start. */
static void draw_candidates(candidates *drawn, kpca_pivots *pivots, const kpca_pool *pool,
                            const double *sums, size_t draws)
{
    const double step = sums[pool->count - 1] / (double)draws;
    const double start = kpca_random_uniform(&pivots->random);
    for (size_t k = 0; k < draws; k++) {
        const size_t position = search_sums(sums, pool->count, (start + (double)k) * step);
        if (drawn->count == 0 || position != drawn->position[drawn->count - 1]) {
            drawn->position[drawn->count] = position;
            drawn->row[drawn->count] = pool->rows[position];
            drawn->count++;
        }
    }
}

static kpca_status form_schur_complement(candidates *drawn, const kpca_pivots *pivots,
                                         const kpca_pool *pool, kpca_error *err)
{
    const size_t count = drawn->count;
    const kpca_view known = kpca_view_cols(kpca_view_of(&pool->f), 0, pivots->count);
    kpca_matrix x = {0};
    kpca_basis basis;
    kpca_status status = kpca_basis_new(&basis, pivots->kernel, pivots->x, drawn->row, count, err);
    if (status == KPCA_OK) {
        status = kpca_matrix_gather(&x, pivots->x, drawn->row, count, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_gather(&drawn->f, known, drawn->position, count, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&drawn->schur, count, count, err);
    }
    if (status == KPCA_OK) {
        kpca_basis_evaluate(&basis, kpca_view_of(&x), NULL, drawn->schur.data, count);
        kpca_multiply(KPCA_A_BT, -1, kpca_view_of(&drawn->f), kpca_view_of(&drawn->f), 1,
                      drawn->schur.data, count);
    }
    kpca_matrix_free(&x);
    kpca_basis_free(&basis);
    return status;
}

/* Greedy Cholesky among the candidates, while its pivots stay comparable to a typical candidate's
 * residual. Those left over are nearly explained by the ones taken, and as pivots would magnify
 * rounding error. Appends the pivots and their rows of L. */
static kpca_status accept_candidates(kpca_pivots *pivots, candidates *drawn, size_t most,
                                     kpca_error *err)
{
    const size_t count = drawn->count;
    double residuals[CANDIDATES];
    double least = 0;
    for (size_t c = 0; c < count; c++) {
        residuals[c] = kpca_column(&drawn->schur, c)[c];
        least = fmax(least, 0.5 * rounding_level(pivots, drawn->row[c]));
    }
    least = fmax(least, 0.1 * kpca_quantile(residuals, kpca_sort(residuals, count), 0.5));

    lapack_int order[CANDIDATES];
    lapack_int rank = 0;
    double work[2 * CANDIDATES];
    const lapack_int info =
        LAPACKE_dpstrf_work(LAPACK_COL_MAJOR, 'L', (int)count, drawn->schur.data, (int)count, order,
                            &rank, least, work);
    if (info < 0) {
        return kpca_lapack_status(info, "dpstrf", err);
    }
    /* dpstrf takes its first pivot however small it is. */
    const size_t taken = residuals[count - 1] > least ? kpca_min((size_t)rank, most) : 0;
    const int ld = (int)pivots->factor.rows;
    for (size_t a = 0; a < taken; a++) {
        const size_t c = (size_t)order[a] - 1;
        double *row = pivots->factor.data + pivots->count + a;
        cblas_dcopy((int)pivots->count, drawn->f.data + c, (int)count, row, ld);
        cblas_dcopy((int)a + 1, drawn->schur.data + a, (int)count,
                    row + pivots->count * pivots->factor.rows, ld);
        pivots->rows[pivots->count + a] = drawn->row[c];
    }
    pivots->count += taken;
    return KPCA_OK;
}

static kpca_status add_block(kpca_pivots *pivots, kpca_pool *pool, const double *sums, size_t most,
                             const kpca_runtime *runtime, kpca_error *err)
{
    const size_t first = pivots->count;
    candidates drawn = {0};
    /* No more draws than there is room for: the best of many would favour outliers. */
    draw_candidates(&drawn, pivots, pool, sums, kpca_min(CANDIDATES, most));
    kpca_status status = form_schur_complement(&drawn, pivots, pool, err);
    if (status == KPCA_OK) {
        status = accept_candidates(pivots, &drawn, most, err);
    }
    if (status == KPCA_OK && pivots->count > first) {
        status = kpca_pool_update(pool, pivots, first, runtime, err);
    }
    /* With none taken, these residuals were rounding error after all. */
    for (size_t c = 0; pivots->count == first && c < drawn.count; c++) {
        pool->residual[drawn.position[c]] = 0;
    }
    kpca_matrix_free(&drawn.f);
    kpca_matrix_free(&drawn.schur);
    return status;
}

/* The missing trace mostly falls ever more slowly, so a straight line through its logarithm is
 * hopeful. The first pivots can be slow, and are held to half of the way. */
static bool out_of_reach(kpca_pivot_goal goal, size_t count, double missing)
{
    const double used = (double)count / (double)goal.count;
    return count >= CANDIDATES / 2 && log(missing) / used > log(goal.tolerance) * (1 + used) / 2;
}

static kpca_status grow(kpca_pivots *pivots, kpca_pool *pool, kpca_pivot_goal goal,
                        const kpca_runtime *runtime, kpca_error *err)
{
    double *sums = kpca_alloc(pool->count, sizeof *sums);
    kpca_status status = sums ? KPCA_OK : kpca_out_of_memory(err);
    while (status == KPCA_OK && pivots->count < goal.count) {
        const double missing = accumulate_residuals(pivots, pool, sums) / pivots->trace;
        if (!(missing > goal.tolerance) ||
            (goal.give_up && out_of_reach(goal, pivots->count, missing))) {
            break;
        }
        const double done = pow((double)pivots->count / (double)goal.count, 2);
        const kpca_runtime block = kpca_runtime_hold(runtime, done);
        status = add_block(pivots, pool, sums, goal.count - pivots->count, &block, err);
    }
    free(sums);
    return status;
}

kpca_status kpca_pivots_extend(kpca_pivots *pivots, kpca_pivot_goal goal,
                               const kpca_runtime *runtime, kpca_error *err)
{
    kpca_pool pool;
    const kpca_runtime drawing = kpca_runtime_hold(runtime, 0);
    kpca_status status = kpca_pool_draw(&pool, pivots, goal.count, &drawing, err);
    if (status == KPCA_OK) {
        status = grow(pivots, &pool, goal, runtime, err);
    }
    if (status == KPCA_OK && !kpca_pivots_need_sample(pivots)) {
        memcpy(pivots->residual, pool.residual, pool.count * sizeof *pool.residual);
        kpca_matrix_keep_columns(&pool.f, pivots->count);
        pivots->whole = pool.f;
        pool.f = (kpca_matrix){0};
    }
    kpca_pool_free(&pool);
    return status;
}
