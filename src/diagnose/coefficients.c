#include "diagnose/coefficients.h"

#include "base/lapack_status.h"
#include "base/memory.h"
#include "base/statistics.h"

#include <float.h>
#include <math.h>

/* Solves K_u [alpha, b] = [g, 1] on the pivots, with zeros off them. Overwrites K_u. */
static kpca_status solve_on_pivots(kpca_matrix *solution, kpca_matrix *gram, const double *g,
                                   kpca_error *err)
{
    const int n = (int)gram->rows;
    lapack_int *pivots = kpca_alloc(gram->rows, sizeof *pivots);
    kpca_matrix permuted = {0};
    kpca_status status =
        pivots ? kpca_matrix_new(&permuted, gram->rows, 2, err) : kpca_out_of_memory(err);
    lapack_int rank = 0;
    if (status == KPCA_OK) {
        const lapack_int info =
            LAPACKE_dpstrf(LAPACK_COL_MAJOR, 'L', n, gram->data, n, pivots, &rank, n * DBL_EPSILON);
        status = kpca_lapack_status(info == 1 ? 0 : info, "dpstrf", err); /* 1: rank below n */
    }
    if (status == KPCA_OK) {
        for (int k = 0; k < rank; k++) {
            kpca_column(&permuted, 0)[k] = g[pivots[k] - 1];
            kpca_column(&permuted, 1)[k] = 1;
        }
        const lapack_int info =
            LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', rank, 2, gram->data, n, permuted.data, n);
        status = kpca_lapack_status(info, "dpotrs", err);
    }
    for (int k = 0; status == KPCA_OK && k < rank; k++) {
        kpca_column(solution, 0)[pivots[k] - 1] = kpca_column(&permuted, 0)[k];
        kpca_column(solution, 1)[pivots[k] - 1] = kpca_column(&permuted, 1)[k];
    }
    kpca_matrix_free(&permuted);
    free(pivots);
    return status;
}

kpca_status kpca_solve_coefficients(kpca_matrix *coefficients, double *distance,
                                    const kpca_basis *basis, kpca_view x, const double *g,
                                    const kpca_runtime *runtime, kpca_error *err)
{
    const size_t n = x.rows;
    kpca_matrix gram = {0};
    kpca_status status = kpca_matrix_new(coefficients, n, 2, err);
    if (status == KPCA_OK) {
        status = kpca_basis_matrix(basis, x, runtime, &gram, err);
    }
    if (status == KPCA_OK) {
        status = solve_on_pivots(coefficients, &gram, g, err);
    }
    kpca_matrix_free(&gram);
    if (status != KPCA_OK) {
        kpca_matrix_free(coefficients);
        return status;
    }
    /* gamma = alpha - eta b / (1 . b) with eta = 1 . alpha, and distance^2 = 1 / (1 . b). */
    const double *alpha = kpca_column(coefficients, KPCA_ALPHA);
    double *b = kpca_column(coefficients, KPCA_GAMMA);
    const double eta = kpca_sum(alpha, n);
    const double b_sum = kpca_sum(b, n);
    for (size_t j = 0; j < n; j++) {
        b[j] = alpha[j] - eta * b[j] / b_sum;
    }
    *distance = 1 / sqrt(b_sum);
    return KPCA_OK;
}
