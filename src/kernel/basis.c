#include "kernel/basis.h"

#include "base/memory.h"

enum {
    TASK_COLUMNS = 128,
    TASK_ROWS = 256
};

bool kpca_basis_has_anchors(const kpca_kernel *kernel)
{
    return kernel->type != KPCA_KERNEL_LINEAR && !kpca_kernel_is_tabulated(kernel);
}

kpca_status kpca_basis_new(kpca_basis *basis, const kpca_kernel *kernel, kpca_view x,
                           const size_t *index, size_t count, kpca_error *err)
{
    *basis = (kpca_basis){.kernel = *kernel, .count = count};
    basis->index = kpca_alloc(count, sizeof *basis->index);
    kpca_status status = basis->index ? KPCA_OK : kpca_out_of_memory(err);
    for (size_t j = 0; status == KPCA_OK && j < count; j++) {
        basis->index[j] = index ? index[j] : j;
    }
    if (status == KPCA_OK && kpca_basis_has_anchors(kernel)) {
        status = kpca_matrix_gather(&basis->anchors, x, basis->index, count, err);
    }
    if (status != KPCA_OK) {
        kpca_basis_free(basis);
    }
    return status;
}

kpca_status kpca_basis_copy(kpca_basis *copy, const kpca_basis *basis, kpca_error *err)
{
    *copy = (kpca_basis){.kernel = basis->kernel, .count = basis->count};
    copy->index = kpca_duplicate(basis->index, basis->count, sizeof *basis->index);
    const kpca_status status =
        copy->index ? kpca_matrix_copy(&copy->anchors, kpca_view_of(&basis->anchors), err)
                    : kpca_out_of_memory(err);
    if (status != KPCA_OK) {
        kpca_basis_free(copy);
    }
    return status;
}

void kpca_basis_free(kpca_basis *basis)
{
    free(basis->index);
    kpca_matrix_free(&basis->anchors);
    *basis = (kpca_basis){0};
}

static void evaluate_part(const kpca_basis *basis, size_t first, size_t count, kpca_view x,
                          const double *center, double *out, size_t ld)
{
    if (kpca_basis_has_anchors(&basis->kernel)) {
        const kpca_view anchors = kpca_view_rows(kpca_view_of(&basis->anchors), first, count);
        kpca_kernel_block(&basis->kernel, x, anchors, out, ld);
    } else {
        for (size_t j = 0; j < count; j++) {
            kpca_view_copy_to(kpca_view_cols(x, basis->index[first + j], 1), out + j * ld, ld);
            if (basis->kernel.from_distances) {
                kpca_kernel_of_distances(&basis->kernel, x.rows, out + j * ld);
            }
        }
    }
    for (size_t j = 0; center && j < count; j++) {
        kpca_add_constant(out + j * ld, x.rows, -center[first + j]);
    }
}

void kpca_basis_evaluate(const kpca_basis *basis, kpca_view x, const double *center, double *out,
                         size_t ld)
{
    evaluate_part(basis, 0, basis->count, x, center, out, ld);
}

kpca_status kpca_kernel_overflow(kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_NUMERIC,
                     "the kernel's values overflow; standardize the inputs or lower `degree`");
}

typedef struct {
    const kpca_basis *basis;
    kpca_view x;
    kpca_matrix *out;
} matrix_job;

static kpca_status fill_columns(void *shared, const kpca_task *task)
{
    const matrix_job *job = shared;
    const size_t first = task->first;
    const size_t count = task->count;
    evaluate_part(job->basis, first, count, job->x, NULL, kpca_column(job->out, first),
                  job->out->rows);
    const bool finite = kpca_view_is_finite(kpca_view_cols(kpca_view_of(job->out), first, count));
    return finite ? KPCA_OK : kpca_kernel_overflow(task->err);
}

kpca_status kpca_basis_matrix(const kpca_basis *basis, kpca_view x, const kpca_runtime *runtime,
                              kpca_matrix *out, kpca_error *err)
{
    kpca_status status = kpca_matrix_new(out, x.rows, basis->count, err);
    if (status == KPCA_OK) {
        matrix_job job = {basis, x, out};
        status = kpca_parallel_ranges(runtime, basis->count, TASK_COLUMNS, fill_columns, &job, err);
    }
    if (status != KPCA_OK) {
        kpca_matrix_free(out);
    }
    return status;
}

typedef struct {
    const kpca_basis *basis;
    const double *center;
    kpca_view weights, x;
    kpca_matrix *out;
} combine_job;

/* out += (values - center) weights, in an order that BLAS would not promise. */
static void add_weighted_columns(kpca_view values, const double *center, const double *weights,
                                 double *out)
{
    for (size_t j = 0; j < values.cols; j++) {
        const double *column = kpca_view_column(values, j);
        const double mean = center ? center[j] : 0;
        const double weight = weights[j];
#pragma omp simd
        for (size_t i = 0; i < values.rows; i++) {
            out[i] += weight * (column[i] - mean);
        }
    }
}

static kpca_status combine_rows(void *shared, const kpca_task *task)
{
    const combine_job *job = shared;
    const bool single = job->weights.cols == 1;
    const size_t step = single ? 8 : TASK_COLUMNS; /* For the first cache, or for dgemm. */
    const kpca_view x = kpca_view_rows(job->x, task->first, task->count);
    double *out = job->out->data + task->first;
    double *values = kpca_alloc(x.rows * step, sizeof *values);
    if (!values) {
        return kpca_out_of_memory(task->err);
    }
    for (size_t first = 0; first < job->basis->count; first += step) {
        const kpca_view block = {values, x.rows, kpca_min(step, job->basis->count - first), x.rows};
        const kpca_view weights = kpca_view_rows(job->weights, first, block.cols);
        evaluate_part(job->basis, first, block.cols, x, single ? NULL : job->center, values,
                      x.rows);
        if (single) {
            add_weighted_columns(block, job->center ? job->center + first : NULL, weights.data,
                                 out);
        } else {
            kpca_multiply(KPCA_A_B, 1, block, weights, 1, out, job->out->rows);
        }
    }
    free(values);
    return KPCA_OK;
}

kpca_status kpca_basis_combine(const kpca_basis *basis, const double *center, kpca_view weights,
                               kpca_view x, const kpca_runtime *runtime, kpca_matrix *out,
                               kpca_error *err)
{
    kpca_status status = kpca_matrix_new(out, x.rows, weights.cols, err);
    if (status == KPCA_OK) {
        combine_job job = {basis, center, weights, x, out};
        status = kpca_parallel_ranges(runtime, x.rows, TASK_ROWS, combine_rows, &job, err);
    }
    if (status != KPCA_OK) {
        kpca_matrix_free(out);
    }
    return status;
}
