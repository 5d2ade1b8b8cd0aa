/* The relevant dimension, where the signal ends (Braun, Buhmann and Mueller, JMLR 9, 2008), and the
 * noise that lies beyond it. */
#ifndef KPCA_REGRESSION_DIMENSION_H
#define KPCA_REGRESSION_DIMENSION_H

#include "regression/estimator.h"

/* The search for d ends at min(rank, n / 2). */
size_t kpca_search_cap(const kpca_spectrum *spectrum);

typedef struct {
    size_t best;           /* The d with the least left-out error. */
    size_t low, high;      /* Within one standard error of it. */
    size_t two_component;  /* The other estimate; 0 if it is undefined. */
    double upper_error;    /* The best RMSE plus one standard error. */
    double error_past_cap; /* The least RMSE past the cap; NaN if the sweep ended there. */
} kpca_dimension;

/* From a finished truncation sweep that reaches the cap, judged by one kind of sum. */
kpca_dimension kpca_find_dimension(const kpca_sweep *sweep, size_t target, kpca_sum_kind criterion);

typedef struct {
    double sd, low, high; /* With a 95% interval. */
} kpca_noise;

/* sd^2 = rss / freedom, with a chi-square interval; all NaN if no freedom is left. */
kpca_noise kpca_estimate_noise(double rss, size_t freedom);

/* |z_i| for one target; over the columns of many classes, their root mean square. */
double kpca_contribution(const kpca_projected *of, size_t target, size_t i);

#endif
