/* The rows among which pivots are chosen. */
#include "base/memory.h"
#include "spectrum/pivots.h"

#include <math.h>

enum {
    TASK_ROWS = 512
};

/* Half of the pool is uniform, and half drawn in proportion to the residual, so that rare rows
 * unlike the pivots so far are all but sure to be in it. */
static void choose_rows(kpca_pool *pool, kpca_pivots *pivots, size_t size)
{
    const size_t n = pivots->x.rows;
    const bool sample = kpca_pivots_need_sample(pivots);
    const double missing = kpca_pivots_missing(pivots) * pivots->trace;
    for (size_t i = 0; i < n; i++) {
        const double share = missing > 0 ? fmax(pivots->residual[i], 0) / missing : 0;
        const double chance = sample ? fmin(1, 0.5 * (double)size * (share + 1 / (double)n)) : 1;
        if (kpca_random_uniform(&pivots->random) < chance) {
            pool->rows[pool->count] = i;
            pool->weight[pool->count] = 1 / chance;
            pool->residual[pool->count] = pivots->diagonal[i];
            pool->count++;
        }
    }
}

kpca_status kpca_pool_draw(kpca_pool *pool, kpca_pivots *pivots, size_t columns,
                           const kpca_runtime *runtime, kpca_error *err)
{
    const size_t n = pivots->x.rows;
    *pool = (kpca_pool){.rows = kpca_alloc(n, sizeof *pool->rows),
                        .weight = kpca_alloc(n, sizeof *pool->weight),
                        .residual = kpca_alloc(n, sizeof *pool->residual)};
    if (!pool->rows || !pool->weight || !pool->residual) {
        return kpca_out_of_memory(err);
    }
    choose_rows(pool, pivots, kpca_pool_size(columns));
    kpca_status status = kpca_matrix_gather(&pool->x, pivots->x, pool->rows, pool->count, err);
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&pool->f, pool->count, columns, err);
    }
    if (status == KPCA_OK && pivots->count > 0) {
        status = kpca_pool_update(pool, pivots, 0, runtime, err);
    }
    return status;
}

void kpca_pool_free(kpca_pool *pool)
{
    free(pool->rows);
    free(pool->weight);
    free(pool->residual);
    kpca_matrix_free(&pool->x);
    kpca_matrix_free(&pool->f);
    *pool = (kpca_pool){0};
}

typedef struct {
    kpca_pool *pool;
    const kpca_pivots *pivots;
    kpca_basis added;
    size_t first;
} update_job;

/* With L = [L11 0; L21 L22] split at the added pivots A: F2 = (K(X, A) - F1 L21^T) L22^-T. */
static kpca_status update_rows(void *shared, const kpca_task *task)
{
    const update_job *job = shared;
    kpca_pool *pool = job->pool;
    const size_t top = task->first;
    const size_t rows = task->count;
    const size_t added = job->added.count;
    const size_t ld = pool->f.rows;
    const kpca_view l = kpca_view_rows(kpca_view_of(&job->pivots->factor), job->first, added);
    const kpca_view f = kpca_view_rows(kpca_view_of(&pool->f), top, rows);
    double *f2 = kpca_column(&pool->f, job->first) + top;

    kpca_basis_evaluate(&job->added, kpca_view_rows(kpca_view_of(&pool->x), top, rows), NULL, f2,
                        ld);
    kpca_multiply(KPCA_A_BT, -1, kpca_view_cols(f, 0, job->first), kpca_view_cols(l, 0, job->first),
                  1, f2, ld);
    kpca_solve_rows(kpca_view_cols(l, job->first, added), rows, f2, ld);
    kpca_subtract_row_norms(kpca_view_cols(f, job->first, added), pool->residual + top);
    return KPCA_OK;
}

kpca_status kpca_pool_update(kpca_pool *pool, const kpca_pivots *pivots, size_t first,
                             const kpca_runtime *runtime, kpca_error *err)
{
    update_job job = {.pool = pool, .pivots = pivots, .first = first};
    kpca_status status = kpca_basis_new(&job.added, pivots->kernel, pivots->x, pivots->rows + first,
                                        pivots->count - first, err);
    if (status == KPCA_OK) {
        status = kpca_parallel_ranges(runtime, pool->count, TASK_ROWS, update_rows, &job, err);
    }
    kpca_basis_free(&job.added);
    return status;
}
