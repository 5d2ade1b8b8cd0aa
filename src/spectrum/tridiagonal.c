/* Both spectra from one reduction K_u = H T H^T. Since H e_1 lies along 1, K = H T' H^T, where T'
 * is T with its first row and column set to zero. So Q = H Z for the eigenvectors Z of T or T', and
 * Q^T B = Z^T (H^T B) needs no column of Q. */
#include "spectrum/reduction.h"
#include "spectrum/solvers.h"

/* While the loadings hold Z. */
static kpca_status project_targets(kpca_spectrum *spectrum, const kpca_spectrum_request *request,
                                   const kpca_reduction *reduction, const kpca_runtime *runtime,
                                   kpca_error *err)
{
    const kpca_runtime brief = kpca_runtime_hold(runtime, 0);
    kpca_matrix targets;
    kpca_status status = kpca_copy_targets(request, spectrum->variant, &targets, err);
    if (status == KPCA_OK) {
        status = kpca_reduction_apply(reduction, true, &targets, &brief, err);
    }
    if (status == KPCA_OK) {
        status =
            kpca_matrix_product(&spectrum->projections, KPCA_AT_B,
                                kpca_view_of(&spectrum->loadings), kpca_view_of(&targets), err);
    }
    kpca_matrix_free(&targets);
    return status;
}

static kpca_status solve_variant(kpca_spectrum *spectrum, const kpca_spectrum_request *request,
                                 const kpca_reduction *reduction, const kpca_runtime *runtime,
                                 kpca_error *err)
{
    const bool centered = spectrum->variant == KPCA_CENTERED;
    const kpca_runtime stage =
        kpca_runtime_stage(runtime, centered ? "finding the centered components"
                                             : "finding the uncentered components");
    kpca_matrix *q = &spectrum->loadings;
    kpca_status status = kpca_reduction_eigen(reduction, centered, spectrum->eigenvalues, q, err);
    if (status == KPCA_OK) {
        status = project_targets(spectrum, request, reduction, &stage, err);
    }
    if (status == KPCA_OK) {
        kpca_dense_trim(spectrum, request);
        status = kpca_reduction_apply(reduction, false, q, &stage, err);
    }
    return status == KPCA_OK ? kpca_dense_finish(spectrum, err) : status;
}

kpca_status kpca_solve_tridiagonal(const kpca_solve *solve, const kpca_runtime *runtime,
                                   kpca_error *err)
{
    kpca_reduction reduction = {.starts_along_ones = true};
    kpca_status status = kpca_dense_begin(solve, runtime, &reduction.reflectors, err);
    if (status == KPCA_OK) {
        const kpca_runtime stage = kpca_runtime_stage(runtime, "reducing the kernel matrix");
        status = kpca_reduce(&reduction, &stage, err);
    }
    for (kpca_variant v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        if (solve->request->wanted[v]) {
            status = solve_variant(&solve->spectra[v], solve->request, &reduction, runtime, err);
        }
    }
    kpca_reduction_free(&reduction);
    return status;
}
