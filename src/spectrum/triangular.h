/* The two steps that turn kernel values into rows of the Cholesky factor F, and account for them.
 */
#ifndef KPCA_SPECTRUM_TRIANGULAR_H
#define KPCA_SPECTRUM_TRIANGULAR_H

#include "base/matrix.h"

/* f = f L^-T, for `rows` rows and the lower triangular L. */
void kpca_solve_rows(kpca_view l, size_t rows, double *f, size_t ld);

/* residual[i] -= |row i of f|^2 */
void kpca_subtract_row_norms(kpca_view f, double *residual);

#endif
