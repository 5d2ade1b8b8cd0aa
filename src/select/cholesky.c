#include "select/cholesky.h"

#include "base/lapack_status.h"
#include "base/matrix.h"

enum {
    SMALL_BLOCK = 16,
    FEW_COLUMNS = 2
};

bool kpca_cholesky(double *a, size_t n)
{
    return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)n, a, (int)n) == 0;
}

void kpca_solve_lower(const double *l, size_t n, CBLAS_TRANSPOSE transpose, double *b, size_t cols,
                      size_t ld)
{
    if (cols > FEW_COLUMNS) {
        cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, transpose, CblasNonUnit, (int)n,
                    (int)cols, 1, l, (int)n, b, (int)ld);
        return;
    }
    for (size_t c = 0; c < cols; c++) {
        cblas_dtrsv(CblasColMajor, CblasLower, transpose, CblasNonUnit, (int)n, l, (int)n,
                    b + c * ld, 1);
    }
}

/* Joins inverted blocks in pairs: [A 0; B C]^-1 = [A^-1 0; -C^-1 B A^-1, C^-1]. At a few hundred
 * rows this is two to three times as fast as OpenBLAS's dtrtri. */
void kpca_invert_lower(double *l, size_t n, size_t ld)
{
    for (size_t first = 0; first < n; first += SMALL_BLOCK) {
        (void)LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'L', 'N', (int)kpca_min(SMALL_BLOCK, n - first),
                                  l + first * (ld + 1), (int)ld);
    }
    for (size_t size = SMALL_BLOCK; size < n; size *= 2) {
        for (size_t first = 0; first + size < n; first += 2 * size) {
            double *a = l + first * (ld + 1);
            const int below = (int)kpca_min(size, n - first - size);
            cblas_dtrmm(CblasColMajor, CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, below,
                        (int)size, -1, a, (int)ld, a + size, (int)ld);
            cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, below,
                        (int)size, 1, a + size * (ld + 1), (int)ld, a + size, (int)ld);
        }
    }
}

void kpca_invert_from_factor(double *l, size_t n)
{
    kpca_invert_lower(l, n, n);
    (void)LAPACKE_dlauum_work(LAPACK_COL_MAJOR, 'L', (int)n, l, (int)n);
}
