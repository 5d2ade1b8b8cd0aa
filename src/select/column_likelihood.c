#include "analysis/likelihood.h"

#include "base/lapack_status.h"
#include "kernel/vector.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

kpca_status kpca_likelihood_new(kpca_likelihood *likelihood, kpca_sample sample,
                                kpca_kernel_type type, kpca_error *err)
{
    const size_t n = sample.x.rows;
    *likelihood = (kpca_likelihood){.kernel = {.type = type, .sigma = 1}, .x = sample.x};
    kpca_status status = kpca_matrix_copy(&likelihood->y, kpca_view_of_vector(sample.y, n), err);
    if (status == KPCA_OK) {
        kpca_matrix_center_columns(&likelihood->y, NULL);
        status = kpca_matrix_new(&likelihood->alpha, n, 1, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&likelihood->column, n, 1, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&likelihood->scaled, n, sample.x.cols, err);
    }
    return status == KPCA_OK ? kpca_matrix_new(&likelihood->a, n, n, err) : status;
}

void kpca_likelihood_free(kpca_likelihood *likelihood)
{
    kpca_matrix_free(&likelihood->y);
    kpca_matrix_free(&likelihood->alpha);
    kpca_matrix_free(&likelihood->scaled);
    kpca_matrix_free(&likelihood->a);
    kpca_matrix_free(&likelihood->column);
}

static void form_covariance(kpca_likelihood *likelihood, const double *logs)
{
    const kpca_view x = likelihood->x;
    kpca_view_copy_to(x, likelihood->scaled.data, x.rows);
    for (size_t c = 0; c < x.cols; c++) {
        cblas_dscal((int)x.rows, exp(-logs[c]), kpca_column(&likelihood->scaled, c), 1);
    }
    const kpca_view scaled = kpca_view_of(&likelihood->scaled);
    kpca_kernel_block(&likelihood->kernel, scaled, scaled, likelihood->a.data, x.rows);
    for (size_t j = 0; j < x.rows; j++) {
        kpca_column(&likelihood->a, j)[j] += exp(logs[x.cols]);
    }
}

/* d cost = sum_ij (A^-1 - alpha alpha^T / v)_ij dA_ij / 2n. For ln width c, dA_ij is the kernel's
 * slope times the squared scaled difference in column c; for ln noise, dA = noise I. */
static void sum_gradient(const kpca_likelihood *likelihood, double variance, double noise,
                         double *gradient)
{
    const kpca_view x = kpca_view_of(&likelihood->scaled);
    const double *alpha = likelihood->alpha.data;
    const kpca_vector_path *path = kpca_vector_path_in_use();
    double *weight = likelihood->column.data;
    memset(gradient, 0, (x.cols + 1) * sizeof *gradient);
    for (size_t j = 0; j < x.rows; j++) {
        const double *inverse = kpca_column(&likelihood->a, j);
        gradient[x.cols] += noise * (inverse[j] - alpha[j] * alpha[j] / variance) / 2;

        path->squared_distances(kpca_view_rows(x, j, x.rows - j), x.data + j, x.ld, weight + j);
        for (size_t i = j + 1; i < x.rows; i++) {
            const double value = kpca_column(&likelihood->a, i)[j];
            weight[i] = (inverse[i] - alpha[i] * alpha[j] / variance) *
                        kpca_kernel_slope(likelihood->kernel.type, weight[i], value);
        }
        for (size_t c = 0; c < x.cols; c++) {
            const double *column = kpca_view_column(x, c);
            double sum = 0;
#pragma omp simd reduction(+ : sum)
            for (size_t i = j + 1; i < x.rows; i++) {
                sum += weight[i] * (column[i] - column[j]) * (column[i] - column[j]);
            }
            gradient[c] += sum;
        }
    }
    cblas_dscal((int)x.cols + 1, 1 / (double)x.rows, gradient, 1);
}

double kpca_likelihood_cost(kpca_likelihood *likelihood, const double *logs, double *gradient)
{
    const int n = (int)likelihood->x.rows;
    double *a = likelihood->a.data;
    double *alpha = likelihood->alpha.data;
    form_covariance(likelihood, logs);
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', n, a, n) != 0) {
        return INFINITY;
    }
    double half_log_determinant = 0;
    for (size_t j = 0; j < likelihood->x.rows; j++) {
        half_log_determinant += log(kpca_column(&likelihood->a, j)[j]);
    }
    cblas_dcopy(n, likelihood->y.data, 1, alpha, 1);
    (void)LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', n, 1, a, n, alpha, n);
    const double variance = cblas_ddot(n, likelihood->y.data, 1, alpha, 1) / n;
    if (!(variance > 0)) {
        return INFINITY;
    }
    if (gradient) {
        (void)LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', n, a, n);
        sum_gradient(likelihood, variance, exp(logs[likelihood->x.cols]), gradient);
    }
    return half_log_determinant / n + log(variance) / 2;
}
