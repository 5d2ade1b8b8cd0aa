#include "spectrum/pivots.h"

#include "base/memory.h"
#include "base/statistics.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

kpca_status kpca_pivots_new(kpca_pivots *pivots, const kpca_kernel *kernel, kpca_view x, size_t cap,
                            uint64_t seed, kpca_error *err)
{
    *pivots = (kpca_pivots){.kernel = kernel,
                            .x = x,
                            .diagonal = kpca_alloc(x.rows, sizeof *pivots->diagonal),
                            .residual = kpca_alloc(x.rows, sizeof *pivots->residual),
                            .cap = cap,
                            .rows = kpca_alloc(cap, sizeof *pivots->rows),
                            .random = kpca_random_start(seed, KPCA_STREAM_PIVOTS, 0)};
    if (!pivots->diagonal || !pivots->residual || !pivots->rows) {
        return kpca_out_of_memory(err);
    }
    kpca_kernel_diagonal(kernel, x, pivots->diagonal);
    memcpy(pivots->residual, pivots->diagonal, x.rows * sizeof *pivots->residual);
    pivots->trace = kpca_sum(pivots->diagonal, x.rows);
    if (!isfinite((double)x.rows * pivots->trace)) {
        return kpca_kernel_overflow(err);
    }
    return kpca_matrix_new(&pivots->factor, cap, cap, err);
}

void kpca_pivots_free(kpca_pivots *pivots)
{
    free(pivots->diagonal);
    free(pivots->residual);
    free(pivots->rows);
    kpca_matrix_free(&pivots->factor);
    kpca_matrix_free(&pivots->whole);
    *pivots = (kpca_pivots){0};
}

size_t kpca_pool_size(size_t pivots)
{
    return 6 * pivots + 2048;
}

bool kpca_pivots_need_sample(const kpca_pivots *pivots)
{
    return pivots->x.rows > kpca_pool_size(pivots->cap);
}

double kpca_pivots_missing(const kpca_pivots *pivots)
{
    double missing = 0;
    for (size_t i = 0; i < pivots->x.rows; i++) {
        missing += fabs(pivots->residual[i]);
    }
    return pivots->trace > 0 ? missing / pivots->trace : 0;
}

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
