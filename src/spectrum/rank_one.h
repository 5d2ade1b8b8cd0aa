/* The eigenvalues and eigenvectors of diag(d) + z z^T in O(n^2), by the secular equation, with
 * deflation and Gu and Eisenstat's recomputed z to keep the vectors orthogonal. */
#ifndef KPCA_SPECTRUM_RANK_ONE_H
#define KPCA_SPECTRUM_RANK_ONE_H

#include "base/matrix.h"
#include "base/runtime.h"

/* d ascends, z is not 0, and both are of order 1. Replaces d by the eigenvalues, descending, and
 * makes *vectors a new n x n matrix, which the caller frees whatever the outcome. */
kpca_status kpca_rank_one_eigen(double *d, const double *z, size_t n, kpca_matrix *vectors,
                                const kpca_runtime *runtime, kpca_error *err);

#endif
