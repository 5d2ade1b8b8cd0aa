#include "regression/dimension.h"

#include "base/statistics.h"

#include <float.h>
#include <math.h>

size_t kpca_search_cap(const kpca_spectrum *spectrum)
{
    return kpca_min(spectrum->rank, spectrum->x.rows / 2);
}

kpca_loo_choice kpca_choose_by_loo(const kpca_truncation_sweep *sweep)
{
    const size_t cap = kpca_search_cap(sweep->target.spectrum);
    const double n = (double)sweep->target.spectrum->x.rows;
    const double *squares = kpca_column(&sweep->sums, KPCA_SUM_LOO_SQUARES);
    const size_t least = kpca_least(squares, cap + 1);
    const size_t best = least <= cap ? least : 0;

    const double mean = squares[best] / n;
    const double variance = kpca_column(&sweep->sums, KPCA_SUM_LOO_FOURTHS)[best] / n - mean * mean;
    const double upper = mean + sqrt(fmax(variance, 0) / (n - 1));

    kpca_loo_choice choice = {best, best, best, sqrt(mean), sqrt(upper)};
    for (size_t d = 0; d <= cap; d++) {
        if (squares[d] / n <= upper) {
            choice.low = kpca_min(choice.low, d);
            choice.high = kpca_max(choice.high, d);
        }
    }
    return choice;
}

/* Minimizes d ln(sum_{i <= d} z_i^2 / d) + (m - d) ln(sum_{i > d} z_i^2 / (m - d)). The second sum
 * is the residual sum of squares, which every solver knows. */
size_t kpca_choose_by_two_components(const kpca_truncation_sweep *sweep)
{
    const kpca_spectrum *spectrum = sweep->target.spectrum;
    const double *rss = kpca_column(&sweep->sums, KPCA_SUM_SQUARES);
    const size_t last = kpca_min(kpca_search_cap(spectrum), spectrum->dimension - 1);
    size_t best = 0;
    double least = INFINITY;
    double explained = 0;
    for (size_t d = 1; d <= last; d++) {
        explained += sweep->target.z[d - 1] * sweep->target.z[d - 1];
        const double rest = (double)(spectrum->dimension - d);
        const double head = explained / (double)d;
        const double tail = fmax(rss[d] / rest, DBL_MIN);
        const double cost = (double)d * log(head) + rest * log(tail);
        if (head > tail && cost < least) {
            best = d;
            least = cost;
        }
    }
    return best;
}
