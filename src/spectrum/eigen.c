#include "spectrum/eigen.h"

#include "base/lapack_status.h"

#include <cblas.h>

kpca_status kpca_symmetric_eigen(kpca_matrix *a, double *eigenvalues, kpca_error *err)
{
    const int n = (int)a->rows;
    if (n == 0) {
        return KPCA_OK;
    }
    const lapack_int info = LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', n, a->data, n, eigenvalues);
    kpca_reverse_eigenpairs(a, eigenvalues);
    return kpca_lapack_status(info, "dsyevd", err);
}

void kpca_swap_eigenpairs(kpca_matrix *vectors, double *eigenvalues, size_t i, size_t j)
{
    const double value = eigenvalues[i];
    eigenvalues[i] = eigenvalues[j];
    eigenvalues[j] = value;
    cblas_dswap((int)vectors->rows, kpca_column(vectors, i), 1, kpca_column(vectors, j), 1);
}

void kpca_reverse_eigenpairs(kpca_matrix *vectors, double *eigenvalues)
{
    for (size_t i = 0; i < vectors->cols / 2; i++) {
        kpca_swap_eigenpairs(vectors, eigenvalues, i, vectors->cols - 1 - i);
    }
}
