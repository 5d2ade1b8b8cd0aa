/* Conformal intervals. The size of the left-out residuals is modelled as a product of a few smooth
 * factors, each in one feature of the row. The half-width is that noise scale times a quantile of
 * the residuals over their scales, and grows further for a row that is remote from the data. */
#include "base/statistics.h"
#include "model/calibration.h"

#include <math.h>

enum {
    GAP_FEATURE,
    PREDICTION_FEATURE,
    FIRST_INPUT_FEATURE
};

enum {
    MOST_FACTORS = 12,  /* For each target. */
    MOST_FEATURES = 40, /* Of a wide table, those that go best with the residuals' size. */
    ROWS_PER_FACTOR = 40
};

static const double prior_rows = 4;       /* A knot's value starts from this many rows at 1. */
static const double largest_ratio = 8;    /* One wild residual must not make a factor. */
static const double dispersion = 0.7;     /* The variance of |e| / E|e|: 0.57 if e is normal. */
static const double sds_per_radius = 1.5; /* How fast a remote row's interval grows. */
static const double smallest_scale = 0.1; /* Of the mean scale. */

typedef struct {
    size_t feature;
    double knots[KPCA_KNOTS], values[KPCA_KNOTS];
} factor;

/* A value lies this share of the way from knot `index` to the next. */
typedef struct {
    size_t index;
    double share;
} place;

static place locate(const double knots[KPCA_KNOTS], double value)
{
    size_t k = 0;
    while (k + 2 < KPCA_KNOTS && value > knots[k + 1]) {
        k++;
    }
    const double span = knots[k + 1] - knots[k];
    const double share = span > 0 ? (value - knots[k]) / span : value > knots[k];
    return (place){k, fmin(1, fmax(0, share))};
}

static double evaluate(const factor *f, double value)
{
    const place at = locate(f->knots, value);
    return (1 - at.share) * f->values[at.index] + at.share * f->values[at.index + 1];
}

typedef struct {
    size_t rows;
    const kpca_positions *positions;
    const double *predictions;
    double *sizes;  /* |residual| */
    double *scales; /* The product of the factors so far. */
    double *ratios; /* sizes / scales, over their mean */
    double *scratch;
} scale_fit;

static const double *feature_column(const scale_fit *fit, size_t feature)
{
    if (feature >= FIRST_INPUT_FEATURE) {
        return kpca_view_column(fit->positions->x, feature - FIRST_INPUT_FEATURE);
    }
    return feature == GAP_FEATURE ? fit->positions->gaps : fit->predictions;
}

static void update_ratios(const scale_fit *fit)
{
    for (size_t i = 0; i < fit->rows; i++) {
        fit->ratios[i] = fit->sizes[i] / fit->scales[i];
    }
    const double mean = kpca_mean(fit->ratios, fit->rows);
    for (size_t i = 0; i < fit->rows; i++) {
        fit->ratios[i] = mean > 0 ? fmin(fit->ratios[i] / mean, largest_ratio) : 1;
    }
}

/* Knots at the 5%, 27.5%, ..., 95% quantiles. */
static factor place_knots(const scale_fit *fit, size_t feature)
{
    factor f = {.feature = feature};
    kpca_view_copy_to(kpca_view_of_vector(feature_column(fit, feature), fit->rows), fit->scratch,
                      fit->rows);
    for (size_t k = 0; k < KPCA_KNOTS; k++) {
        const double level = 0.05 + 0.9 * (double)k / (KPCA_KNOTS - 1);
        f.knots[k] = kpca_select(fit->scratch, fit->rows, (size_t)(level * (double)fit->rows));
    }
    return f;
}

/* Sets each knot's value to the mean ratio around it. Returns the gain in log-likelihood, with the
 * ratios taken as gamma distributed about the factor. */
static double fit_factor(const scale_fit *fit, factor *f)
{
    const double *feature = feature_column(fit, f->feature);
    const double mean = kpca_mean(fit->ratios, fit->rows);
    double weights[KPCA_KNOTS];
    kpca_set_constant(weights, KPCA_KNOTS, prior_rows);
    kpca_set_constant(f->values, KPCA_KNOTS, prior_rows);
    for (size_t i = 0; i < fit->rows; i++) {
        const place at = locate(f->knots, feature[i]);
        weights[at.index] += 1 - at.share;
        weights[at.index + 1] += at.share;
        f->values[at.index] += (1 - at.share) * fit->ratios[i] / mean;
        f->values[at.index + 1] += at.share * fit->ratios[i] / mean;
    }
    for (size_t k = 0; k < KPCA_KNOTS; k++) {
        f->values[k] /= weights[k];
    }
    double gain = 0;
    for (size_t i = 0; i < fit->rows; i++) {
        const double value = evaluate(f, feature[i]);
        gain += fit->ratios[i] / mean * (1 - 1 / value) - log(value);
    }
    return gain / dispersion;
}

/* Lists the features to try, with their knots, and returns how many. */
static size_t list_candidates(const scale_fit *fit, factor candidates[MOST_FEATURES])
{
    const size_t features = FIRST_INPUT_FEATURE + fit->positions->x.cols;
    const size_t count = kpca_min(features, MOST_FEATURES);
    double merits[MOST_FEATURES];
    kpca_set_constant(merits, count, -1);
    for (size_t feature = 0; feature < features; feature++) {
        const double merit =
            feature < FIRST_INPUT_FEATURE || features == count
                ? INFINITY
                : fabs(kpca_correlation(feature_column(fit, feature), fit->ratios, fit->rows));
        const size_t weakest = kpca_least(merits, count);
        if (merit > merits[weakest]) {
            merits[weakest] = merit;
            candidates[weakest].feature = feature;
        }
    }
    for (size_t k = 0; k < count; k++) {
        candidates[k] = place_knots(fit, candidates[k].feature);
    }
    return count;
}

/* Adds the best factor for as long as it gains more than the best of them would by chance. */
static size_t fit_factors(const scale_fit *fit, factor chosen[MOST_FACTORS])
{
    factor candidates[MOST_FEATURES] = {0};
    kpca_set_constant(fit->scales, fit->rows, 1);
    update_ratios(fit);
    const size_t count = list_candidates(fit, candidates);
    const double by_chance = KPCA_KNOTS / 2.0 + log((double)(fit->positions->x.cols + 2));
    size_t found = 0;
    for (; found < kpca_min(MOST_FACTORS, fit->rows / ROWS_PER_FACTOR); found++) {
        double best_gain = by_chance;
        for (size_t k = 0; k < count; k++) {
            const double gain = fit_factor(fit, &candidates[k]);
            if (gain > best_gain) {
                best_gain = gain;
                chosen[found] = candidates[k];
            }
        }
        if (best_gain == by_chance) {
            break;
        }
        const double *feature = feature_column(fit, chosen[found].feature);
        for (size_t i = 0; i < fit->rows; i++) {
            fit->scales[i] *= evaluate(&chosen[found], feature[i]);
        }
        update_ratios(fit);
    }
    return found;
}

/* A factor's entries are a column here, and a row of the calibration's. */
static void store_factor(double *entries, size_t target, const factor *f)
{
    entries[KPCA_FACTOR_TARGET] = (double)target;
    entries[KPCA_FACTOR_FEATURE] = (double)f->feature;
    for (size_t k = 0; k < KPCA_KNOTS; k++) {
        entries[KPCA_FACTOR_KNOTS + k] = f->knots[k];
        entries[KPCA_FACTOR_VALUES + k] = f->values[k];
    }
}

static factor load_factor(kpca_view factors, size_t row)
{
    factor f = {.feature = (size_t)kpca_view_at(factors, row, KPCA_FACTOR_FEATURE)};
    for (size_t k = 0; k < KPCA_KNOTS; k++) {
        f.knots[k] = kpca_view_at(factors, row, KPCA_FACTOR_KNOTS + k);
        f.values[k] = kpca_view_at(factors, row, KPCA_FACTOR_VALUES + k);
    }
    return f;
}

static const double prior_incomplete_rows = 16; /* The factor starts from this many rows at 1. */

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
static double fit_base(const double *sizes, const double *missing_sd, size_t m, double multiple)
{
    double high = kpca_mean(sizes, m) * sqrt(M_PI / 2);
    double low = smallest_scale * high;
    for (int step = 0; step < 16; step++) {
        const missing_noise middle = {(low + high) / 2, multiple};
        double sum = 0;
        for (size_t i = 0; i < m; i++) {
            sum += normal_ratio(middle, sizes[i], missing_sd[i]);
        }
        *(sum > (double)m ? &low : &high) = middle.base;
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
        ratios += weight * fmin(normal_ratio(noise, sizes[i], missing_sd[i]), largest_ratio);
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
    const kpca_matrix work = kpca_arena_matrix(&arena, m, 3);
    const kpca_matrix stored =
        kpca_arena_matrix(&arena, KPCA_FACTOR_COLUMNS, MOST_FACTORS * y.cols);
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
        const scale_fit fit = {.rows = m,
                               .positions = rows->positions,
                               .predictions = kpca_view_column(rows->left_out, t),
                               .sizes = kpca_column(&calibration->residuals, t),
                               .scales = kpca_column(&work, 0),
                               .ratios = kpca_column(&work, 1),
                               .scratch = kpca_column(&work, 2)};
        for (size_t i = 0; i < m; i++) {
            fit.sizes[i] = fabs(kpca_view_at(y, i, t) - fit.predictions[i]);
        }
        calibration->missing_factors.data[t] =
            discount_missing(fit.sizes, kpca_view_column(rows->missing_sd, t), m);
        factor chosen[MOST_FACTORS];
        const size_t found = fit_factors(&fit, chosen);
        for (size_t k = 0; k < found; k++) {
            store_factor(kpca_column(&stored, total++), t, &chosen[k]);
        }
        /* Tuning the fit and its factors on these same residuals has made them too small. */
        const double allowance =
            1 + 2 * rows->tuned_share + (double)(found * KPCA_KNOTS) / (double)m;
        for (size_t i = 0; i < m; i++) {
            fit.sizes[i] *= allowance / fmax(fit.scales[i], smallest_scale);
        }
        (void)kpca_sort(fit.sizes, m);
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

static double noise_scale(const kpca_calibration *calibration, const kpca_positions *positions,
                          kpca_prediction prediction)
{
    const size_t i = prediction.row;
    const kpca_view factors = kpca_view_of(&calibration->factors);
    double scale = 1;
    for (size_t k = 0; k < factors.rows; k++) {
        if (kpca_view_at(factors, k, KPCA_FACTOR_TARGET) == (double)prediction.target) {
            const factor f = load_factor(factors, k);
            const double own = f.feature == GAP_FEATURE ? positions->gaps[i] : prediction.value;
            scale *=
                evaluate(&f, f.feature < FIRST_INPUT_FEATURE
                                 ? own
                                 : kpca_view_at(positions->x, i, f.feature - FIRST_INPUT_FEATURE));
        }
    }
    return fmax(scale, smallest_scale);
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
    const double usual =
        hypot(quantile * noise_scale(calibration, positions, prediction),
              calibration->missing_factors.data[target] * prediction.missing_half_width);
    const double excess = positions->gaps[i] - levels[KPCA_EDGE];
    if (!(excess > 0 && levels[KPCA_RADIUS] > 0)) {
        return (kpca_interval){middle - usual, middle + usual};
    }
    /* Few residuals speak for a row this far from the data. The target may have moved in any way,
     * and the trend that the fit carries out there may be false. So the interval grows, and also
     * reaches back toward the target of the nearest row. */
    const double radii = excess / levels[KPCA_RADIUS];
    const double half = usual + sds_per_radius * radii * calibration->target_sd.data[target];
    const double nearest = kpca_column(&calibration->targets, target)[positions->nearest[i]];
    const double back = fmin(1, 2 * excess / levels[KPCA_EDGE]) * (nearest - middle);
    return (kpca_interval){middle - half + fmin(back, 0), middle + half + fmax(back, 0)};
}
