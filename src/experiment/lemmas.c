#include "experiment/lemmas.h"

#include "base/memory.h"
#include "base/statistics.h"

#include <math.h>

/* lambda_i^u >= lambda_i >= lambda_{i+1}^u */
static double interlacing_violation(const kpca_spectrum *uncentered, const kpca_spectrum *centered)
{
    const double *outer = uncentered->eigenvalues;
    const double *inner = centered->eigenvalues;
    double worst = 0;
    for (size_t i = 0; i < centered->count; i++) {
        const double next = i + 1 < uncentered->count ? outer[i + 1] : 0;
        worst = fmax(worst, fmax(inner[i] - outer[i], next - inner[i]));
    }
    return worst / outer[0];
}

static kpca_status median_log_ratio(const kpca_spectrum *uncentered, const kpca_spectrum *centered,
                                    double *median, kpca_error *err)
{
    const size_t count = kpca_min(uncentered->rank, centered->rank);
    double *sizes = kpca_alloc(count, sizeof *sizes);
    if (!sizes) {
        return kpca_out_of_memory(err);
    }
    for (size_t i = 0; i < count; i++) {
        sizes[i] = fabs(log(centered->eigenvalues[i] / uncentered->eigenvalues[i]));
    }
    *median = kpca_quantile(sizes, kpca_sort(sizes, count), 0.5);
    free(sizes);
    return KPCA_OK;
}

/* The distance from the mean feature to the centered span is that from 0 to the features' affine
 * hull. It is 0 unless 1 lies in K_u's range, and then 1 / distance^2 = sum_i (q_i . 1)^2 /
 * lambda_i. */
static double distance_by_spectrum(const kpca_variant_result *uncentered)
{
    const kpca_spectrum *spectrum = &uncentered->spectrum;
    double in_range = 0;
    double inverse_square = 0;
    for (size_t i = 0; i < spectrum->rank; i++) {
        const double square = uncentered->ones[i] * uncentered->ones[i];
        in_range += square / (double)spectrum->x.rows;
        inverse_square += square / spectrum->eigenvalues[i];
    }
    const bool outside = spectrum->route == KPCA_ROUTE_SVD && in_range < 1 - 1e-12;
    return outside ? 0 : 1 / sqrt(inverse_square);
}

/* With the linear kernel: |mean x - its projection on the centered principal axes|. */
static kpca_status distance_by_projection(const kpca_spectrum *centered, double *distance,
                                          kpca_error *err)
{
    kpca_matrix axes; /* u_i / sigma_i */
    const kpca_status status =
        kpca_spectrum_expand_each(centered, NULL, centered->rank, &axes, err);
    double rest[2] = {centered->center[0], centered->center[1]};
    for (size_t i = 0; i < axes.cols; i++) {
        const double *axis = kpca_column(&axes, i);
        const double along = centered->eigenvalues[i] * (axis[0] * rest[0] + axis[1] * rest[1]);
        rest[0] -= along * axis[0];
        rest[1] -= along * axis[1];
    }
    *distance = hypot(rest[0], rest[1]);
    kpca_matrix_free(&axes);
    return status;
}

kpca_status kpca_check_lemmas(kpca_trial *trial, kpca_error *err)
{
    const kpca_variant_result *uncentered = &trial->pipeline.variants[KPCA_UNCENTERED];
    const kpca_spectrum *centered = &trial->pipeline.variants[KPCA_CENTERED].spectrum;
    kpca_lemmas *lemmas = &trial->lemmas;
    lemmas->interlacing_violation = interlacing_violation(&uncentered->spectrum, centered);
    lemmas->mean_distance = trial->identities.mean_distance;
    lemmas->mean_distance_spectral = distance_by_spectrum(uncentered);
    kpca_status status =
        median_log_ratio(&uncentered->spectrum, centered, &lemmas->median_log_ratio, err);
    if (status == KPCA_OK && centered->route == KPCA_ROUTE_SVD) {
        status = distance_by_projection(centered, &lemmas->mean_distance, err);
    }
    return status;
}
