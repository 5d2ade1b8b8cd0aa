#include "select/geometry.h"

#include "base/lapack_status.h"

#include <float.h>
#include <math.h>

static const double asymmetry_allowed = 1e-5;      /* Of the largest entry. */
static const double indefiniteness_allowed = 1e-4; /* Of the Frobenius norm. */

static double norm_of(const kpca_matrix *k, char which)
{
    const int n = (int)k->rows;
    return LAPACKE_dlange_work(LAPACK_COL_MAJOR, which, n, n, k->data, n, NULL);
}

static kpca_status symmetrize(kpca_matrix *k, kpca_error *err)
{
    const double allowed = asymmetry_allowed * norm_of(k, 'M');
    for (size_t j = 0; j < k->cols; j++) {
        for (size_t i = j + 1; i < k->rows; i++) {
            double *lower = kpca_column(k, j) + i;
            double *upper = kpca_column(k, i) + j;
            if (fabs(*lower - *upper) > allowed) {
                return kpca_fail(err, KPCA_ERR_INPUT,
                                 "the precomputed kernel is not symmetric: entry (%zu, %zu) is %g "
                                 "but (%zu, %zu) is %g; give rows and columns in the same order",
                                 j + 1, i + 1, *upper, i + 1, j + 1, *lower);
            }
            *lower += (*upper - *lower) / 2;
            *upper = *lower;
        }
    }
    return KPCA_OK;
}

/* K + shift I has a Cholesky factor if and only if every eigenvalue of K exceeds -shift. */
static kpca_status check_definite(const kpca_matrix *k, kpca_error *err)
{
    const double shift = fmax(indefiniteness_allowed * norm_of(k, 'F'), DBL_MIN);
    kpca_matrix shifted;
    kpca_status status = kpca_matrix_copy(&shifted, kpca_view_of(k), err);
    for (size_t j = 0; j < shifted.cols; j++) {
        kpca_column(&shifted, j)[j] += shift;
    }
    const int n = (int)k->rows;
    if (status == KPCA_OK && LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', n, shifted.data, n) != 0) {
        status =
            kpca_fail(err, KPCA_ERR_INPUT,
                      "the precomputed kernel is indefinite, not positive semidefinite: it has "
                      "an eigenvalue below %.2g; give inner products, not distances",
                      -shift);
    }
    kpca_matrix_free(&shifted);
    return status;
}

kpca_status kpca_accept_precomputed(kpca_matrix *k, kpca_error *err)
{
    const kpca_status status = symmetrize(k, err);
    return status == KPCA_OK ? check_definite(k, err) : status;
}
