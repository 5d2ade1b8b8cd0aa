/* The linear kernel, with no n x n matrix. With samples as rows X = Q S V^T, so lambda_i = s_i^2
 * and q_i(x) = x . v_i / s_i. */
#include "base/lapack_status.h"
#include "base/memory.h"
#include "spectrum/solvers.h"

#include <float.h>
#include <math.h>

/* a = left S right^T, for a matrix with no more columns than rows, which it overwrites. */
static kpca_status decompose_tall(kpca_matrix *a, kpca_matrix *left, double *s, kpca_matrix *right,
                                  kpca_error *err)
{
    kpca_matrix vt;
    kpca_status status = kpca_matrix_new(&vt, a->cols, a->cols, err);
    if (status == KPCA_OK) {
        status = kpca_matrix_new(left, a->rows, a->cols, err);
    }
    if (status == KPCA_OK) {
        const int rows = (int)a->rows;
        const int cols = (int)a->cols;
        const lapack_int info = LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'S', rows, cols, a->data, rows, s,
                                               left->data, rows, vt.data, cols);
        status = kpca_lapack_status(info, "dgesdd", err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_transpose(right, kpca_view_of(&vt), err);
    }
    kpca_matrix_free(&vt);
    return status;
}

/* Uses up x. Sets the spectrum's vectors to Q, loadings to V and eigenvalues to S. LAPACK walks
 * along the rows of a wide matrix, which is slow, so that is transposed first. */
static kpca_status decompose(kpca_spectrum *spectrum, kpca_matrix *x, kpca_error *err)
{
    double *s = spectrum->eigenvalues;
    if (x->rows >= x->cols) {
        return decompose_tall(x, &spectrum->vectors, s, &spectrum->loadings, err);
    }
    kpca_matrix transposed;
    kpca_status status = kpca_matrix_transpose(&transposed, kpca_view_of(x), err);
    kpca_matrix_free(x);
    if (status == KPCA_OK) {
        status = decompose_tall(&transposed, &spectrum->loadings, s, &spectrum->vectors, err);
    }
    kpca_matrix_free(&transposed);
    return status;
}

/* A singular value counts if it exceeds the SVD's rounding, and that of the inputs themselves,
 * whose Frobenius norm before any centering is `norm`. */
static void square_singular_values(kpca_spectrum *spectrum, double norm)
{
    double *values = spectrum->eigenvalues;
    const double longer_side = (double)kpca_max(spectrum->x.rows, spectrum->x.cols);
    const double smallest = DBL_EPSILON * fmax(longer_side * values[0], 2 * norm);
    spectrum->threshold = smallest * smallest;
    for (size_t i = 0; i < spectrum->count; i++) {
        spectrum->scale[i] = values[i] > smallest ? 1 / values[i] : 0;
        values[i] *= values[i];
    }
    kpca_count_rank(spectrum);
    spectrum->columns = spectrum->rank;
}

static kpca_status solve_variant(kpca_spectrum *spectrum, const kpca_spectrum_request *request,
                                 double norm, kpca_error *err)
{
    const size_t p = request->x.cols;
    const bool centered = spectrum->variant == KPCA_CENTERED;
    spectrum->count = kpca_min(request->x.rows, p);
    spectrum->eigenvalues = kpca_alloc(spectrum->count, sizeof *spectrum->eigenvalues);
    spectrum->scale = kpca_alloc(spectrum->count, sizeof *spectrum->scale);
    spectrum->center = centered ? kpca_alloc(p, sizeof *spectrum->center) : NULL;
    if (!spectrum->eigenvalues || !spectrum->scale || (centered && !spectrum->center)) {
        return kpca_out_of_memory(err);
    }
    kpca_matrix x;
    kpca_status status = kpca_matrix_copy(&x, request->x, err);
    if (status == KPCA_OK) {
        if (centered) {
            kpca_matrix_center_columns(&x, spectrum->center);
        }
        status = decompose(spectrum, &x, err);
    }
    kpca_matrix_free(&x);
    if (status == KPCA_OK) {
        square_singular_values(spectrum, norm);
        status = kpca_project_targets(spectrum, request, kpca_view_of(&spectrum->vectors), err);
    }
    if (status == KPCA_OK) {
        status = kpca_basis_new(&spectrum->basis, &request->kernel, request->x, NULL, p, err);
    }
    return status;
}

kpca_status kpca_solve_svd(const kpca_solve *solve, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_view x = solve->request->x;
    const double norm = LAPACKE_dlange_work(LAPACK_COL_MAJOR, 'F', (int)x.rows, (int)x.cols, x.data,
                                            (int)x.ld, NULL);
    kpca_status status = isfinite(norm * norm) ? KPCA_OK : kpca_kernel_overflow(err);
    const kpca_runtime stage = kpca_runtime_stage(runtime, "decomposing the inputs");
    for (size_t v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        if (solve->request->wanted[v]) {
            status = solve_variant(&solve->spectra[v], solve->request, norm, err);
        }
        kpca_progress(&stage, (double)(v + 1) / KPCA_VARIANTS);
    }
    return status;
}
