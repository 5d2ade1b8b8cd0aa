/* LAPACK's symmetric eigensolver, with the eigenvalues descending. */
#ifndef KPCA_SPECTRUM_EIGEN_H
#define KPCA_SPECTRUM_EIGEN_H

#include "base/matrix.h"

/* Replaces the symmetric matrix in a's lower triangle by its eigenvectors. */
kpca_status kpca_symmetric_eigen(kpca_matrix *a, double *eigenvalues, kpca_error *err);

void kpca_swap_eigenpairs(kpca_matrix *vectors, double *eigenvalues, size_t i, size_t j);

/* Reverses the order of the eigenvalues, and of the columns with them. */
void kpca_reverse_eigenpairs(kpca_matrix *vectors, double *eigenvalues);

#endif
