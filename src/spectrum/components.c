/* A spectrum's components, as blocks of Q and as functions of a row. */
#include "spectrum/spectrum.h"

#include "base/arena.h"

#include <cblas.h>

typedef struct {
    const kpca_spectrum *spectrum;
    kpca_view x;
    kpca_view kept; /* Q, where the solver kept it and the rows are the training rows. */
    size_t columns;
    kpca_visitor visitor;
    void *state;
    kpca_matrix scratch; /* A column for each worker: a block of the basis, then one of Q. */
} visit_job;

static double scale_of(const kpca_spectrum *spectrum, size_t component)
{
    return spectrum->scale ? spectrum->scale[component] : 1;
}

/* q_i(x) for the rows x. `values` has room for the basis at those rows. */
static kpca_view compute_rows(const kpca_spectrum *spectrum, kpca_view x, size_t columns,
                              double *values, double *q)
{
    const size_t rows = x.rows;
    kpca_basis_evaluate(&spectrum->basis, x, spectrum->center, values, rows);
    kpca_multiply(KPCA_A_B, 1, (kpca_view){values, rows, spectrum->basis.count, rows},
                  kpca_view_cols(kpca_view_of(&spectrum->loadings), 0, columns), 0, q, rows);
    for (size_t i = 0; spectrum->scale && i < columns; i++) {
        cblas_dscal((int)rows, spectrum->scale[i], q + i * rows, 1);
    }
    return (kpca_view){q, rows, columns, rows};
}

static kpca_view compute_block(const visit_job *job, const kpca_task *task)
{
    double *values = kpca_column(&job->scratch, task->worker);
    return compute_rows(job->spectrum, kpca_view_rows(job->x, task->first, task->count),
                        job->columns, values, values + task->count * job->spectrum->basis.count);
}

/* Q's leading columns, or no data if the solver did not keep them. */
static kpca_view kept_columns(const kpca_spectrum *spectrum, size_t columns)
{
    if (spectrum->route == KPCA_ROUTE_LOW_RANK) {
        return (kpca_view){0};
    }
    const kpca_matrix *q = spectrum->vectors.data ? &spectrum->vectors : &spectrum->loadings;
    return kpca_view_cols(kpca_view_of(q), 0, columns);
}

static kpca_status visit_block(void *shared, const kpca_task *task)
{
    const visit_job *job = shared;
    const kpca_block block = {.q = job->kept.data
                                       ? kpca_view_rows(job->kept, task->first, task->count)
                                       : compute_block(job, task),
                              .first = task->first,
                              .worker = task->worker};
    job->visitor(job->state, &block);
    return KPCA_OK;
}

static kpca_status visit(visit_job *job, const kpca_runtime *runtime, kpca_error *err)
{
    const size_t rows = job->kept.data ? 0 : kpca_min(job->x.rows, KPCA_VISIT_ROWS);
    const size_t workers = kpca_min(runtime->threads, kpca_blocks(job->x.rows, KPCA_VISIT_ROWS));
    kpca_status status = kpca_matrix_new(
        &job->scratch, rows * (job->spectrum->basis.count + job->columns), workers, err);
    if (status == KPCA_OK) {
        status = kpca_parallel_ranges(runtime, job->x.rows, KPCA_VISIT_ROWS, visit_block, job, err);
    }
    kpca_matrix_free(&job->scratch);
    return status;
}

kpca_status kpca_spectrum_visit(const kpca_spectrum *spectrum, size_t columns, kpca_visitor visitor,
                                void *state, const kpca_runtime *runtime, kpca_error *err)
{
    visit_job job = {.spectrum = spectrum,
                     .x = spectrum->x,
                     .kept = kept_columns(spectrum, columns),
                     .columns = columns,
                     .visitor = visitor,
                     .state = state};
    return visit(&job, runtime, err);
}

kpca_status kpca_spectrum_rows(const kpca_spectrum *spectrum, const size_t *rows, size_t count,
                               size_t columns, kpca_matrix *q, kpca_error *err)
{
    const kpca_view kept = kept_columns(spectrum, columns);
    if (kept.data) {
        return kpca_matrix_gather(q, kept, rows, count, err);
    }
    *q = (kpca_matrix){0};
    kpca_arena arena = {0};
    const kpca_matrix x = kpca_arena_gather(&arena, spectrum->x, rows, count);
    const kpca_matrix values = kpca_arena_matrix(&arena, count, spectrum->basis.count);
    const kpca_status status =
        arena.failed ? kpca_out_of_memory(err) : kpca_matrix_new(q, count, columns, err);
    if (status == KPCA_OK) {
        (void)compute_rows(spectrum, kpca_view_of(&x), columns, values.data, q->data);
    }
    kpca_arena_free(&arena);
    return status;
}

kpca_status kpca_spectrum_visit_new(const kpca_spectrum *spectrum, kpca_view x, size_t columns,
                                    kpca_visitor visitor, void *state, const kpca_runtime *runtime,
                                    kpca_error *err)
{
    visit_job job = {
        .spectrum = spectrum, .x = x, .columns = columns, .visitor = visitor, .state = state};
    return visit(&job, runtime, err);
}

typedef struct {
    kpca_view b;
    kpca_matrix *sums; /* b.cols columns for each worker. */
} projection;

static void project_block(void *state, const kpca_block *block)
{
    const projection *job = state;
    kpca_multiply(KPCA_AT_B, 1, block->q, kpca_view_rows(job->b, block->first, block->q.rows), 1,
                  kpca_column(job->sums, block->worker * job->b.cols), job->sums->rows);
}

kpca_status kpca_spectrum_project(const kpca_spectrum *spectrum, kpca_view b,
                                  const kpca_runtime *runtime, kpca_matrix *out, kpca_error *err)
{
    kpca_status status = kpca_matrix_new(out, spectrum->columns, b.cols * runtime->threads, err);
    if (status == KPCA_OK) {
        projection job = {b, out};
        status =
            kpca_spectrum_visit(spectrum, spectrum->columns, project_block, &job, runtime, err);
        kpca_matrix_fold(out, b.cols);
    }
    if (status != KPCA_OK) {
        kpca_matrix_free(out);
    }
    return status;
}

void kpca_spectrum_expand_sum(const kpca_spectrum *spectrum, const double *c, size_t d,
                              double *weights)
{
    for (size_t i = 0; i < d; i++) {
        cblas_daxpy((int)spectrum->basis.count, c[i] * scale_of(spectrum, i),
                    kpca_column(&spectrum->loadings, i), 1, weights, 1);
    }
}

kpca_status kpca_spectrum_expand_each(const kpca_spectrum *spectrum, const double *c, size_t d,
                                      kpca_matrix *weights, kpca_error *err)
{
    const kpca_status status =
        kpca_matrix_copy(weights, kpca_view_cols(kpca_view_of(&spectrum->loadings), 0, d), err);
    for (size_t i = 0; i < weights->cols; i++) {
        cblas_dscal((int)weights->rows, (c ? c[i] : 1) * scale_of(spectrum, i),
                    kpca_column(weights, i), 1);
    }
    return status;
}
