#include "online/metric_search.h"

#include <math.h>

enum {
    MOST_WIDTH_STEPS = 6
};

/* A change must bring the error below this share of what it was. */
static const double width_gain = 0.995;
static const double metric_gain = 0.975;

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
