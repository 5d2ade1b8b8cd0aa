#include "online/metric_search.h"

#include <math.h>
#include <string.h>

enum {
    MOST_WIDTH_STEPS = 6,
    BINS = 8 /* Half a standard deviation wide. */
};

/* A change must bring the error below this share of what it was. */
static const double width_gain = 0.995;
static const double metric_gain = 0.975;

static const double common_share = 0.1; /* Of a screened metric's squared size. */

kpca_metric_search kpca_metric_search_new(kpca_arena *arena, size_t rows, size_t atoms,
                                          size_t inputs)
{
    kpca_metric_search search = {.space = kpca_metric_work_new(arena, rows, atoms, inputs)};
    search.trial = kpca_metric_fit_new(arena, atoms, inputs);
    return search;
}

static bool replace_if_better(kpca_metric_fit *best, kpca_metric_fit *other, double gain)
{
    const bool better = other->error < gain * best->error;
    if (better) {
        const kpca_metric_fit former = *best;
        *best = *other;
        *other = former;
    }
    return better;
}

static bool try_scaled(kpca_metric_search *search, kpca_metric_fit *best, kpca_metric metric,
                       double factor, double gain)
{
    search->trial.metric.inputs = metric.inputs;
    for (size_t k = 0; k < metric.inputs * metric.inputs; k++) {
        search->trial.metric.matrix[k] = factor * metric.matrix[k];
    }
    kpca_fit_metric(&search->trial, search->sample, search->atoms, &search->space);
    return replace_if_better(best, &search->trial, gain);
}

void kpca_try_metric(kpca_metric_search *search, kpca_metric_fit *best, kpca_metric metric)
{
    if (metric.inputs > 0) {
        (void)try_scaled(search, best, metric, 1, 1);
    }
}

void kpca_try_round_metric(kpca_metric_search *search, kpca_metric_fit *best, size_t inputs)
{
    const kpca_metric round = {inputs, search->trial.metric.matrix};
    for (size_t k = 0; k < inputs * inputs; k++) {
        round.matrix[k] = k % (inputs + 1) == 0 ? 0.5 / sqrt((double)inputs) : 0;
    }
    kpca_try_metric(search, best, round);
}

/* The sum of squares of y that its means in the bins of x explain, beyond what chance does. Both
 * are standardized, so chance gives a chi-square with BINS - 1 degrees of freedom. */
static double explained_by(const double *x, const double *y, size_t n)
{
    double sums[BINS] = {0};
    double counts[BINS] = {0};
    for (size_t i = 0; i < n; i++) {
        const size_t bin = (size_t)fmin(fmax(2 * x[i] + BINS / 2.0, 0), BINS - 1);
        sums[bin] += y[i];
        counts[bin]++;
    }
    double explained = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        explained += sums[bin] * sums[bin] / fmax(counts[bin], 1);
    }
    const double by_chance = 24; /* Its 99.9% point. */
    return fmax(explained - by_chance, 0);
}

void kpca_try_screened_metric(kpca_metric_search *search, kpca_metric_fit *best)
{
    const kpca_view sample = search->sample;
    const size_t p = sample.cols - 1;
    const kpca_metric metric = {p, search->trial.metric.matrix};
    memset(metric.matrix, 0, p * p * sizeof(double));
    double total = 0;
    for (size_t j = 0; j < p; j++) {
        metric.matrix[j + j * p] = sqrt(
            explained_by(kpca_view_column(sample, j), kpca_view_column(sample, p), sample.rows));
        total += metric.matrix[j + j * p];
    }
    if (!(total > 0)) {
        return;
    }
    /* All inputs keep a share, since some may act only together. The size is the round metric's. */
    for (size_t j = 0; j < p; j++) {
        double *entry = &metric.matrix[j + j * p];
        *entry = 0.5 * sqrt((1 - common_share) * *entry / total + common_share / (double)p);
    }
    kpca_try_metric(search, best, metric);
}

void kpca_refit_metric(kpca_metric_search *search, kpca_metric_fit *fit)
{
    if (isfinite(fit->error)) {
        kpca_fit_metric(fit, search->sample, search->atoms, &search->space);
    }
}

void kpca_keep_better_fit(kpca_metric_fit *best, kpca_metric_fit *other)
{
    (void)replace_if_better(best, other, 1);
}

/* Returns whether it took a step. */
static bool walk(kpca_metric_search *search, kpca_metric_fit *best, double factor)
{
    size_t steps = 0;
    while (steps < MOST_WIDTH_STEPS && try_scaled(search, best, best->metric, factor, width_gain)) {
        steps++;
    }
    return steps > 0;
}

void kpca_search_metric_scale(kpca_metric_search *search, kpca_metric_fit *best, double factor)
{
    if (isfinite(best->error) && !walk(search, best, factor)) {
        (void)walk(search, best, 1 / factor);
    }
}

/* Returns whether the best fit's slopes gave a better metric. */
static bool learn_metric(kpca_metric_search *search, kpca_metric_fit *best)
{
    kpca_metric *next = &search->trial.metric;
    return isfinite(best->error) &&
           kpca_metric_fit_next(best, search->sample, &search->space, next) &&
           try_scaled(search, best, *next, 1, metric_gain);
}

void kpca_search_metric(kpca_metric_search *search, kpca_metric_fit *best, size_t rounds)
{
    kpca_search_metric_scale(search, best, 2);
    size_t learned = 0;
    while (learned < rounds && learn_metric(search, best)) {
        learned++;
    }
    if (learned > 0) {
        kpca_search_metric_scale(search, best, 2);
    }
}
