/* The choice of a width, and of a width for each input. */
#include "support/fitting.h"

#include <math.h>

static void the_median_distance_skips_zeros(void **state)
{
    (void)state;
    double x[] = {0, 0, 0, 0, 2, 7};
    kpca_options options = default_options();
    options.standardize = 0;
    kpca_report *report = analyze_sample(&(owned_sample){{x, 6, 1}, {x, 6, 1}}, NULL, options);
    /* Of 2, 2, 2, 2, 5, 7, 7, 7, 7. */
    assert_close(kpca_report_number(report, "median_distance"), 5, 0);
    kpca_report_free(report);
}

/* A run at the chosen width must repeat what the scan found there, and the scan nothing better. */
static void each_estimator_gets_the_best_width_of_the_scan(void **state)
{
    (void)state;
    owned_sample train = draw_sample(150, 2, wave_target, 0.2, 1);
    owned_sample test = draw_sample(50, 2, wave_target, 0.2, 2);
    kpca_options options = default_options();
    kpca_report *chosen = analyze_sample(&train, &test, options);
    size_t count = 0;
    const double *truncated = report_column(chosen, "widths", "loo_error", &count);
    const double *ridge = report_column(chosen, "widths", "ridge_loo_error", NULL);
    assert_true(count >= 15);
    for (size_t i = 0; i < count; i++) {
        assert_true(truncated[i] >= kpca_report_number(chosen, "centered.loo_error") - 1e-9);
        assert_false(ridge[i] < kpca_report_number(chosen, "ridge.loo_error") - 1e-9);
    }
    options.sigma = kpca_report_number(chosen, "ridge.sigma");
    kpca_report *given = analyze_sample(&train, &test, options);
    assert_close(kpca_report_number(given, "ridge.loo_error"),
                 kpca_report_number(chosen, "ridge.loo_error"), 1e-9);
    assert_close(kpca_report_number(given, "ridge.test_error"),
                 kpca_report_number(chosen, "ridge.test_error"), 1e-9);
    kpca_report_free(given);
    kpca_report_free(chosen);
    free_sample(&train);
    free_sample(&test);
}

/* Two groups far apart put the median distance a thousand times above the signal's scale. */
static void the_scan_goes_on_below_its_first_octave(void **state)
{
    (void)state;
    owned_sample train = draw_sample(150, 1, sinc_target, 0.05, 1);
    for (size_t j = 0; j < 150; j++) {
        train.x.data[j] += 100 * (double)(j % 3);
    }
    const kpca_options options = default_options();
    kpca_report *analysis = analyze_sample(&train, NULL, options);
    assert_between(kpca_report_number(analysis, "sigma") /
                       kpca_report_number(analysis, "median_distance"),
                   1e-3, 1.0 / 32);
    assert_between(kpca_report_number(analysis, "centered.loo_error"), 0.04, 0.08);
    kpca_report_free(analysis);
    free_sample(&train);
}

static void a_large_table_is_scanned_on_a_sample_and_confirmed(void **state)
{
    (void)state;
    owned_sample train = draw_sample(4500, 1, sinc_target, 0.1, 1);
    const kpca_options options = default_options();
    kpca_report *analysis = analyze_sample(&train, NULL, options);
    size_t count = 0;
    const double *rows = report_column(analysis, "widths", "rows", &count);
    assert_true(rows[0] < 4500);
    assert_close(rows[count - 1], 4500, 0);
    assert_close(kpca_report_number(analysis, "centered.noise_sd"), 0.1, 0.005);
    assert_close(kpca_report_number(analysis, "ridge.loo_error"), 0.1, 0.005);
    const double *x = report_column(analysis, "fitted_curve", "x", &count);
    const double *fit = report_column(analysis, "fitted_curve", "fit", NULL);
    assert_true(count >= 100);
    for (size_t k = 0; k < count; k++) {
        assert_close(fit[k], sinc_target(&x[k]), 0.06);
    }
    kpca_report_free(analysis);
    free_sample(&train);
}

static double rippled_target(const double *x)
{
    return wave_target(x) + 0.1 * sin(3 * x[0]) * sin(3 * x[1]);
}

/* An analysis makes every trial at the full rank; a fit makes most of them at half of it. */
static void rough_trials_lead_to_the_same_width(void **state)
{
    (void)state;
    kpca_options options = default_options();
    options.solver = KPCA_SOLVER_LOW_RANK;
    for (options.rank = 60; options.rank <= 240; options.rank *= 2) {
        owned_sample train = draw_sample(2500, 2, rippled_target, 0.1, options.rank);
        kpca_report *analysis = analyze_sample(&train, NULL, options);
        const kpca_data data = data_of(&train);
        kpca_model *model = NULL;
        assert_ok(kpca_train(&data, NULL, &options, &model, NULL, NULL));
        assert_close(kpca_model_sigma(model), kpca_report_number(analysis, "sigma"), 0);
        kpca_model_free(model);
        kpca_report_free(analysis);
        free_sample(&train);
    }
}

/* Past 2000 rows the median distance, the scan and the pivots all come from samples. */
static void the_order_of_a_large_table_changes_nothing(void **state)
{
    (void)state;
    enum {
        ROWS = 2100
    };
    owned_sample train = draw_sample(ROWS, 2, wave_target, 0.1, 1);
    size_t backward[ROWS];
    for (size_t j = 0; j < ROWS; j++) {
        backward[j] = ROWS - 1 - j;
    }
    owned_sample reversed;
    assert_ok(kpca_matrix_gather(&reversed.x, kpca_view_of(&train.x), backward, ROWS, NULL));
    assert_ok(kpca_matrix_gather(&reversed.y, kpca_view_of(&train.y), backward, ROWS, NULL));
    kpca_options options = default_options();
    options.solver = KPCA_SOLVER_LOW_RANK;
    options.rank = 30;
    kpca_report *first = analyze_sample(&train, NULL, options);
    kpca_report *second = analyze_sample(&reversed, NULL, options);
    assert_close(kpca_report_number(first, "sigma"), kpca_report_number(second, "sigma"), 0);
    const double *fit = report_column(first, "fitted", "fit", NULL);
    const double *reversed_fit = report_column(second, "fitted", "fit", NULL);
    for (size_t j = 0; j < ROWS; j++) {
        assert_close(fit[j], reversed_fit[backward[j]], 1e-12);
        assert_close(fit[j], train.y.data[j], 0.6);
    }
    kpca_report_free(first);
    kpca_report_free(second);
    free_sample(&train);
    free_sample(&reversed);
}

/* The target curves in the first input, is linear in the second, and ignores the rest. */
static void learned_widths_rank_the_inputs(void **state)
{
    (void)state;
    owned_sample train = draw_sample(200, 5, wave_target, 0.1, 1);
    owned_sample test = draw_sample(200, 5, wave_target, 0.1, 2);
    kpca_options options = default_options();
    kpca_report *common = analyze_sample(&train, &test, options);
    options.per_column = 1;
    kpca_report *learned = analyze_sample(&train, &test, options);
    const double linear = kpca_report_number(learned, "column_widths.x2");
    assert_true(kpca_report_number(learned, "column_widths.x1") < linear);
    assert_true(kpca_report_number(learned, "column_widths.x3") > 3 * linear);
    assert_true(kpca_report_number(learned, "column_widths.x4") > 3 * linear);
    assert_true(kpca_report_number(learned, "column_widths.x5") > 3 * linear);
    assert_between(kpca_report_number(learned, "centered.test_error"), 0.08, 0.125);
    assert_true(kpca_report_number(common, "centered.test_error") > 0.2);
    kpca_report_free(common);
    kpca_report_free(learned);
    free_sample(&train);
    free_sample(&test);
}

static void a_large_fit_spares_the_other_variant(void **state)
{
    (void)state;
    owned_sample train = draw_sample(10001, 1, sinc_target, 0.1, 1);
    kpca_options options = default_options();
    options.sigma = 0.5;
    for (options.centered = 0; options.centered <= 1; options.centered++) {
        const kpca_data data = data_of(&train);
        kpca_model *model = NULL;
        kpca_report *report = NULL;
        assert_ok(kpca_train(&data, &data, &options, &model, &report, NULL));
        assert_int_equal(isnan(kpca_report_number(report, "uncentered.rank")) != 0,
                         options.centered);
        const double *errors = report_column(
            report, "errors", options.centered ? "centered_train" : "uncentered_train", NULL);
        assert_close(kpca_report_number(report, "test_error"), errors[kpca_model_components(model)],
                     1e-9);
        kpca_report_free(report);
        kpca_model_free(model);
    }
    free_sample(&train);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_distance_skips_zeros),
        cmocka_unit_test(each_estimator_gets_the_best_width_of_the_scan),
        cmocka_unit_test(the_scan_goes_on_below_its_first_octave),
        cmocka_unit_test(a_large_table_is_scanned_on_a_sample_and_confirmed),
        cmocka_unit_test(rough_trials_lead_to_the_same_width),
        cmocka_unit_test(the_order_of_a_large_table_changes_nothing),
        cmocka_unit_test(learned_widths_rank_the_inputs),
        cmocka_unit_test(a_large_fit_spares_the_other_variant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
