#include "regression/dimension.h"

#include "base/statistics.h"

#include <float.h>
#include <math.h>

size_t kpca_search_cap(const kpca_spectrum *spectrum)
{
    return kpca_min(spectrum->rank, spectrum->x.rows / 2);
}

double kpca_contribution(const kpca_projected *of, size_t target, size_t i)
{
    const kpca_view z = kpca_columns_of_target(of->targets, of->z, target);
    double size = 0;
    for (size_t c = 0; c < z.cols; c++) {
        size = hypot(size, kpca_view_at(z, i, c));
    }
    return size / sqrt((double)z.cols);
}

/* Takes the z_i as normal, with one variance up to d and a smaller one after it, and minimizes
 *     d ln(sum_{i <= d} z_i^2 / d) + (m - d) ln(sum_{i > d} z_i^2 / (m - d)).
 * The second sum is the residual sum of squares, which every solver knows. */
static size_t choose_by_two_components(const kpca_sweep *sweep, size_t target)
{
    const kpca_spectrum *spectrum = sweep->of.spectrum;
    const double width = (double)kpca_target_width(sweep->of.targets);
    const double *rss = kpca_sweep_sums(sweep, 0, target, KPCA_SUM_SQUARES);
    const size_t last = kpca_min(kpca_search_cap(spectrum), spectrum->dimension - 1);
    size_t best = 0;
    double least = INFINITY;
    double explained = 0;
    for (size_t d = 1; d <= last; d++) {
        explained += pow(kpca_contribution(&sweep->of, target, d - 1), 2);
        const double rest = (double)(spectrum->dimension - d);
        const double head = explained / (double)d;
        const double tail = fmax(rss[d] / width / rest, DBL_MIN);
        const double cost = (double)d * log(head) + rest * log(tail);
        if (head > tail && cost < least) {
            best = d;
            least = cost;
        }
    }
    return best;
}

/* The standard error of the mean squared error at d, as a share of it. */
static double relative_standard_error(const kpca_sweep *sweep, size_t target, size_t d)
{
    const double n = (double)sweep->of.y.rows;
    const double mean = kpca_sweep_sums(sweep, 0, target, KPCA_SUM_LOO_SQUARES)[d] / n;
    const double variance =
        kpca_sweep_sums(sweep, 0, target, KPCA_SUM_LOO_FOURTHS)[d] / n - mean * mean;
    return mean > 0 ? sqrt(fmax(variance, 0) / (n - 1)) / mean : 0;
}

kpca_dimension kpca_find_dimension(const kpca_sweep *sweep, size_t target, kpca_sum_kind criterion)
{
    const size_t cap = kpca_search_cap(sweep->of.spectrum);
    const double *squares = kpca_sweep_sums(sweep, 0, target, criterion);
    const size_t least = kpca_least(squares, cap + 1);
    const size_t best = least <= cap ? least : 0;
    const double allowance = 1 + relative_standard_error(sweep, target, best);

    kpca_dimension dimension = {.best = best,
                                .low = best,
                                .high = best,
                                .two_component = choose_by_two_components(sweep, target),
                                .upper_error = kpca_sweep_rmse(sweep, target, criterion, best) *
                                               sqrt(allowance),
                                .error_past_cap = NAN};
    for (size_t d = 0; d <= cap; d++) {
        if (squares[d] <= squares[best] * allowance) {
            dimension.low = kpca_min(dimension.low, d);
            dimension.high = kpca_max(dimension.high, d);
        }
    }
    for (size_t d = cap + 1; d < sweep->count; d++) {
        dimension.error_past_cap =
            fmin(dimension.error_past_cap, kpca_sweep_rmse(sweep, target, criterion, d));
    }
    return dimension;
}
