/* Summaries of a list of numbers. */
#ifndef KPCA_BASE_STATISTICS_H
#define KPCA_BASE_STATISTICS_H

#include <math.h>
#include <stddef.h>

double kpca_sum(const double *values, size_t n);

/* Corrected by a second pass, so that it stays accurate under a large offset; n >= 1. */
double kpca_mean(const double *values, size_t n);

/* sqrt(mean (value - center)^2), without overflow or underflow in the squares; n >= 1. */
double kpca_rms(const double *values, size_t n, double center);

/* Divisor n. */
double kpca_sd(const double *values, size_t n);

/* Pearson's; 0 if either list is constant. */
double kpca_correlation(const double *a, const double *b, size_t n);

/* The least and the greatest value, NaNs aside. */
void kpca_extremes(const double *values, size_t n, double *low, double *high);

/* How many different values there are, counting no further than `most` <= 64. */
size_t kpca_count_values(const double *values, size_t n, size_t most);

/* Negative, 0 or positive, with NaN last. */
static inline int kpca_compare_values(double a, double b)
{
    if (isnan(a) || isnan(b)) {
        return (isnan(a) != 0) - (isnan(b) != 0);
    }
    return (a > b) - (a < b);
}

/* Sorts indices by keys[index], ascending with NaNs last; equal keys go by the index. */
void kpca_sort_by_key(size_t *indices, size_t n, const double *keys);

/* How many of n sorted values are below `value`. */
size_t kpca_count_below(const double *sorted, size_t n, double value);

/* Sorts ascending with NaNs last, and returns how many values are not NaN. */
size_t kpca_sort(double *values, size_t n);

/* The quantile at `level` in [0, 1] of n sorted values, interpolated linearly; NaN if n = 0. */
double kpca_quantile(const double *sorted, size_t n, double level);

/* The value that would stand at position k < n if they were sorted, in linear time.
 * Reorders them. */
double kpca_select(double *values, size_t n, size_t k);

/* The middle one of n >= 1 values, or the lower of the middle two, in linear time.
 * Reorders them. */
double kpca_select_median(double *values, size_t n);

/* The z with P(|N(0, 1)| <= z) = level. */
double kpca_normal_half_width(double level);

/* Where the least value stands, the first of equals; n if all are NaN. */
size_t kpca_least(const double *values, size_t n);

typedef struct {
    size_t index;
    double value;
} kpca_ranked;

/* Offers an item to a list of `count` that keeps the `room` largest values, largest first, and
 * returns the new count. Of equal values, the earlier stays ahead. */
size_t kpca_keep_largest(kpca_ranked *list, size_t count, size_t room, kpca_ranked offer);

#endif
