/* The Cholesky factor L of a symmetric n x n matrix, which takes the place of its
 * lower triangle. */
#ifndef KPCA_SELECT_CHOLESKY_H
#define KPCA_SELECT_CHOLESKY_H

#include <cblas.h>
#include <stdbool.h>
#include <stddef.h>

/* False if the matrix is not numerically positive definite. */
bool kpca_cholesky(double *a, size_t n);

/* b = L^-1 b, or L^-T b. */
void kpca_solve_lower(const double *l, size_t n, CBLAS_TRANSPOSE transpose, double *b, size_t cols,
                      size_t ld);

/* L becomes L^-1. It may be a trailing block of a larger factor. */
void kpca_invert_lower(double *l, size_t n, size_t ld);

/* L becomes the lower triangle of (L L^T)^-1. */
void kpca_invert_from_factor(double *l, size_t n);

#endif
