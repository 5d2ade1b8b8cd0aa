/* What all algorithms share: causality, horizons, intervals and the summary. */
#include "support/streams.h"

enum {
    ROWS = 200,
    LONG_ROWS = 6000
};

static double y[LONG_ROWS];
static kpca_filter_result results[LONG_ROWS], others[ROWS];

static void a_prediction_never_depends_on_later_rows(void **state)
{
    (void)state;
    const size_t changed = 130;
    for (kpca_filter_algorithm a = 0; kpca_filter_algorithm_name(a); a++) {
        for (size_t horizon = 1; horizon <= 4; horizon += 3) {
            kpca_filter_options options = oracle_options(a);
            options.horizon = horizon;
            draw_series(y, ROWS);
            run_filter(0, options, NULL, y, ROWS, results);
            for (size_t t = changed; t < ROWS; t++) {
                y[t] = 0.1 - y[t];
            }
            run_filter(0, options, NULL, y, ROWS, others);
            const size_t same = changed + horizon;
            for (size_t t = 0; t < same; t++) {
                assert_memory_equal(&results[t], &others[t], 3 * sizeof(double));
            }
            assert_true(results[same].prediction != others[same].prediction);
        }
    }
}

static void a_forecast_is_what_the_step_reports_later(void **state)
{
    (void)state;
    kpca_filter_options options = oracle_options(KPCA_FILTER_AUTO);
    options.horizon = 3;
    draw_series(y, ROWS);
    kpca_filter *filter = new_filter(0, options);
    assert_ok(kpca_filter_run(filter, NULL, y, 100, results, NULL));
    assert_true(isnan(results[2].prediction) && !isnan(results[3].prediction));
    assert_ok(kpca_filter_forecast(filter, 4, others, NULL));
    assert_ok(kpca_filter_run(filter, NULL, y + 100, 3, results, NULL));
    assert_memory_equal(&results[2], &others[2], 3 * sizeof(double));
    assert_true(isfinite(others[3].prediction) && isnan(others[3].lower));
    kpca_filter_free(filter);
}

static void forecasts_continue_a_sum_of_sines(void **state)
{
    (void)state;
    for (size_t t = 0; t < ROWS + 20; t++) {
        y[t] = sin(0.3 * (double)t) + cos(0.71 * (double)t);
    }
    kpca_filter *filter = new_filter(0, oracle_options(KPCA_FILTER_AUTO));
    assert_ok(kpca_filter_run(filter, NULL, y, ROWS, NULL, NULL));
    assert_ok(kpca_filter_forecast(filter, 20, results, NULL));
    assert_between(rmse_between(results, y + ROWS, 0, 20), 0, 0.02);
    kpca_filter_free(filter);
}

static void intervals_cover_at_their_level_and_horizon(void **state)
{
    (void)state;
    const double levels[] = {0.5, 0.9, 0.99};
    draw_series(y, LONG_ROWS);
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        kpca_filter_options options = oracle_options(KPCA_FILTER_KNLMS);
        options.interval = levels[i];
        options.horizon = 1 + 2 * i;
        const kpca_filter_summary summary = run_filter(0, options, NULL, y, LONG_ROWS, results);
        double covered = 0;
        for (size_t t = 0; t < LONG_ROWS; t++) {
            covered += results[t].lower <= y[t] && y[t] <= results[t].upper;
        }
        assert_close(covered / LONG_ROWS, levels[i], 0.01);
        assert_close(summary.coverage, covered / (double)summary.intervals, 1e-15);
    }
}

static void the_summary_and_the_curve_add_up_the_rows(void **state)
{
    (void)state;
    draw_series(y, LONG_ROWS);
    kpca_filter *filter = new_filter(0, oracle_options(KPCA_FILTER_KNLMS));
    assert_ok(kpca_filter_run(filter, NULL, y, LONG_ROWS, results, NULL));
    kpca_filter_curve_point curve[KPCA_FILTER_CURVE_POINTS];
    const size_t points = kpca_filter_curve(filter, curve);
    assert_int_equal(curve[points - 1].end, LONG_ROWS);
    for (size_t i = 1; i < points; i++) {
        assert_close(curve[i].errors.filter,
                     rmse_between(results, y, curve[i - 1].end, curve[i].end), 1e-12);
    }
    const kpca_filter_errors errors = summary_of(filter).errors;
    const size_t first = LONG_ROWS - errors.rows;
    assert_in_range(first, 1, 2);
    assert_close(errors.filter, rmse_between(results, y, first, LONG_ROWS), 1e-12);
    for (size_t t = 1; t < LONG_ROWS; t++) {
        results[t].prediction = y[t - 1];
    }
    assert_close(errors.previous, rmse_between(results, y, first, LONG_ROWS), 1e-12);
    kpca_filter_free(filter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prediction_never_depends_on_later_rows),
        cmocka_unit_test(a_forecast_is_what_the_step_reports_later),
        cmocka_unit_test(forecasts_continue_a_sum_of_sines),
        cmocka_unit_test(intervals_cover_at_their_level_and_horizon),
        cmocka_unit_test(the_summary_and_the_curve_add_up_the_rows),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
