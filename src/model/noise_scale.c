#include "model/noise_scale.h"

#include "base/statistics.h"

#include <math.h>

enum {
    GAP_FEATURE,
    PREDICTION_FEATURE,
    FIRST_INPUT_FEATURE
};

enum {
    MOST_FEATURES = 40, /* Of a wide table, those that go best with the residuals' size. */
    ROWS_PER_FACTOR = 40,
    STEP_PLACES = 17 /* From 10% of the rows to 90%. */
};

static const double prior_rows = 4;       /* A knot's value starts from this many rows at 1. */
static const double largest_ratio = 8;    /* One wild residual must not make a factor. */
static const double dispersion = 0.7;     /* The variance of |e| / E|e|: 0.57 if e is normal. */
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
    double independent_rows; /* Fewer, if the rows of a group err alike. */
    const kpca_positions *positions;
    const double *predictions;
    const double *sizes; /* |residual| */
    double *scales;      /* The product of the factors so far. */
    double *ratios;      /* sizes / scales, over their mean */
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
    return gain / dispersion * fit->independent_rows / (double)fit->rows;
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

/* Evenly spaced knots blur a sudden change of the noise. This tries two knots close together at
 * each twentieth of the rows, and keeps them if they gain more than the best place would by chance.
 */
static void sharpen(const scale_fit *fit, factor *f, double gain)
{
    double *sorted = fit->scratch;
    kpca_view_copy_to(kpca_view_of_vector(feature_column(fit, f->feature), fit->rows), sorted,
                      fit->rows);
    (void)kpca_sort(sorted, fit->rows);
    double best_gain = gain + log(STEP_PLACES);
    for (size_t step = 0; step < STEP_PLACES; step++) {
        const double at = (double)(step + 2) / (STEP_PLACES + 3);
        const double levels[2][KPCA_KNOTS] = {{0.05, at - 0.025, at + 0.025, (at + 1) / 2, 0.95},
                                              {0.05, at / 2, at - 0.025, at + 0.025, 0.95}};
        factor trial = {.feature = f->feature};
        for (size_t k = 0; k < KPCA_KNOTS; k++) {
            trial.knots[k] = sorted[(size_t)(levels[at > 0.5][k] * (double)fit->rows)];
        }
        const double trial_gain = fit_factor(fit, &trial);
        if (trial_gain > best_gain) {
            best_gain = trial_gain;
            *f = trial;
        }
    }
}

/* Adds the best factor for as long as it gains more than the best of them would by chance. */
static size_t fit_factors(const scale_fit *fit, factor chosen[KPCA_MOST_FACTORS])
{
    factor candidates[MOST_FEATURES] = {0};
    kpca_set_constant(fit->scales, fit->rows, 1);
    update_ratios(fit);
    const size_t count = list_candidates(fit, candidates);
    const double by_chance = KPCA_KNOTS / 2.0 + log((double)(fit->positions->x.cols + 2));
    size_t found = 0;
    for (; found < kpca_min(KPCA_MOST_FACTORS, (size_t)fit->independent_rows / ROWS_PER_FACTOR);
         found++) {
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
        sharpen(fit, &chosen[found], best_gain);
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

/* How many independent rows would give the mean size as precisely as these rows do. */
static double count_independent(const double *sizes, size_t m, const kpca_grouping *groups)
{
    const double mean = kpca_mean(sizes, m);
    double by_rows = 0;
    double by_groups = 0;
    for (size_t g = 0; g < groups->count; g++) {
        double sum = 0;
        for (size_t k = groups->starts[g]; k < groups->starts[g + 1]; k++) {
            const double deviation = sizes[groups->rows[k]] - mean;
            by_rows += deviation * deviation;
            sum += deviation;
        }
        by_groups += sum * sum;
    }
    return by_groups > by_rows ? (double)m * by_rows / by_groups : (double)m;
}

size_t kpca_fit_noise_scale(const kpca_noise_rows *rows, double *sizes, const kpca_matrix *work,
                            double *entries, double *tuned_share)
{
    const scale_fit fit = {.rows = work->rows,
                           .independent_rows = count_independent(sizes, work->rows, rows->groups),
                           .positions = rows->positions,
                           .predictions = rows->predictions,
                           .sizes = sizes,
                           .scales = kpca_column(work, 0),
                           .ratios = kpca_column(work, 1),
                           .scratch = kpca_column(work, 2)};
    factor chosen[KPCA_MOST_FACTORS] = {0};
    const size_t found = fit_factors(&fit, chosen);
    for (size_t k = 0; k < found; k++) {
        store_factor(entries + k * KPCA_FACTOR_COLUMNS, rows->target, &chosen[k]);
    }
    for (size_t i = 0; i < fit.rows; i++) {
        sizes[i] /= fmax(fit.scales[i], smallest_scale);
    }
    *tuned_share = (double)(found * KPCA_KNOTS) / 2 / fit.independent_rows; /* They are shrunk. */
    return found;
}

double kpca_noise_scale(kpca_view factors, const kpca_positions *positions,
                        kpca_prediction prediction)
{
    const size_t i = prediction.row;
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
