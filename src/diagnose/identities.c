#include "diagnose/identities.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "diagnose/coefficients.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

typedef struct {
    const kpca_pipeline *pipeline;
    kpca_view g;
    const kpca_runtime *runtime;
    kpca_error *err;
} evidence;

/* Every identity has the form |g . q_i| = lambda_i |c_i|. `size` is the norm of the coefficients
 * that c was found from. */
static void compare_sides(const evidence *given, kpca_variant variant, const kpca_matrix *c,
                          double size, kpca_identity *identity)
{
    const kpca_variant_result *result = &given->pipeline->variants[variant];
    double gap = 0;
    for (size_t i = 0; i < result->spectrum.count; i++) {
        const double right = i < c->rows ? fabs(result->spectrum.eigenvalues[i] * c->data[i]) : NAN;
        identity->right_side[i] = right;
        gap = fmax(gap, fabs(fabs(result->signal[i]) - right));
    }
    const size_t n = given->g.rows;
    const double center = variant == KPCA_CENTERED ? kpca_mean(given->g.data, n) : 0;
    const double norm = sqrt((double)n) * kpca_rms(given->g.data, n, center);
    const double largest = given->pipeline->variants[KPCA_UNCENTERED].spectrum.eigenvalues[0];
    identity->residual = gap / norm;
    identity->rounding_scale = DBL_EPSILON * largest * size / norm;
}

/* c_i = coefficients . q_i */
static kpca_status compare_by_coefficients(const evidence *given, kpca_variant variant,
                                           const double *coefficients, kpca_identity *identity)
{
    const size_t n = given->g.rows;
    kpca_matrix c;
    const kpca_status status =
        kpca_spectrum_project(&given->pipeline->variants[variant].spectrum,
                              kpca_view_of_vector(coefficients, n), given->runtime, &c, given->err);
    if (status == KPCA_OK) {
        compare_sides(given, variant, &c, cblas_dnrm2((int)n, coefficients, 1), identity);
        kpca_matrix_free(&c);
    }
    return status;
}

/* c_i = (w . u_i) / sigma_i, which is q_i's weights on the basis times psi's values there. */
static kpca_status compare_by_weights(const evidence *given, kpca_variant variant, kpca_view psi,
                                      kpca_identity *identity)
{
    const kpca_spectrum *spectrum = &given->pipeline->variants[variant].spectrum;
    const kpca_basis *basis = &spectrum->basis;
    kpca_matrix values = {0};
    kpca_matrix weights;
    kpca_matrix c = {0};
    kpca_status status =
        kpca_spectrum_expand_each(spectrum, NULL, spectrum->rank, &weights, given->err);
    if (status == KPCA_OK) {
        status = kpca_matrix_gather(&values, psi, basis->index, basis->count, given->err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_product(&c, KPCA_AT_B, kpca_view_of(&weights), kpca_view_of(&values),
                                     given->err);
    }
    if (status == KPCA_OK) {
        compare_sides(given, variant, &c, cblas_dnrm2((int)c.rows, c.data, 1), identity);
    }
    kpca_matrix_free(&values);
    kpca_matrix_free(&weights);
    kpca_matrix_free(&c);
    return status;
}

/* Linear PCA: |g . v_i| = sigma_i |w . u_i| */
static kpca_status equation_8(const evidence *given, kpca_view psi, kpca_identities *identities)
{
    return compare_by_weights(given, KPCA_UNCENTERED, psi, &identities->variants[KPCA_UNCENTERED]);
}

/* Centered linear PCA: |g~ . v_i| = sigma_i |w . u_i| */
static kpca_status equation_12(const evidence *given, kpca_view psi, kpca_identities *identities)
{
    return compare_by_weights(given, KPCA_CENTERED, psi, &identities->variants[KPCA_CENTERED]);
}

/* Kernel PCA: |g . q_i| = lambda_i |alpha . q_i| */
static kpca_status equation_20(const evidence *given, const double *alpha,
                               kpca_identities *identities)
{
    return compare_by_coefficients(given, KPCA_UNCENTERED, alpha,
                                   &identities->variants[KPCA_UNCENTERED]);
}

/* Centered kernel PCA: |g~ . q_i| = lambda_i |gamma . q_i| */
static kpca_status equation_30(const evidence *given, const double *gamma,
                               kpca_identities *identities)
{
    return compare_by_coefficients(given, KPCA_CENTERED, gamma,
                                   &identities->variants[KPCA_CENTERED]);
}

static kpca_status check_kernel_pca(const evidence *given, kpca_identities *identities)
{
    const kpca_spectrum *uncentered = &given->pipeline->variants[KPCA_UNCENTERED].spectrum;
    kpca_matrix coefficients;
    kpca_status status =
        kpca_solve_coefficients(&coefficients, &identities->mean_distance, &uncentered->basis,
                                uncentered->x, given->g.data, given->runtime, given->err);
    if (status != KPCA_OK) {
        return status;
    }
    const double *alpha = kpca_column(&coefficients, KPCA_ALPHA);
    status = equation_20(given, alpha, identities);
    if (status == KPCA_OK) { /* With the wrong coefficients, the check must fail. */
        status = equation_30(given, alpha, identities);
        identities->negative_control = identities->variants[KPCA_CENTERED].residual;
    }
    if (status == KPCA_OK) {
        status = equation_30(given, kpca_column(&coefficients, KPCA_GAMMA), identities);
    }
    kpca_matrix_free(&coefficients);
    return status;
}

static kpca_status check_linear_pca(const evidence *given, kpca_view psi,
                                    kpca_identities *identities)
{
    const kpca_status status = equation_8(given, psi, identities);
    return status == KPCA_OK ? equation_12(given, psi, identities) : status;
}

kpca_status kpca_check_identities(kpca_identities *identities, const kpca_pipeline *pipeline,
                                  const double *g, const double *w, const kpca_runtime *runtime,
                                  kpca_error *err)
{
    *identities = (kpca_identities){.negative_control = NAN, .mean_distance = NAN};
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        const size_t count = pipeline->variants[v].spectrum.count;
        identities->variants[v].right_side = kpca_alloc(count, sizeof(double));
        if (!identities->variants[v].right_side) {
            return kpca_out_of_memory(err);
        }
    }
    const kpca_spectrum *spectrum = &pipeline->variants[KPCA_CENTERED].spectrum;
    const evidence given = {pipeline, kpca_view_of_vector(g, spectrum->x.rows), runtime, err};
    switch (spectrum->route) {
    case KPCA_ROUTE_SVD:
        return check_linear_pca(&given, kpca_view_of_vector(w, spectrum->x.cols), identities);
    case KPCA_ROUTE_LOW_RANK: /* Linear PCA of the factor's rows, where w = L^-1 g on the pivots. */
        return check_linear_pca(&given, given.g, identities);
    default:
        return check_kernel_pca(&given, identities);
    }
}

void kpca_identities_free(kpca_identities *identities)
{
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        free(identities->variants[v].right_side);
    }
    *identities = (kpca_identities){0};
}
