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
    SLICES = 40,        /* A feature is cut at every 2.5% of the rows. */
    SORTED_ROWS = 1000, /* The cuts are found on at most so many rows. */
    STEP_PLACES = 17    /* From 10% of the rows to 90%. */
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
    return (place){k, share > 1 ? 1 : share > 0 ? share : 0};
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
} scale_fit;

/* A feature that is tried as a factor. Its rows are put in bins once, so that a trial takes no time
 * that grows with the rows. Bin b holds the values above edge b - 1, up to edge b. */
typedef struct {
    size_t feature;
    double edges[SLICES];
    double rows[SLICES + 1], means[SLICES + 1]; /* Of the values in each bin. */
    double ratios[SLICES + 1];                  /* Their sum, scaled to a mean of 1 for a row. */
    uint8_t *bins;                              /* Of each row. */
} candidate;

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

static void make_bins(const scale_fit *fit, candidate *c)
{
    const double *values = feature_column(fit, c->feature);
    const size_t count = kpca_min(fit->rows, SORTED_ROWS);
    double sorted[SORTED_ROWS];
    for (size_t k = 0; k < count; k++) {
        sorted[k] = values[k * fit->rows / count];
    }
    (void)kpca_sort(sorted, count);
    for (size_t b = 0; b < SLICES; b++) {
        c->edges[b] = sorted[b * count / SLICES];
    }
    for (size_t i = 0; i < fit->rows; i++) {
        const size_t b = kpca_count_below(c->edges, SLICES, values[i]);
        c->bins[i] = (uint8_t)b;
        c->rows[b]++;
        c->means[b] += (values[i] - c->means[b]) / c->rows[b]; /* Exact for tied values. */
    }
}

static void sum_ratios(const scale_fit *fit, candidate *c)
{
    kpca_set_constant(c->ratios, SLICES + 1, 0);
    for (size_t i = 0; i < fit->rows; i++) {
        c->ratios[c->bins[i]] += fit->ratios[i];
    }
    const double mean = kpca_sum(c->ratios, SLICES + 1) / (double)fit->rows;
    for (size_t b = 0; b <= SLICES; b++) {
        c->ratios[b] /= mean;
    }
}

typedef struct {
    factor factor;
    double gain; /* In log-likelihood, with the ratios taken as gamma distributed about it. */
} trial;

/* Puts the knots at these edges, and sets each one's value to the mean ratio around it. */
static trial try_knots(const scale_fit *fit, const candidate *c, const size_t edges[KPCA_KNOTS])
{
    factor f = {.feature = c->feature};
    double weights[KPCA_KNOTS];
    for (size_t k = 0; k < KPCA_KNOTS; k++) {
        f.knots[k] = c->edges[edges[k]];
        f.values[k] = weights[k] = prior_rows;
    }
    for (size_t b = 0; b <= SLICES; b++) {
        const place at = locate(f.knots, c->means[b]);
        weights[at.index] += (1 - at.share) * c->rows[b];
        weights[at.index + 1] += at.share * c->rows[b];
        f.values[at.index] += (1 - at.share) * c->ratios[b];
        f.values[at.index + 1] += at.share * c->ratios[b];
    }
    for (size_t k = 0; k < KPCA_KNOTS; k++) {
        f.values[k] /= weights[k];
    }
    double gain = 0;
    for (size_t b = 0; b <= SLICES; b++) {
        const double value = evaluate(&f, c->means[b]);
        gain += c->ratios[b] * (1 - 1 / value) - c->rows[b] * log(value);
    }
    return (trial){f, gain / dispersion * fit->independent_rows / (double)fit->rows};
}

/* The knots run from 5% of the rows to 95%. Even spacing blurs a sudden change of the noise, so two
 * knots close together are tried at each place, and charged what the best would gain by chance. */
static trial best_knots(const scale_fit *fit, const candidate *c)
{
    const size_t first = 2;
    const size_t last = SLICES - first;
    const size_t quarter = (last - first) / 4;
    const size_t even[KPCA_KNOTS] = {first, first + quarter, SLICES / 2, last - quarter, last};
    trial best = try_knots(fit, c, even);
    for (size_t step = 0; step < STEP_PLACES; step++) {
        const size_t at = first + 2 * (step + 1);
        const size_t early[KPCA_KNOTS] = {first, at - 1, at + 1, (at + last) / 2, last};
        const size_t late[KPCA_KNOTS] = {first, (first + at) / 2, at - 1, at + 1, last};
        trial sharp = try_knots(fit, c, at <= SLICES / 2 ? early : late);
        sharp.gain -= log(STEP_PLACES);
        best = sharp.gain > best.gain ? sharp : best;
    }
    return best;
}

/* Chooses the features to try: all, or those that go best with the residuals' size. */
static void choose_features(const scale_fit *fit, candidate *candidates, size_t count)
{
    const size_t features = FIRST_INPUT_FEATURE + fit->positions->x.cols;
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
}

/* Adds the best factor for as long as it gains more than the best of them would by chance. */
static size_t fit_factors(const scale_fit *fit, candidate *candidates, size_t count,
                          factor chosen[KPCA_MOST_FACTORS])
{
    const double by_chance = KPCA_KNOTS / 2.0 + log((double)(fit->positions->x.cols + 2));
    const size_t most =
        kpca_min(KPCA_MOST_FACTORS, (size_t)fit->independent_rows / ROWS_PER_FACTOR);
    size_t found = 0;
    while (found < most) {
        trial best = {0};
        for (size_t k = 0; k < count; k++) {
            sum_ratios(fit, &candidates[k]);
            const trial next = best_knots(fit, &candidates[k]);
            best = next.gain > best.gain ? next : best;
        }
        if (best.gain <= by_chance) {
            break;
        }
        chosen[found++] = best.factor;
        const double *values = feature_column(fit, best.factor.feature);
        for (size_t i = 0; i < fit->rows; i++) {
            fit->scales[i] *= evaluate(&best.factor, values[i]);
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

kpca_status kpca_fit_noise_scale(kpca_noise_factors *factors, const kpca_noise_rows *rows,
                                 double *sizes, kpca_error *err)
{
    const size_t m = rows->positions->x.rows;
    const size_t count = kpca_min(FIRST_INPUT_FEATURE + rows->positions->x.cols, MOST_FEATURES);
    kpca_arena arena = {0};
    const scale_fit fit = {.rows = m,
                           .independent_rows = count_independent(sizes, m, rows->groups),
                           .positions = rows->positions,
                           .predictions = rows->predictions,
                           .sizes = sizes,
                           .scales = kpca_arena_doubles(&arena, m),
                           .ratios = kpca_arena_doubles(&arena, m)};
    candidate *candidates = kpca_arena_alloc(&arena, count, sizeof *candidates);
    uint8_t *bins = kpca_arena_alloc(&arena, count, m);
    if (arena.failed) {
        kpca_arena_free(&arena);
        return kpca_out_of_memory(err);
    }
    kpca_set_constant(fit.scales, m, 1);
    update_ratios(&fit);
    choose_features(&fit, candidates, count);
    for (size_t k = 0; k < count; k++) {
        candidates[k].bins = bins + k * m;
        make_bins(&fit, &candidates[k]);
    }
    factor chosen[KPCA_MOST_FACTORS];
    factors->count = fit_factors(&fit, candidates, count, chosen);
    for (size_t k = 0; k < factors->count; k++) {
        store_factor(factors->entries + k * KPCA_FACTOR_COLUMNS, rows->target, &chosen[k]);
    }
    /* A knot's value is shrunk, and counts as half a parameter. */
    factors->tuned_share = (double)(factors->count * KPCA_KNOTS) / 2 / fit.independent_rows;
    for (size_t i = 0; i < m; i++) {
        sizes[i] /= fmax(fit.scales[i], smallest_scale);
    }
    kpca_arena_free(&arena);
    return KPCA_OK;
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
