#include "spectrum/reduction.h"

#include "base/arena.h"
#include "base/lapack_status.h"
#include "base/memory.h"
#include "spectrum/eigen.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    REDUCE_PANEL = 32,
    APPLY_PANEL = 192, /* dormtr's 32 reflectors at a time keep dgemm far below its speed. */
    TASK_COLUMNS = 512
};

/* In LAPACK but not in LAPACKE. The last argument is Fortran's length of `uplo`. */
void dlatrd_(const char *uplo, const lapack_int *n, const lapack_int *nb, double *a,
             const lapack_int *lda, double *e, double *tau, double *w, const lapack_int *ldw,
             size_t uplo_length);

/* a = P a P in the lower triangle, for the reflector P = I - tau v v^T that maps 1 onto e_1. */
static double reflect_ones(kpca_matrix *a, double *v, double *w)
{
    const int n = (int)a->rows;
    const double root = sqrt(n);
    const double tau = 1 + 1 / root;
    v[0] = 1;
    for (int i = 1; i < n; i++) {
        v[i] = 1 / (1 + root);
    }
    cblas_dsymv(CblasColMajor, CblasLower, n, tau, a->data, n, v, 1, 0, w, 1);
    cblas_daxpy(n, -0.5 * tau * cblas_ddot(n, v, 1, w, 1), v, 1, w, 1);
    cblas_dsyr2(CblasColMajor, CblasLower, n, -1, v, 1, w, 1, a->data, n);
    return tau;
}

/* dsytrd, with its loop over panels spelled out so that it can report progress, and stop. */
static kpca_status reduce_by_panels(kpca_reduction *reduction, double *tau, double *work,
                                    const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_matrix *a = &reduction->reflectors;
    const lapack_int n = (lapack_int)a->rows;
    const lapack_int panel = REDUCE_PANEL;
    size_t k = 0;
    for (lapack_int left = n; left > 2 * panel; left -= panel, k += REDUCE_PANEL) {
        double *corner = kpca_column(a, k) + k;
        dlatrd_("L", &left, &panel, corner, &n, reduction->subdiagonal + k, tau + k, work, &n, 1);
        cblas_dsyr2k(CblasColMajor, CblasLower, CblasNoTrans, left - panel, panel, -1,
                     corner + panel, n, work + panel, n, 1, corner + REDUCE_PANEL * (a->rows + 1),
                     n);
        for (size_t j = k; j < k + REDUCE_PANEL; j++) {
            reduction->diagonal[j] = kpca_column(a, j)[j];
        }
        if (kpca_progress(runtime, 1 - pow((double)(left - panel) / n, 3)) != KPCA_OK) {
            return kpca_cancelled(err);
        }
    }
    const lapack_int info =
        LAPACKE_dsytrd(LAPACK_COL_MAJOR, 'L', n - (lapack_int)k, kpca_column(a, k) + k, n,
                       reduction->diagonal + k, reduction->subdiagonal + k, tau + k);
    return kpca_lapack_status(info, "dsytrd", err);
}

/* dsytrd leaves reflector j in column j - 1, without its leading 1. Moving each to column j makes
 * room for the first one. */
static void arrange_reflectors(kpca_matrix *a, const double *first)
{
    const size_t n = a->rows;
    for (size_t j = n - 1; j > 0; j--) {
        double *column = kpca_column(a, j);
        const size_t panel_top = j - j % APPLY_PANEL;
        memset(column + panel_top, 0, (j - panel_top) * sizeof *column);
        column[j] = 1;
        memcpy(column + j + 1, kpca_column(a, j - 1) + j + 1, (n - j - 1) * sizeof *column);
    }
    memcpy(a->data, first, n * sizeof *first);
}

/* Panel k holds rows k APPLY_PANEL to n - 1 of its reflectors, and follows panel k - 1. */
static size_t panel_start(size_t n, size_t panel)
{
    return APPLY_PANEL * (panel * n - APPLY_PANEL * (panel * (panel - 1) / 2));
}

static kpca_view panel_of(const kpca_reduction *reduction, size_t panel)
{
    const size_t n = reduction->reflectors.rows;
    const size_t rows = n - panel * APPLY_PANEL;
    return (kpca_view){reduction->reflectors.data + panel_start(n, panel), rows,
                       kpca_min(APPLY_PANEL, rows), rows};
}

/* Drops the zeros above the panels, which frees almost half of the matrix. */
static void pack_panels(kpca_matrix *a)
{
    const size_t n = a->rows;
    size_t packed = 0;
    for (size_t j = 0; j < n; j++) {
        const size_t panel_top = j - j % APPLY_PANEL;
        memmove(a->data + packed, kpca_column(a, j) + panel_top, (n - panel_top) * sizeof *a->data);
        packed += n - panel_top;
    }
    kpca_matrix_keep_columns(a, (n + APPLY_PANEL) / 2 + 1); /* packed <= n (n + APPLY_PANEL) / 2 */
}

/* dlarft's recurrence, S(0:j, j) = -tau_j S(0:j, 0:j) V(:, 0:j)^T v_j, with V^T V by
 * one product. */
static kpca_status factor_panel(void *shared, const kpca_task *task)
{
    const kpca_reduction *reduction = shared;
    const kpca_view v = panel_of(reduction, task->index);
    const double *tau = reduction->tau + task->index * APPLY_PANEL;
    double *s = kpca_column(&reduction->factors, task->index * APPLY_PANEL);
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, (int)v.cols, (int)v.rows, 1, v.data,
                (int)v.ld, 0, s, APPLY_PANEL);
    for (size_t j = 0; j < v.cols; j++) {
        double *column = s + j * APPLY_PANEL;
        cblas_dtrmv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)j, s, APPLY_PANEL,
                    column, 1);
        cblas_dscal((int)j, -tau[j], column, 1);
        column[j] = tau[j];
    }
    return KPCA_OK;
}

kpca_status kpca_reduce(kpca_reduction *reduction, const kpca_runtime *runtime, kpca_error *err)
{
    const size_t n = reduction->reflectors.rows;
    reduction->diagonal = kpca_alloc(n, sizeof *reduction->diagonal);
    reduction->subdiagonal = kpca_alloc(n, sizeof *reduction->subdiagonal);
    reduction->tau = kpca_alloc(n, sizeof *reduction->tau);
    double *first = kpca_alloc(n, sizeof *first);
    double *work = kpca_alloc(n * REDUCE_PANEL, sizeof *work);
    kpca_status status =
        reduction->diagonal && reduction->subdiagonal && reduction->tau && first && work
            ? kpca_matrix_new(&reduction->factors, APPLY_PANEL, n, err)
            : kpca_out_of_memory(err);
    if (status == KPCA_OK && reduction->starts_along_ones) {
        reduction->tau[0] = reflect_ones(&reduction->reflectors, first, work);
    }
    if (status == KPCA_OK) {
        status = reduce_by_panels(reduction, reduction->tau + 1, work, runtime, err);
    }
    if (status == KPCA_OK) {
        arrange_reflectors(&reduction->reflectors, first);
        pack_panels(&reduction->reflectors);
        const kpca_runtime last = kpca_runtime_hold(runtime, 1);
        status =
            kpca_parallel_for(&last, kpca_blocks(n, APPLY_PANEL), factor_panel, reduction, err);
    }
    free(first);
    free(work);
    return status;
}

void kpca_reduction_free(kpca_reduction *reduction)
{
    free(reduction->diagonal);
    free(reduction->subdiagonal);
    free(reduction->tau);
    kpca_matrix_free(&reduction->reflectors);
    kpca_matrix_free(&reduction->factors);
    *reduction = (kpca_reduction){0};
}

kpca_status kpca_reduction_eigen(const kpca_reduction *reduction, bool without_first,
                                 double *eigenvalues, kpca_matrix *z, kpca_error *err)
{
    const size_t n = reduction->reflectors.rows;
    const size_t first = without_first ? 1 : 0;
    const kpca_view subdiagonal = kpca_view_of_vector(reduction->subdiagonal + first, n - first);

    /* Our own workspace, since LAPACKE's would not have huge pages. */
    const size_t doubles = 1 + 4 * n + n * n;
    const size_t integers = 3 + 5 * n;
    kpca_arena arena = {0};
    const kpca_matrix overwritten = kpca_arena_copy(&arena, subdiagonal);
    double *work = kpca_arena_doubles(&arena, doubles);
    lapack_int *integer_work = kpca_arena_alloc(&arena, integers, sizeof *integer_work);
    kpca_status status = arena.failed ? kpca_out_of_memory(err) : kpca_matrix_new(z, n, n, err);
    if (status == KPCA_OK) {
        eigenvalues[0] = 0;
        z->data[0] = 1;
        memcpy(eigenvalues + first, reduction->diagonal + first, (n - first) * sizeof *eigenvalues);
        const lapack_int info = LAPACKE_dstedc_work(
            LAPACK_COL_MAJOR, 'I', (int)(n - first), eigenvalues + first, overwritten.data,
            kpca_column(z, first) + first, (int)n, work, (int)doubles, integer_work, (int)integers);
        status = kpca_lapack_status(info, "dstedc", err);
    }
    if (status == KPCA_OK) {
        /* Rounding puts some eigenvalues below the 0 of the pair (0, e_1). */
        for (size_t i = 1; i < n && eigenvalues[i] < eigenvalues[i - 1]; i++) {
            kpca_swap_eigenpairs(z, eigenvalues, i - 1, i);
        }
        kpca_reverse_eigenpairs(z, eigenvalues);
    }
    kpca_arena_free(&arena);
    return status;
}

/* The rows down to the last that is not all zero. */
static size_t rows_in_use(kpca_view c)
{
    size_t used = 0;
    for (size_t j = 0; j < c.cols; j++) {
        size_t end = c.rows;
        while (end > used && kpca_view_at(c, end - 1, j) == 0) {
            end--;
        }
        used = end;
    }
    return used;
}

typedef struct {
    const kpca_reduction *reduction;
    bool transposed;
    kpca_matrix *c;
} apply_job;

static kpca_status apply_to_columns(void *shared, const kpca_task *task)
{
    const apply_job *job = shared;
    const size_t n = job->c->rows;
    const size_t first = task->first;
    const size_t cols = task->count;
    double *w = kpca_alloc(APPLY_PANEL * cols, sizeof *w);
    if (!w) {
        return kpca_out_of_memory(task->err);
    }
    /* The reduction is Lanczos's process, which finds the largest eigenvalues first. So where they
     * fall steeply, T's eigenvector j ends in zeros soon after row j, and the later reflectors,
     * which H applies first, leave it as it is. */
    const kpca_view given = kpca_view_cols(kpca_view_of(job->c), first, cols);
    const size_t panels = kpca_blocks(job->transposed ? n : rows_in_use(given), APPLY_PANEL);
    for (size_t step = 0; step < panels; step++) {
        const size_t panel = job->transposed ? step : panels - 1 - step;
        const kpca_view v = panel_of(job->reduction, panel);
        const double *s = kpca_column(&job->reduction->factors, panel * APPLY_PANEL);
        double *c = kpca_column(job->c, first) + panel * APPLY_PANEL;

        /* c -= V S V^T c */
        kpca_multiply(KPCA_AT_B, 1, v, (kpca_view){c, v.rows, cols, n}, 0, w, APPLY_PANEL);
        cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper,
                    job->transposed ? CblasTrans : CblasNoTrans, CblasNonUnit, (int)v.cols,
                    (int)cols, 1, s, APPLY_PANEL, w, APPLY_PANEL);
        kpca_multiply(KPCA_A_B, -1, v, (kpca_view){w, v.cols, cols, APPLY_PANEL}, 1, c, n);
    }
    free(w);
    return KPCA_OK;
}

kpca_status kpca_reduction_apply(const kpca_reduction *reduction, bool transposed, kpca_matrix *c,
                                 const kpca_runtime *runtime, kpca_error *err)
{
    apply_job job = {reduction, transposed, c};
    return kpca_parallel_ranges(runtime, c->cols, TASK_COLUMNS, apply_to_columns, &job, err);
}

kpca_status kpca_graded_eigen(kpca_matrix *a, double *eigenvalues, const kpca_runtime *runtime,
                              kpca_error *err)
{
    if (a->rows <= APPLY_PANEL) { /* There is no panel to skip. */
        return kpca_symmetric_eigen(a, eigenvalues, err);
    }
    kpca_reduction reduction = {.reflectors = *a};
    *a = (kpca_matrix){0};
    const kpca_runtime held = kpca_runtime_hold(runtime, 0);
    kpca_status status = kpca_reduce(&reduction, &held, err);
    if (status == KPCA_OK) {
        status = kpca_reduction_eigen(&reduction, false, eigenvalues, a, err);
    }
    if (status == KPCA_OK) {
        status = kpca_reduction_apply(&reduction, false, a, runtime, err);
    }
    kpca_reduction_free(&reduction);
    return status;
}
