/* Scaled to order 1, A + I is well conditioned, and equals M M^T for M = [z_0, z_1 ...; 0, R] with
 * R = sqrt(diagonal + 1). Then M^T M - I = diag(-1, diagonal) + z z^T has A's eigenvalues, and its
 * eigenvector v gives A's as M v / sqrt(lambda + 1). */
#include "spectrum/arrowhead.h"

#include "base/memory.h"
#include "spectrum/rank_one.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

static void multiply_by_m(const double *z, const double *roots, const double *eigenvalues,
                          kpca_matrix *vectors)
{
    for (size_t j = 0; j < vectors->cols; j++) {
        double *v = kpca_column(vectors, j);
        const double scale = 1 / sqrt(eigenvalues[j] + 1);
        v[0] = scale * cblas_ddot((int)vectors->rows, z, 1, v, 1);
#pragma omp simd
        for (size_t i = 1; i < vectors->rows; i++) {
            v[i] *= scale * roots[i];
        }
    }
}

kpca_status kpca_arrowhead_eigen(const double *border, const double *diagonal, size_t n,
                                 double *eigenvalues, kpca_matrix *vectors,
                                 const kpca_runtime *runtime, kpca_error *err)
{
    *vectors = (kpca_matrix){0};
    double *z = kpca_alloc(2 * n, sizeof *z);
    if (!z) {
        return kpca_out_of_memory(err);
    }
    double *roots = z + n;
    const double unit = fmax(DBL_MIN, fmax(border[0], diagonal[n - 1]));
    double corner = border[0] / unit + 1;
    for (size_t i = 1; i < n; i++) {
        eigenvalues[i] = diagonal[i] / unit;
        roots[i] = sqrt(eigenvalues[i] + 1);
        z[i] = border[i] / unit / roots[i];
        corner -= z[i] * z[i];
    }
    eigenvalues[0] = -1;
    z[0] = sqrt(corner);

    const kpca_status status = kpca_rank_one_eigen(eigenvalues, z, n, vectors, runtime, err);
    if (status == KPCA_OK) {
        multiply_by_m(z, roots, eigenvalues, vectors);
        cblas_dscal((int)n, unit, eigenvalues, 1);
    }
    free(z);
    return status;
}
