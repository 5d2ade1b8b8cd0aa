/* One pass over the rows of F, in blocks: all that linear PCA of them needs. */
#include "spectrum/pivots.h"

#include <cblas.h>
#include <string.h>

enum {
    BLOCK_ROWS = 512
};

static const size_t sums_budget = (size_t)256 << 20; /* Bytes, for all the workers' own sums. */

typedef struct {
    kpca_pivots *pivots;
    kpca_basis basis;
    kpca_view targets;
    kpca_matrix blocks; /* A column of BLOCK_ROWS * r for each worker. */
    kpca_matrix *sums;  /* r + c columns for each worker, or NULL. */
} moments_job;

static kpca_view rows_of_f(const moments_job *job, const kpca_task *task)
{
    kpca_pivots *pivots = job->pivots;
    if (pivots->whole.data) {
        return kpca_view_rows(kpca_view_of(&pivots->whole), task->first, task->count);
    }
    const size_t r = pivots->count;
    double *f = kpca_column(&job->blocks, task->worker);
    kpca_basis_evaluate(&job->basis, kpca_view_rows(pivots->x, task->first, task->count), NULL, f,
                        task->count);
    kpca_solve_rows((kpca_view){pivots->factor.data, r, r, pivots->factor.rows}, task->count, f,
                    task->count);
    return (kpca_view){f, task->count, r, task->count};
}

static kpca_status add_block(void *shared, const kpca_task *task)
{
    const moments_job *job = shared;
    const kpca_view f = rows_of_f(job, task);
    double *residual = job->pivots->residual + task->first;
    memcpy(residual, job->pivots->diagonal + task->first, task->count * sizeof *residual);
    kpca_subtract_row_norms(f, residual);
    if (job->sums && f.cols > 0) {
        double *sums = kpca_column(job->sums, task->worker * (f.cols + job->targets.cols));
        cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, (int)f.cols, (int)f.rows, 1, f.data,
                    (int)f.ld, 1, sums, (int)f.cols);
        kpca_multiply(KPCA_AT_B, 1, f, kpca_view_rows(job->targets, task->first, task->count), 1,
                      sums + f.cols * f.cols, f.cols);
    }
    return KPCA_OK;
}

kpca_status kpca_stream_moments(kpca_pivots *pivots, kpca_view targets, kpca_matrix *moments,
                                const kpca_runtime *runtime, kpca_error *err)
{
    const size_t r = pivots->count;
    kpca_runtime limited = *runtime;
    limited.threads = kpca_min(runtime->threads, 2 + sums_budget / (1 + r * r * sizeof(double)));

    moments_job job = {.pivots = pivots, .targets = targets, .sums = moments};
    kpca_status status =
        kpca_basis_new(&job.basis, pivots->kernel, pivots->x, pivots->rows, r, err);
    if (status == KPCA_OK && !pivots->whole.data) {
        status = kpca_matrix_new(&job.blocks, BLOCK_ROWS * r, limited.threads, err);
    }
    if (status == KPCA_OK && moments) {
        status = kpca_matrix_new(moments, r, (r + targets.cols) * limited.threads, err);
    }
    if (status == KPCA_OK) {
        status = kpca_parallel_ranges(&limited, pivots->x.rows, BLOCK_ROWS, add_block, &job, err);
    }
    if (status == KPCA_OK && moments) {
        kpca_matrix_fold(moments, r + targets.cols);
    }
    kpca_matrix_free(&job.blocks);
    kpca_basis_free(&job.basis);
    return status;
}
