/* The relevant dimension: where the signal ends (Braun, Buhmann and Mueller, JMLR 9, 2008). */
#ifndef KPCA_REGRESSION_DIMENSION_H
#define KPCA_REGRESSION_DIMENSION_H

#include "regression/truncation.h"

/* The search for d ends at min(rank, n / 2). */
size_t kpca_search_cap(const kpca_spectrum *spectrum);

typedef struct {
    size_t best, low, high; /* low to high: within one standard error of the best */
    double error, upper;    /* The best RMSE, and that plus one standard error. */
} kpca_loo_choice;

/* These take a finished sweep of the training rows that reaches the cap. */
kpca_loo_choice kpca_choose_by_loo(const kpca_truncation_sweep *sweep);

/* Takes the z_i as normal, with one variance up to d and a smaller one after it, and returns the
 * likeliest d; 0 if no d has the larger variance first. */
size_t kpca_choose_by_two_components(const kpca_truncation_sweep *sweep);

#endif
