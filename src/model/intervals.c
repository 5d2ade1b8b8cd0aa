/* Conformal intervals. The half-width is a row's noise scale times a quantile of the left-out
 * residuals over their scales. It grows for missing inputs, and for a row remote from the data. */
#include "base/statistics.h"
#include "model/noise_scale.h"

#include <cblas.h>
#include <math.h>

static const double sds_per_radius = 1.5; /* How fast a remote row's interval grows. */

/* The factor for missing inputs is a mean of ratios. It starts from some imagined rows with a ratio
 * of 1, and each real row's ratio is capped. */
static const double prior_incomplete_rows = 16;
static const double wildest_ratio = 8;

/* A residual's variance is base^2 + (factor * s)^2, where s is the sd from its missing inputs. */
typedef struct {
    double base, factor;
} missing_noise;

/* A residual's size over the mean size of a normal one with that variance. */
static double normal_ratio(missing_noise noise, double size, double s)
{
    return size * sqrt(M_PI / 2) / hypot(noise.base, noise.factor * s);
}

/* By bisection, the base at which the ratios have a mean of 1. */
static double fit_base(const double *sizes, const double *missing_sd, size_t m, double factor)
{
    double high = kpca_mean(sizes, m) * sqrt(M_PI / 2);
    double low = high / 10;
    for (int step = 0; step < 16; step++) {
        const missing_noise middle = {(low + high) / 2, factor};
        double sum = 0;
        for (size_t i = 0; i < m; i++) {
            sum += normal_ratio(middle, sizes[i], missing_sd[i]);
        }
        if (sum > (double)m) {
            low = middle.base;
        } else {
            high = middle.base;
        }
    }
    return high;
}

/* Scales each size to what it would be with no input missing, and returns the factor. That is the
 * mean ratio of the rows, each weighted by the share of its variance that is due to s. It exceeds 1
 * where the fit has followed the noise of such rows. */
static double discount_missing(double *sizes, const double *missing_sd, size_t m)
{
    if (!(kpca_sum(sizes, m) > 0 && kpca_sum(missing_sd, m) > 0)) {
        return 1;
    }
    missing_noise noise = {fit_base(sizes, missing_sd, m, 1), 1};
    double ratios = prior_incomplete_rows;
    double weights = prior_incomplete_rows;
    for (size_t i = 0; i < m; i++) {
        const double weight = pow(missing_sd[i] / hypot(noise.base, missing_sd[i]), 2);
        ratios += weight * fmin(normal_ratio(noise, sizes[i], missing_sd[i]), wildest_ratio);
        weights += weight;
    }
    noise.factor = fmax(1, ratios / weights);
    noise.base = fit_base(sizes, missing_sd, m, noise.factor);
    for (size_t i = 0; i < m; i++) {
        sizes[i] *= noise.base / hypot(noise.base, noise.factor * missing_sd[i]);
    }
    return noise.factor;
}

kpca_status kpca_calibrate_intervals(kpca_calibration *calibration, const kpca_residual_rows *rows,
                                     kpca_error *err)
{
    const kpca_view y = rows->y;
    const size_t m = y.rows;
    kpca_arena arena = {0};
    const kpca_grouping groups = kpca_group_rows(&arena, rows->units, m);
    const kpca_matrix stored =
        kpca_arena_matrix(&arena, KPCA_FACTOR_COLUMNS, KPCA_MOST_FACTORS * y.cols);
    kpca_status status = arena.failed ? kpca_out_of_memory(err)
                                      : kpca_matrix_new(&calibration->residuals, m, y.cols, err);
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&calibration->target_sd, y.cols, 1, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&calibration->missing_factors, y.cols, 1, err);
    }
    size_t total = 0;
    for (size_t t = 0; status == KPCA_OK && t < y.cols; t++) {
        const kpca_noise_rows noise = {rows->positions, &groups, t,
                                       kpca_view_column(rows->left_out, t)};
        double *sizes = kpca_column(&calibration->residuals, t);
        for (size_t i = 0; i < m; i++) {
            sizes[i] = fabs(kpca_view_at(y, i, t) - noise.predictions[i]);
        }
        calibration->missing_factors.data[t] =
            discount_missing(sizes, kpca_view_column(rows->missing_sd, t), m);
        kpca_noise_factors factors = {.entries = kpca_column(&stored, total)};
        status = kpca_fit_noise_scale(&factors, &noise, sizes, err);
        total += factors.count;
        /* Tuning the fit and the scale on these same residuals has made them too small. */
        cblas_dscal((int)m, 1 + 2 * (rows->tuned_share + factors.tuned_share), sizes, 1);
        (void)kpca_sort(sizes, m);
        calibration->target_sd.data[t] = kpca_sd(kpca_view_column(y, t), m);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_transpose(&calibration->factors,
                                       kpca_view_cols(kpca_view_of(&stored), 0, total), err);
    }
    kpca_arena_free(&arena);
    return status;
}

/* The ceil((m + 1) level)-th smallest residual bounds a new one with at least that probability. */
static size_t quantile_rank(const kpca_calibration *calibration, double level)
{
    return (size_t)fmax(1, ceil((double)(calibration->residuals.rows + 1) * level - 1e-9));
}

kpca_status kpca_check_level(const kpca_calibration *calibration, double level, kpca_error *err)
{
    const size_t m = calibration->residuals.rows;
    if (quantile_rank(calibration, level) > m) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "too few rows for an interval at level %g: it needs %.0f rows left out in "
                         "training, and this model has %zu; ask for a level of at most %g, or fit "
                         "on more rows",
                         level, ceil(level / (1 - level) - 1e-9), m,
                         floor(1e4 * (double)m / (double)(m + 1)) / 1e4);
    }
    return KPCA_OK;
}

kpca_interval kpca_interval_at(const kpca_calibration *calibration, const kpca_positions *positions,
                               kpca_prediction prediction, double level)
{
    const size_t i = prediction.row;
    const size_t target = prediction.target;
    const double middle = prediction.value;
    const double *levels = calibration->levels.data;
    const double quantile =
        kpca_column(&calibration->residuals, target)[quantile_rank(calibration, level) - 1];
    const double usual = hypot(
        quantile * kpca_noise_scale(kpca_view_of(&calibration->factors), positions, prediction),
        calibration->missing_factors.data[target] * prediction.missing_half_width);
    const double excess = positions->gaps[i] - levels[KPCA_EDGE];
    if (!(excess > 0 && levels[KPCA_RADIUS] > 0)) {
        return (kpca_interval){middle - usual, middle + usual};
    }
    /* Few training rows were this far from the others. The target may have moved in any way,
     * and the trend that the fit carries out there may be false. So the interval grows, and also
     * reaches back toward the target of the nearest row. */
    const double radii = excess / levels[KPCA_RADIUS];
    const double half = usual + sds_per_radius * radii * calibration->target_sd.data[target];
    const double nearest = kpca_column(&calibration->targets, target)[positions->nearest[i]];
    const double back = fmin(1, 2 * excess / levels[KPCA_EDGE]) * (nearest - middle);
    return (kpca_interval){middle - half + fmin(back, 0), middle + half + fmax(back, 0)};
}
