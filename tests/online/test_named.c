#include "support/streams.h"

static void each_named_filter_agrees_with_the_oracle(void **state)
{
    (void)state;
    double y[ORACLE_ROWS];
    double expected[ORACLE_ROWS];
    kpca_filter_result results[ORACLE_ROWS];
    read_oracle("y", y);
    for (kpca_filter_algorithm a = KPCA_FILTER_KLMS; kpca_filter_algorithm_name(a); a++) {
        const kpca_filter_options options = oracle_options(a);
        const kpca_filter_summary summary = run_filter(0, options, NULL, y, ORACLE_ROWS, results);
        read_oracle(kpca_filter_algorithm_name(a), expected);
        assert_true(isnan(results[0].prediction));
        for (size_t t = 1; t < ORACLE_ROWS; t++) {
            assert_close(results[t].prediction, expected[t], 1e-8);
        }
        /* The oracle's budgets are small enough to be reached. */
        assert_int_equal(summary.atoms, a == KPCA_FILTER_KLMS ? ORACLE_ROWS - 1 : options.atoms);
    }
}

static void a_table_of_lags_is_the_same_as_its_series(void **state)
{
    (void)state;
    double y[ORACLE_ROWS];
    double expected[ORACLE_ROWS];
    read_oracle("y", y);
    read_oracle("krls-t", expected);
    kpca_filter_options options = oracle_options(KPCA_FILTER_KRLS_T);
    options.lags = 0;
    kpca_filter *filter = new_filter(3, options);
    for (size_t t = 1; t < ORACLE_ROWS; t++) {
        const double x[3] = {y[t - 1], t > 1 ? y[t - 2] : 0, t > 2 ? y[t - 3] : 0};
        kpca_filter_result ahead;
        kpca_filter_result result;
        assert_ok(kpca_filter_predict(filter, x, 1, &ahead, NULL));
        assert_ok(kpca_filter_step(filter, x, y[t], &result, NULL));
        assert_close(result.prediction, expected[t], 1e-8);
        assert_close(ahead.prediction, result.prediction, 0);
    }
    kpca_filter_free(filter);
}

static void divergence_stops_the_filter_and_names_the_parameter(void **state)
{
    (void)state;
    double y[ORACLE_ROWS];
    read_oracle("y", y);
    for (kpca_filter_algorithm a = KPCA_FILTER_KLMS; a <= KPCA_FILTER_MULTIKERNEL; a++) {
        kpca_filter_options options = oracle_options(a);
        options.step = 300;
        kpca_filter *filter = new_filter(0, options);
        kpca_error err;
        assert_int_equal(kpca_filter_run(filter, NULL, y, ORACLE_ROWS, NULL, &err),
                         KPCA_ERR_NUMERIC);
        assert_contains(err.message, "diverged at row");
        assert_contains(err.message, "`step`");
        assert_int_equal(kpca_filter_save(filter, scratch_path("state"), NULL), KPCA_ERR_NUMERIC);
        kpca_filter_free(filter);
    }
}

static void assert_refused(size_t inputs, kpca_filter_options options, const char *part)
{
    kpca_filter *filter = NULL;
    kpca_error err;
    assert_int_not_equal(kpca_filter_create(inputs, &options, &filter, &err), KPCA_OK);
    assert_null(filter);
    assert_contains(err.message, part);
}

static void wrong_options_are_refused_by_name(void **state)
{
    (void)state;
    kpca_filter_options options = options_of(KPCA_FILTER_AUTO);
    assert_refused(KPCA_FILTER_MAX_INPUTS + 1, options, "at most 1000");
    options.step = 0.5;
    assert_refused(0, options, "`algorithm=auto` has no `step`");
    options = options_of(KPCA_FILTER_KNLMS);
    options.coherence = 1.5;
    assert_refused(0, options, "`coherence` is 1.5");
    options.sigma[0] = options.sigma[1] = 1;
    assert_refused(0, options, "takes one `sigma`");
    options.horizon = 2;
    assert_refused(3, options, "`horizon` is for a series");
    options.atoms = SIZE_MAX;
    assert_refused(0, options, "`atoms`");
    options.interval = 90;
    assert_refused(0, options, "`interval` is 90");
    assert_refused(0, options_of(KPCA_FILTER_KRLS_T + 1), "unknown `algorithm`");
    assert_refused(0, (kpca_filter_options){0}, "kpca_filter_options_init");
}

static void a_refused_value_changes_nothing(void **state)
{
    (void)state;
    kpca_filter *series = new_filter(0, options_of(KPCA_FILTER_KLMS));
    kpca_filter *table = new_filter(1, options_of(KPCA_FILTER_KLMS));
    const double values[] = {1, 2, INFINITY};
    kpca_filter_result result;
    assert_int_equal(kpca_filter_run(series, NULL, values, 3, NULL, NULL), KPCA_ERR_INPUT);
    assert_int_equal(kpca_filter_step(table, &values[2], 1, NULL, NULL), KPCA_ERR_INPUT);
    assert_int_equal(kpca_filter_step(table, NULL, 1, NULL, NULL), KPCA_ERR_USAGE);
    assert_int_equal(kpca_filter_predict(series, values, 1, &result, NULL), KPCA_ERR_USAGE);
    assert_int_equal(kpca_filter_forecast(table, 1, &result, NULL), KPCA_ERR_USAGE);
    assert_int_equal(summary_of(series).rows + summary_of(table).rows, 0);
    kpca_filter_free(series);
    kpca_filter_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_named_filter_agrees_with_the_oracle),
        cmocka_unit_test(a_table_of_lags_is_the_same_as_its_series),
        cmocka_unit_test(divergence_stops_the_filter_and_names_the_parameter),
        cmocka_unit_test(wrong_options_are_refused_by_name),
        cmocka_unit_test(a_refused_value_changes_nothing),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
