/* The noise level that a fit's residuals imply. */
#ifndef KPCA_REGRESSION_NOISE_H
#define KPCA_REGRESSION_NOISE_H

#include <stddef.h>

typedef struct {
    double sd, low, high; /* With a 95% interval. */
} kpca_noise;

/* sd^2 = rss / freedom, with a chi-square interval; all NaN if no freedom is left. */
kpca_noise kpca_estimate_noise(double rss, size_t freedom);

#endif
