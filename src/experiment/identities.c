#include "experiment/identities.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "experiment/coefficients.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

/* |g|, or |g - mean g| if centered. */
static double signal_norm(const kpca_trial *trial, kpca_variant variant)
{
    const size_t n = trial->train.x.rows;
    const double center = variant == KPCA_CENTERED ? kpca_mean(trial->train.g, n) : 0;
    return sqrt((double)n) * kpca_rms(trial->train.g, n, center);
}

/* Sets right_i = lambda_i |products_i| for i < count, NaN after, and returns the residual. */
static double compare_sides(const kpca_trial *trial, kpca_variant variant, const double *products,
                            size_t count, double *right)
{
    const kpca_variant_result *result = &trial->pipeline.variants[variant];
    double gap = 0;
    for (size_t i = 0; i < result->spectrum.count; i++) {
        right[i] = i < count ? fabs(result->spectrum.eigenvalues[i] * products[i]) : NAN;
        gap = fmax(gap, fabs(fabs(result->signal[i]) - right[i]));
    }
    return gap / signal_norm(trial, variant);
}

static double largest_eigenvalue(const kpca_trial *trial)
{
    return trial->pipeline.variants[KPCA_UNCENTERED].spectrum.eigenvalues[0];
}

static kpca_status check_by_coefficients(kpca_trial *trial, kpca_variant variant,
                                         const kpca_matrix *coefficients,
                                         const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_spectrum *spectrum = &trial->pipeline.variants[variant].spectrum;
    kpca_theory *theory = &trial->theory[variant];
    kpca_matrix products;
    const kpca_status status =
        kpca_spectrum_project(spectrum, kpca_view_of(coefficients), runtime, &products, err);
    if (status != KPCA_OK) {
        return status;
    }
    if (variant == KPCA_CENTERED) {
        trial->lemmas.negative_control = compare_sides(
            trial, variant, kpca_column(&products, KPCA_ALPHA), products.rows, theory->right_side);
    }
    const size_t own = variant == KPCA_CENTERED ? KPCA_GAMMA : KPCA_ALPHA;
    theory->identity_residual = compare_sides(trial, variant, kpca_column(&products, own),
                                              products.rows, theory->right_side);

    const double size = cblas_dnrm2((int)coefficients->rows, kpca_column(coefficients, own), 1);
    theory->rounding_scale =
        DBL_EPSILON * largest_eigenvalue(trial) * size / signal_norm(trial, variant);
    kpca_matrix_free(&products);
    return KPCA_OK;
}

static kpca_status check_with_gram_matrix(kpca_trial *trial, const kpca_runtime *runtime,
                                          kpca_error *err)
{
    const kpca_spectrum *uncentered = &trial->pipeline.variants[KPCA_UNCENTERED].spectrum;
    kpca_matrix coefficients;
    kpca_status status =
        kpca_solve_coefficients(&coefficients, &trial->lemmas.mean_distance, &uncentered->basis,
                                uncentered->x, trial->train.g, runtime, err);
    for (kpca_variant v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        status = check_by_coefficients(trial, v, &coefficients, runtime, err);
    }
    kpca_matrix_free(&coefficients);
    return status;
}

/* Linear PCA, of the inputs or at low rank of F's rows, where w = L^-1 g_S. Either way the weights
 * of q_i on the basis, times psi's values there, give (w . u_i) / sigma_i. */
static kpca_status check_in_feature_space(kpca_trial *trial, kpca_variant variant, kpca_error *err)
{
    const kpca_spectrum *spectrum = &trial->pipeline.variants[variant].spectrum;
    const kpca_basis *basis = &spectrum->basis;
    const kpca_view psi = spectrum->route == KPCA_ROUTE_SVD
                              ? kpca_view_of_vector(kpca_linear_weights, 2)
                              : kpca_view_of_vector(trial->train.g, trial->train.x.rows);
    kpca_matrix values = {0};
    kpca_matrix weights;
    kpca_matrix products = {0};
    kpca_status status = kpca_spectrum_expand_each(spectrum, NULL, spectrum->rank, &weights, err);
    if (status == KPCA_OK) {
        status = kpca_matrix_gather(&values, psi, basis->index, basis->count, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_product(&products, KPCA_AT_B, kpca_view_of(&weights),
                                     kpca_view_of(&values), err);
    }
    if (status == KPCA_OK) {
        kpca_theory *theory = &trial->theory[variant];
        theory->identity_residual =
            compare_sides(trial, variant, products.data, products.rows, theory->right_side);

        /* (w . u_i) / sigma_i plays the part of the coefficients. */
        const double size = cblas_dnrm2((int)products.rows, products.data, 1);
        theory->rounding_scale =
            DBL_EPSILON * largest_eigenvalue(trial) * size / signal_norm(trial, variant);
    }
    kpca_matrix_free(&values);
    kpca_matrix_free(&weights);
    kpca_matrix_free(&products);
    return status;
}

kpca_status kpca_check_identities(kpca_trial *trial, const kpca_runtime *runtime, kpca_error *err)
{
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        const size_t count = trial->pipeline.variants[v].spectrum.count;
        trial->theory[v].right_side = kpca_alloc(count, sizeof(double));
        if (!trial->theory[v].right_side) {
            return kpca_out_of_memory(err);
        }
    }
    trial->lemmas.negative_control = NAN;
    trial->lemmas.mean_distance = NAN;
    const kpca_route route = trial->pipeline.variants[KPCA_CENTERED].spectrum.route;
    if (route == KPCA_ROUTE_DSYEVD || route == KPCA_ROUTE_TRIDIAGONAL) {
        return check_with_gram_matrix(trial, runtime, err);
    }
    kpca_status status = KPCA_OK;
    for (kpca_variant v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        status = check_in_feature_space(trial, v, err);
    }
    return status;
}
