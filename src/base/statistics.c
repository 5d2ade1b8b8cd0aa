#include "base/statistics.h"

#include <math.h>
#include <stdlib.h>

double kpca_sum(const double *values, size_t n)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++) {
        sum += values[i];
    }
    return sum;
}

double kpca_mean(const double *values, size_t n)
{
    const double rough = kpca_sum(values, n) / (double)n;
    double excess = 0;
#pragma omp simd reduction(+ : excess)
    for (size_t i = 0; i < n; i++) {
        excess += values[i] - rough;
    }
    return rough + excess / (double)n;
}

double kpca_rms(const double *values, size_t n, double center)
{
    double largest = 0;
    for (size_t i = 0; i < n; i++) {
        const double size = fabs(values[i] - center);
        largest = size > largest || isnan(size) ? size : largest;
    }
    if (largest == 0 || !isfinite(largest)) {
        return largest;
    }
    double sum = 0;
    for (size_t i = 0; i < n; i++) {
        const double scaled = (values[i] - center) / largest;
        sum += scaled * scaled;
    }
    return largest * sqrt(sum / (double)n);
}

double kpca_sd(const double *values, size_t n)
{
    return kpca_rms(values, n, kpca_mean(values, n));
}

double kpca_correlation(const double *a, const double *b, size_t n)
{
    const double mean_a = kpca_mean(a, n);
    const double mean_b = kpca_mean(b, n);
    const double sd_a = kpca_rms(a, n, mean_a);
    const double sd_b = kpca_rms(b, n, mean_b);
    double sum = 0;
    for (size_t i = 0; sd_a > 0 && sd_b > 0 && i < n; i++) {
        sum += (a[i] - mean_a) / sd_a * ((b[i] - mean_b) / sd_b);
    }
    return sum / (double)n;
}

void kpca_extremes(const double *values, size_t n, double *low, double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t i = 0; i < n; i++) {
        *low = values[i] < *low ? values[i] : *low;
        *high = values[i] > *high ? values[i] : *high;
    }
}

size_t kpca_count_values(const double *values, size_t n, size_t most)
{
    double seen[64];
    size_t count = 0;
    for (size_t i = 0; i < n && count < most; i++) {
        size_t k = 0;
        while (k < count && kpca_compare_values(seen[k], values[i]) != 0) {
            k++;
        }
        if (k == count) {
            seen[count++] = values[i];
        }
    }
    return count;
}

static int by_key(const void *left, const void *right, void *state)
{
    const double *keys = *(const double **)state;
    const size_t i = *(const size_t *)left;
    const size_t j = *(const size_t *)right;
    const int order = kpca_compare_values(keys[i], keys[j]);
    return order != 0 ? order : (i > j) - (i < j);
}

void kpca_sort_by_key(size_t *indices, size_t n, const double *keys)
{
    qsort_r(indices, n, sizeof *indices, by_key, &keys);
}

size_t kpca_count_below(const double *sorted, size_t n, double value)
{
    size_t low = 0;
    size_t high = n;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (sorted[middle] < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static int ascending(const void *left, const void *right)
{
    return kpca_compare_values(*(const double *)left, *(const double *)right);
}

size_t kpca_sort(double *values, size_t n)
{
    qsort(values, n, sizeof *values, ascending);
    while (n > 0 && isnan(values[n - 1])) {
        n--;
    }
    return n;
}

double kpca_quantile(const double *sorted, size_t n, double level)
{
    if (n == 0) {
        return NAN;
    }
    const double position = level * (double)(n - 1);
    const size_t below = (size_t)position;
    if (below + 1 >= n) {
        return sorted[n - 1];
    }
    return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}

/* Hoare's selection. */
double kpca_select(double *values, size_t n, size_t k)
{
    const ptrdiff_t wanted = (ptrdiff_t)k;
    ptrdiff_t low = 0;
    ptrdiff_t high = (ptrdiff_t)n - 1;
    while (low < high) {
        const double pivot = values[wanted];
        ptrdiff_t i = low;
        ptrdiff_t j = high;
        while (i <= j) {
            while (values[i] < pivot) {
                i++;
            }
            while (pivot < values[j]) {
                j--;
            }
            if (i <= j) {
                const double swapped = values[i];
                values[i++] = values[j];
                values[j--] = swapped;
            }
        }
        low = j < wanted ? i : low;
        high = wanted < i ? j : high;
    }
    return values[wanted];
}

double kpca_select_median(double *values, size_t n)
{
    return kpca_select(values, n, (n - 1) / 2);
}

size_t kpca_least(const double *values, size_t n)
{
    size_t least = n;
    for (size_t i = 0; i < n; i++) {
        if (!isnan(values[i]) && (least == n || values[i] < values[least])) {
            least = i;
        }
    }
    return least;
}

double kpca_normal_half_width(double level)
{
    double low = 0;
    double high = 10;
    for (int i = 0; i < 50; i++) {
        const double middle = (low + high) / 2;
        *(erf(middle / M_SQRT2) < level ? &low : &high) = middle;
    }
    return high;
}

size_t kpca_keep_largest(kpca_ranked *list, size_t count, size_t room, kpca_ranked offer)
{
    if (count == room && !(offer.value > list[count - 1].value)) {
        return count;
    }
    size_t place = count < room ? count++ : count - 1;
    for (; place > 0 && list[place - 1].value < offer.value; place--) {
        list[place] = list[place - 1];
    }
    list[place] = offer;
    return count;
}
