/* Summaries of a list of numbers. */
#ifndef KPCA_BASE_STATISTICS_H
#define KPCA_BASE_STATISTICS_H

#include <stddef.h>

double kpca_sum(const double *values, size_t n);

/* Corrected by a second pass, so that it stays accurate under a large offset; n >= 1. */
double kpca_mean(const double *values, size_t n);

/* sqrt(mean (value - center)^2), without overflow or underflow in the squares; n >= 1. */
double kpca_rms(const double *values, size_t n, double center);

/* Sorts ascending with NaNs last, and returns how many values are not NaN. */
size_t kpca_sort(double *values, size_t n);

/* The quantile at `level` in [0, 1] of n sorted values, interpolated linearly; NaN if n = 0. */
double kpca_quantile(const double *sorted, size_t n, double level);

/* The middle one of n >= 1 values, or the lower of the middle two, in linear time. Reorders them.
 */
double kpca_select_median(double *values, size_t n);

/* Where the least value stands, the first of equals; n if all are NaN. */
size_t kpca_least(const double *values, size_t n);

#endif
