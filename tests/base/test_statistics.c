#include "base/random.h"
#include "base/statistics.h"
#include "support/check.h"

#include <math.h>

static void mean_and_rms_survive_offsets_and_extremes(void **state)
{
    (void)state;
    const double offset[] = {1e15, 1e15 + 1, 1e15 + 2, 1e15 + 5};
    assert_close(kpca_mean(offset, 4), 1e15 + 2, 0);
    assert_close(kpca_rms(offset, 4, 1e15 + 2), sqrt(3.5), 1e-15);

    const double huge[] = {3e200, -4e200};
    assert_close(kpca_rms(huge, 2, 0) / 1e200, sqrt(12.5), 1e-15);
}

static void quantiles_interpolate_and_skip_nan(void **state)
{
    (void)state;
    double values[] = {40, NAN, 10, 30, 20};
    assert_int_equal(kpca_least(values, 5), 2);
    assert_int_equal(kpca_sort(values, 5), 4);
    assert_close(kpca_quantile(values, 4, 0.5), 25, 0);
    assert_close(kpca_quantile(values, 4, 0.05), 11.5, 1e-14);
    assert_close(kpca_quantile(values, 4, 1), 40, 0);
    assert_true(isnan(kpca_quantile(values, 0, 0.5)));
}

static void selection_agrees_with_sorting(void **state)
{
    (void)state;
    kpca_random random = kpca_random_start(1, KPCA_STREAM_SAMPLE, 0);
    double values[200];
    for (size_t n = 1; n <= COUNT_OF(values); n++) {
        for (size_t i = 0; i < n; i++) {
            values[i] = (double)kpca_random_below(&random, n % 2 ? 4 : 1000);
        }
        const double median = kpca_select_median(values, n);
        (void)kpca_sort(values, n);
        assert_close(median, values[(n - 1) / 2], 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mean_and_rms_survive_offsets_and_extremes),
        cmocka_unit_test(quantiles_interpolate_and_skip_nan),
        cmocka_unit_test(selection_agrees_with_sorting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
