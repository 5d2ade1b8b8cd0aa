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

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    if (isnan(a) || isnan(b)) {
        return (isnan(a) != 0) - (isnan(b) != 0);
    }
    return (a > b) - (a < b);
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
double kpca_select_median(double *values, size_t n)
{
    const ptrdiff_t middle = (ptrdiff_t)((n - 1) / 2);
    ptrdiff_t low = 0;
    ptrdiff_t high = (ptrdiff_t)n - 1;
    while (low < high) {
        const double pivot = values[middle];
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
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
    return values[middle];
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
