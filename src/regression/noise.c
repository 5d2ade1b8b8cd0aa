#include "regression/dimension.h"

#include <float.h>
#include <math.h>

/* P(chi-square <= 2x) with 2a degrees of freedom: x^a e^-x sum_k x^k / Gamma(a + k + 1). */
static double lower_gamma(double a, double x)
{
    double term = 1;
    double sum = 1;
    for (int k = 1; term > DBL_EPSILON * sum; k++) {
        term *= x / (a + k);
        sum += term;
    }
    int sign = 0;
    return sum * exp(a * log(x) - x - lgamma_r(a + 1, &sign));
}

/* By bisection; the levels in use lie within five standard deviations of the mean. */
static double chi_square_quantile(double level, double freedom)
{
    const double spread = 5 * sqrt(2 * freedom);
    double low = fmax(0, freedom - spread);
    double high = freedom + spread;
    for (int step = 0; step < 60; step++) {
        const double middle = (low + high) / 2;
        if (lower_gamma(freedom / 2, middle / 2) < level) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return (low + high) / 2;
}

kpca_noise kpca_estimate_noise(double rss, size_t freedom)
{
    if (freedom == 0) {
        return (kpca_noise){NAN, NAN, NAN};
    }
    const double count = (double)freedom;
    return (kpca_noise){.sd = sqrt(rss / count),
                        .low = sqrt(rss / chi_square_quantile(0.975, count)),
                        .high = sqrt(rss / chi_square_quantile(0.025, count))};
}
