/* The search for the metric with the least leave-one-out error. Each function takes the best
 * candidate so far, and replaces it if it finds a better one. */
#ifndef KPCA_ONLINE_METRIC_SEARCH_H
#define KPCA_ONLINE_METRIC_SEARCH_H

#include "online/metric_fit.h"

typedef struct {
    kpca_view sample; /* The caller sets these two. */
    size_t atoms;
    kpca_metric_work space;
    kpca_metric_fit trial;
} kpca_metric_search;

kpca_metric_search kpca_metric_search_new(kpca_arena *arena, size_t rows, size_t atoms,
                                          size_t inputs);

void kpca_try_metric(kpca_metric_search *search, kpca_metric_fit *best, kpca_metric metric);

/* Tries the metric that treats the first `inputs` inputs alike, I / (2 sqrt(p)). */
void kpca_try_round_metric(kpca_metric_search *search, kpca_metric_fit *best, size_t inputs);

/* Tries a diagonal metric that favours the inputs which tell of the target on their own. Among many
 * irrelevant inputs, a round metric fits too poorly to show the way to a better one. */
void kpca_try_screened_metric(kpca_metric_search *search, kpca_metric_fit *best);

/* Fits the same metric again, after the search's sample has changed. */
void kpca_refit_metric(kpca_metric_search *search, kpca_metric_fit *fit);

/* Swaps the two if the other is better. */
void kpca_keep_better_fit(kpca_metric_fit *best, kpca_metric_fit *other);

/* Multiplies the metric by the factor, or else divides it, for as long as that pays. */
void kpca_search_metric_scale(kpca_metric_search *search, kpca_metric_fit *best, double factor);

/* Searches the width, learns a new metric up to `rounds` times, and searches its width. */
void kpca_search_metric(kpca_metric_search *search, kpca_metric_fit *best, size_t rounds);

#endif
