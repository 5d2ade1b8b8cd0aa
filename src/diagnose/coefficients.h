/* The coefficients on the right side of the identities, found without any eigenvector, so that
 * checking the identities can fail. */
#ifndef KPCA_DIAGNOSE_COEFFICIENTS_H
#define KPCA_DIAGNOSE_COEFFICIENTS_H

#include "kernel/basis.h"

enum {
    KPCA_ALPHA, /* K_u alpha = g */
    KPCA_GAMMA  /* K gamma = g - mean g */
};

/* Makes the n x 2 matrix [alpha, gamma] by pivoted Cholesky of K_u, given all the training rows x
 * as a basis. *distance is that from the mean feature to the span of the centered features. */
kpca_status kpca_solve_coefficients(kpca_matrix *coefficients, double *distance,
                                    const kpca_basis *basis, kpca_view x, const double *g,
                                    const kpca_runtime *runtime, kpca_error *err);

#endif
