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

static void selecting_agrees_with_sorting_despite_ties(void **state)
{
    (void)state;
    for (size_t n = 1; n <= 40; n++) {
        for (size_t k = 0; k < n; k++) {
            double values[40];
            for (size_t i = 0; i < n; i++) {
                values[i] = (double)(i * i % 11);
            }
            const double selected = kpca_select(values, n, k);
            (void)kpca_sort(values, n);
            assert_close(selected, values[k], 0);
            assert_in_range(kpca_count_below(values, n, selected), 0, k);
            assert_in_range(kpca_count_below(values, n, selected + 0.5), k + 1, n);
        }
    }
}

static void correlation_ignores_offsets_and_is_zero_for_a_constant(void **state)
{
    (void)state;
    const double a[] = {1e9 + 1, 1e9 + 2, 1e9 + 3};
    const double b[] = {1, 3, 2};
    const double constant[] = {0.1, 0.1, 0.1};
    assert_close(kpca_correlation(a, b, 3), 0.5, 1e-15);
    assert_close(kpca_correlation(a, constant, 3), 0, 0);
    assert_int_equal(kpca_count_values(constant, 3, 5), 1);
    assert_int_equal(kpca_count_values(b, 3, 2), 2);
}

static void indices_sort_by_key_with_nan_last(void **state)
{
    (void)state;
    const double keys[] = {NAN, 2, -1, 2};
    size_t indices[] = {3, 2, 1, 0};
    kpca_sort_by_key(indices, 4, keys);
    assert_memory_equal(indices, ((size_t[]){2, 1, 3, 0}), sizeof indices);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mean_and_rms_survive_offsets_and_extremes),
        cmocka_unit_test(quantiles_interpolate_and_skip_nan),
        cmocka_unit_test(selection_agrees_with_sorting),
        cmocka_unit_test(selecting_agrees_with_sorting_despite_ties),
        cmocka_unit_test(correlation_ignores_offsets_and_is_zero_for_a_constant),
        cmocka_unit_test(indices_sort_by_key_with_nan_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
