/* The likelihood's derivatives. By the log of input c's factor, dC_ij = -slope_ij (z_ic - z_jc)^2.
 * Expanding that square turns each sum over the pairs into a matrix product. */
#include "select/likelihood.h"

#include "base/random.h"
#include "select/cholesky.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

/* out = S b, for a symmetric S of which the lower triangle is given. */
static void multiply_symmetric(const double *lower, size_t n, const double *b, size_t cols,
                               double *out)
{
    cblas_dsymm(CblasColMajor, CblasLeft, CblasLower, (int)n, (int)cols, 1, lower, (int)n, b,
                (int)n, 0, out, (int)n);
}

/* One mixture of the whitened targets, at unit length, stands for them all in the curvature. */
static void mix_targets(const kpca_likelihood *likelihood, double *mixture)
{
    const kpca_view y = likelihood->block.y;
    const int n = (int)y.rows;
    kpca_random random = kpca_random_start(0, KPCA_STREAM_BLOCKS, 0);
    kpca_set_constant(mixture, y.rows, 0);
    for (size_t c = 1; c <= y.cols; c++) {
        cblas_daxpy(n, kpca_random_normal(&random), likelihood->whitened + c * y.rows, 1, mixture,
                    1);
    }
    const double length = cblas_dnrm2(n, mixture, 1);
    cblas_dscal(n, length > 0 ? 1 / length : 0, mixture, 1);
}

/* dC alpha for each factor of one term. */
static void differentiate_term(const kpca_likelihood *likelihood, size_t term, const double *alpha,
                               double *out, size_t ld)
{
    const size_t n = likelihood->block.x.rows;
    const size_t p = likelihood->form.inputs;
    const double *z = likelihood->scaled + term * p * n;
    double *moments = likelihood->scratch + n; /* alpha, alpha z and alpha z^2 */
    double *sums = moments + (2 * p + 1) * n;
    for (size_t c = 0; c < p; c++) {
        for (size_t i = 0; i < n; i++) {
            moments[i + (1 + c) * n] = alpha[i] * z[i + c * n];
            moments[i + (1 + p + c) * n] = alpha[i] * z[i + c * n] * z[i + c * n];
        }
    }
    multiply_symmetric(likelihood->slopes[term], n, moments, 2 * p + 1, sums);
    for (size_t c = 0; c < p; c++) {
        for (size_t i = 0; i < n; i++) {
            const double own = z[i + c * n];
            out[i + c * ld] =
                own * (2 * sums[i + (1 + c) * n] - own * sums[i]) - sums[i + (1 + p + c) * n];
        }
    }
}

/* dC alpha for a, rho and g. */
static void differentiate_heights(const kpca_likelihood *likelihood, const double *alpha, double *b,
                                  size_t ld)
{
    const kpca_likelihood_form form = likelihood->form;
    const size_t n = likelihood->block.x.rows;
    const size_t at = kpca_rho_index(form);
    if (kpca_term_count(form) == 2) {
        cblas_dsymv(CblasColMajor, CblasLower, (int)n, 1, likelihood->values[1], (int)n, alpha, 1,
                    0, b + kpca_factor_count(form) * ld, 1);
    }
    memcpy(b + at * ld, alpha, n * sizeof *b);
    cblas_dscal((int)n, exp(likelihood->logs[at]), b + at * ld, 1);
    const size_t *groups = likelihood->block.groups;
    for (size_t j = 0; form.grouped && j < n; j++) {
        double sum = 0;
        for (size_t i = 0; i < n; i++) {
            sum += groups[i] == groups[j] ? alpha[i] : 0;
        }
        b[j + (at + 1) * ld] = exp(likelihood->logs[at + 1]) * sum;
    }
}

/* A column of B is L^-1 dC alpha / (s sqrt 2), less its parts along the mean and the scale. */
void kpca_likelihood_curvature(kpca_likelihood *likelihood, double *b, size_t ld)
{
    const kpca_likelihood_form form = likelihood->form;
    const size_t rows = likelihood->block.x.rows;
    const int n = (int)rows;
    double *mixture = likelihood->scratch;
    double *alpha = mixture + n;
    mix_targets(likelihood, mixture);
    cblas_dcopy(n, mixture, 1, alpha, 1);
    cblas_dscal(n, sqrt(likelihood->weight * (n - 1) / 2), alpha, 1);
    kpca_solve_lower(likelihood->factor, rows, CblasTrans, alpha, 1, rows);
    for (size_t term = 0; term < kpca_term_count(form); term++) {
        differentiate_term(likelihood, term, alpha, b + term * form.inputs * ld, ld);
    }
    differentiate_heights(likelihood, alpha, b, ld);
    kpca_solve_lower(likelihood->factor, rows, CblasNoTrans, b, kpca_parameter_count(form), ld);
    const double *ones = likelihood->whitened;
    for (size_t k = 0; k < kpca_parameter_count(form); k++) {
        double *column = b + k * ld;
        cblas_daxpy(n, -cblas_ddot(n, ones, 1, column, 1), ones, 1, column, 1);
        cblas_daxpy(n, -cblas_ddot(n, mixture, 1, column, 1), mixture, 1, column, 1);
    }
}

/* Replaces the factor by W, the sum over the targets of P - alpha alpha^T / s^2. */
static void form_weights(const kpca_likelihood *likelihood)
{
    const size_t n = likelihood->block.x.rows;
    const size_t columns = 1 + likelihood->block.y.cols;
    cblas_dscal((int)n, sqrt(likelihood->weight), likelihood->whitened, 1);
    kpca_solve_lower(likelihood->factor, n, CblasTrans, likelihood->whitened, columns, n);
    kpca_invert_from_factor(likelihood->factor, n);
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, (int)n, (int)columns, -1,
                likelihood->whitened, (int)n, likelihood->weight, likelihood->factor, (int)n);
}

/* With G = W o slopes, the derivative for an input z is z^T G z - (z o z)^T G 1. */
static void sum_term(const kpca_likelihood *likelihood, size_t term, double *gradient)
{
    const size_t n = likelihood->block.x.rows;
    const size_t p = likelihood->form.inputs;
    double *totals = likelihood->scratch;
    kpca_set_constant(totals, n, 0);
    for (size_t j = 0; j < n; j++) {
        const double *w = likelihood->factor + j * n;
        double *g = likelihood->slopes[term] + j * n;
        double total = 0;
        g[j] = 0;
#pragma omp simd reduction(+ : total)
        for (size_t i = j + 1; i < n; i++) {
            g[i] *= w[i];
            totals[i] += g[i];
            total += g[i];
        }
        totals[j] += total;
    }
    const double *z = likelihood->scaled + term * p * n;
    double *products = totals + n; /* Of G's lower triangle, which is half of z^T G z. */
    memcpy(products, z, n * p * sizeof *z);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (int)n, (int)p, 2,
                likelihood->slopes[term], (int)n, products, (int)n);
    for (size_t c = 0; c < p; c++) {
        gradient[c] = 0;
        for (size_t i = 0; i < n; i++) {
            gradient[c] += z[i + c * n] * (products[i + c * n] - z[i + c * n] * totals[i]);
        }
    }
}

void kpca_likelihood_gradient(kpca_likelihood *likelihood, double *gradient)
{
    const kpca_likelihood_form form = likelihood->form;
    const size_t n = likelihood->block.x.rows;
    const size_t *groups = likelihood->block.groups;
    form_weights(likelihood);
    for (size_t term = 0; term < kpca_term_count(form); term++) {
        sum_term(likelihood, term, gradient + term * form.inputs);
    }
    double half_trace = 0;
    double within_groups = 0;
    double rough = 0;
    for (size_t j = 0; j < n; j++) {
        const double *w = likelihood->factor + j * n;
        half_trace += w[j] / 2;
        for (size_t i = j + 1; form.grouped && i < n; i++) {
            within_groups += groups[i] == groups[j] ? w[i] : 0;
        }
        if (kpca_term_count(form) == 2) {
            const double *values = likelihood->values[1] + j * n;
            rough += cblas_ddot((int)(n - j), w + j, 1, values + j, 1) - w[j] * values[j] / 2;
        }
    }
    const size_t at = kpca_rho_index(form);
    if (kpca_term_count(form) == 2) {
        gradient[kpca_factor_count(form)] = rough;
    }
    gradient[at] = exp(likelihood->logs[at]) * half_trace;
    if (form.grouped) {
        gradient[at + 1] = exp(likelihood->logs[at + 1]) * (half_trace + within_groups);
    }
}
