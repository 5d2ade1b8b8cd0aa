/* The eigenvalues and eigenvectors of a positive semidefinite arrowhead matrix, in O(n^2). */
#ifndef KPCA_SPECTRUM_ARROWHEAD_H
#define KPCA_SPECTRUM_ARROWHEAD_H

#include "base/matrix.h"
#include "base/runtime.h"

/* The matrix has `border` as its first row and column, and then diagonal[1..n-1], ascending, on its
 * diagonal. Writes the eigenvalues, descending, and makes *vectors a new n x n matrix, which the
 * caller frees whatever the outcome. */
kpca_status kpca_arrowhead_eigen(const double *border, const double *diagonal, size_t n,
                                 double *eigenvalues, kpca_matrix *vectors,
                                 const kpca_runtime *runtime, kpca_error *err);

#endif
