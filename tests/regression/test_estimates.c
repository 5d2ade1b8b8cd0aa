#include "regression/dimension.h"
#include "support/check.h"

#include <math.h>

/* Quantiles from SciPy's chi2.ppf. */
static void the_noise_interval_is_chi_square(void **state)
{
    (void)state;
    const struct {
        size_t freedom;
        double lower, upper;
    } cases[] = {{1, 0.0009820691171752555, 5.023886187314888},
                 {10, 3.2469727802368413, 20.483177350807388},
                 {377, 325.09983571039635, 432.6873282192496},
                 {1000000, 997230.0871432901, 1002773.701467926}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const kpca_noise noise = kpca_estimate_noise(4, cases[i].freedom);
        assert_close(noise.sd, 2 / sqrt((double)cases[i].freedom), 1e-15);
        assert_close(noise.low * sqrt(cases[i].upper), 2, 1e-9);
        assert_close(noise.high * sqrt(cases[i].lower), 2, 1e-9);
    }
    assert_true(isnan(kpca_estimate_noise(0, 0).sd));
}

enum {
    N = 20,
    ROWS = N / 2 + 1
};

static const kpca_spectrum full_rank = {.x = {.rows = N}, .dimension = N, .rank = N};

static kpca_dimension find_dimension(const double *z, double sums[KPCA_SUMS][ROWS])
{
    const kpca_sweep sweep = {.of = {.spectrum = &full_rank,
                                     .targets = {.count = 1},
                                     .y = {.rows = N, .cols = 1},
                                     .z = kpca_view_of_vector(z, N)},
                              .count = ROWS,
                              .sums = {&sums[0][0], ROWS, KPCA_SUMS}};
    return kpca_find_dimension(&sweep, 0, KPCA_SUM_LOO_SQUARES);
}

static size_t two_component_choice(size_t large_from, size_t large_to)
{
    double z[N];
    double sums[KPCA_SUMS][ROWS] = {0};
    for (size_t i = 0; i < N; i++) {
        z[i] = i >= large_from && i < large_to ? 10 : 1;
        for (size_t d = 0; d <= i && d < ROWS; d++) {
            sums[KPCA_SUM_SQUARES][d] += z[i] * z[i];
        }
    }
    return find_dimension(z, sums).two_component;
}

static void two_components_find_the_step_but_not_a_rise(void **state)
{
    (void)state;
    assert_int_equal(two_component_choice(0, 1), 1);
    assert_int_equal(two_component_choice(0, 6), 6);
    assert_int_equal(two_component_choice(12, N), 0);
}

/* At d = 3 the squared residuals have mean 1 and variance 19/4, so the standard error is 1/2. */
static void the_range_is_one_standard_error_wide(void **state)
{
    (void)state;
    const double means[ROWS] = {9, 1.51, 1.49, 1, NAN, 1.2, 1.6, 1.4, 3, 4, 5};
    double sums[KPCA_SUMS][ROWS] = {0};
    for (size_t d = 0; d < ROWS; d++) {
        sums[KPCA_SUM_LOO_SQUARES][d] = N * means[d];
    }
    sums[KPCA_SUM_LOO_FOURTHS][3] = N * (1 + 19.0 / 4);
    const kpca_dimension choice = find_dimension((double[N]){0}, sums);
    assert_int_equal(choice.best, 3);
    assert_int_equal(choice.low, 2);
    assert_int_equal(choice.high, 7);
    assert_close(choice.upper_error, sqrt(1.5), 1e-15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_noise_interval_is_chi_square),
        cmocka_unit_test(two_components_find_the_step_but_not_a_rise),
        cmocka_unit_test(the_range_is_one_standard_error_wide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
