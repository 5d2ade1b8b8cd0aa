#include "spectrum/triangular.h"

#include <cblas.h>

void kpca_solve_rows(kpca_view l, size_t rows, double *f, size_t ld)
{
    if (rows > 0 && l.rows > 0) {
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, (int)rows,
                    (int)l.rows, 1, l.data, (int)l.ld, f, (int)ld);
    }
}

void kpca_subtract_row_norms(kpca_view f, double *residual)
{
    for (size_t j = 0; j < f.cols; j++) {
        const double *column = kpca_view_column(f, j);
#pragma omp simd
        for (size_t i = 0; i < f.rows; i++) {
            residual[i] -= column[i] * column[i];
        }
    }
}
