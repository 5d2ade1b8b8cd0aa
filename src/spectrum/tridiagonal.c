/* Both spectra from one reduction K_u = H T H^T. Since H e_1 lies along 1, K = H T' H^T, where T'
 * is T with its first row and column set to zero. Either way Q = H Z for the eigenvectors Z of the
 * tridiagonal matrix, and Q^T B = Z^T (H^T B) needs no column of Q. */
#include "base/lapack_status.h"
#include "base/memory.h"
#include "spectrum/eigen.h"
#include "spectrum/reduction.h"
#include "spectrum/solvers.h"

#include <string.h>

/* Moves the pair (0, e_1), which stands first, to its place among the ascending eigenvalues. */
static void place_null_vector(kpca_matrix *z, double *eigenvalues)
{
    size_t place = 0;
    while (place + 1 < z->cols && eigenvalues[place + 1] < 0) {
        place++;
    }
    memmove(eigenvalues, eigenvalues + 1, place * sizeof *eigenvalues);
    memmove(z->data, kpca_column(z, 1), place * z->rows * sizeof *z->data);
    memset(kpca_column(z, place), 0, z->rows * sizeof *z->data);
    eigenvalues[place] = 0;
    kpca_column(z, place)[0] = 1;
}

/* Sets the spectrum's eigenvalues, and its loadings to Z. */
static kpca_status decompose(kpca_spectrum *spectrum, const kpca_reduction *reduction,
                             kpca_error *err)
{
    const size_t n = spectrum->count;
    const size_t skip = n - spectrum->dimension;
    kpca_matrix *z = &spectrum->loadings;
    double *subdiagonal = kpca_duplicate(reduction->subdiagonal, n, sizeof *subdiagonal);
    kpca_status status = subdiagonal ? kpca_matrix_new(z, n, n, err) : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        memcpy(spectrum->eigenvalues, reduction->diagonal, n * sizeof *spectrum->eigenvalues);
        const lapack_int info =
            LAPACKE_dstedc(LAPACK_COL_MAJOR, 'I', (int)(n - skip), spectrum->eigenvalues + skip,
                           subdiagonal + skip, kpca_column(z, skip) + skip, (int)n);
        status = kpca_lapack_status(info, "dstedc", err);
    }
    if (status == KPCA_OK) {
        if (spectrum->variant == KPCA_CENTERED) {
            place_null_vector(z, spectrum->eigenvalues);
        }
        kpca_reverse_eigenpairs(z, spectrum->eigenvalues);
    }
    free(subdiagonal);
    return status;
}

static kpca_status project(kpca_spectrum *spectrum, const kpca_spectrum_request *request,
                           const kpca_reduction *reduction, const kpca_runtime *runtime,
                           kpca_error *err)
{
    kpca_matrix targets;
    kpca_status status = kpca_copy_targets(request, spectrum->variant, &targets, err);
    if (status == KPCA_OK) {
        status = kpca_reduction_apply(reduction, true, &targets, runtime, err);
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
    const kpca_runtime projecting = kpca_runtime_part(runtime, 0.35, 0.35);
    const kpca_runtime forming = kpca_runtime_part(runtime, 0.35, 1);
    kpca_status status = decompose(spectrum, reduction, err);
    if (status == KPCA_OK) {
        status = project(spectrum, request, reduction, &projecting, err);
    }
    if (status == KPCA_OK) {
        kpca_matrix_keep_columns(&spectrum->loadings, request->columns[spectrum->variant]);
        status = kpca_reduction_apply(reduction, false, &spectrum->loadings, &forming, err);
    }
    return status == KPCA_OK ? kpca_dense_finish(spectrum, err) : status;
}

kpca_status kpca_solve_tridiagonal(const kpca_solve *solve, const kpca_runtime *runtime,
                                   kpca_error *err)
{
    const bool *wanted = solve->request->wanted;
    const double share = wanted[KPCA_UNCENTERED] && wanted[KPCA_CENTERED] ? 0.3 : 0.45;
    double done = 1 - share * (wanted[KPCA_UNCENTERED] + wanted[KPCA_CENTERED]);
    const kpca_runtime building = kpca_runtime_part(runtime, 0, 0.01);
    const kpca_runtime reducing = kpca_runtime_part(runtime, 0.01, done);

    kpca_reduction reduction = {0};
    kpca_status status = kpca_dense_begin(solve, &building, &reduction.reflectors, err);
    if (status == KPCA_OK) {
        status = kpca_reduce(&reduction, &reducing, err);
    }
    for (size_t v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        if (wanted[v]) {
            const kpca_runtime part = kpca_runtime_part(runtime, done, done + share);
            status = solve_variant(&solve->spectra[v], solve->request, &reduction, &part, err);
            done += share;
        }
    }
    kpca_reduction_free(&reduction);
    return status;
}
