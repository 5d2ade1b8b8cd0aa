/* Whether the answers, and the warnings about them, are right on data whose truth is known. */
#include "experiment/toy_data.h"
#include "support/fitting.h"

#include <math.h>
#include <string.h>

/* Of the last analysis. */
static kpca_report *report;

static void analyze(const owned_sample *sample, kpca_options options)
{
    kpca_report_free(report);
    report = NULL;
    report = analyze_sample(sample, NULL, options);
}

static int free_report(void **state)
{
    (void)state;
    kpca_report_free(report);
    return 0;
}

/* Frees the sample. */
static bool gives_code(owned_sample sample, kpca_options options, const char *code)
{
    analyze(&sample, options);
    free_sample(&sample);
    return report_has_code(report, code);
}

/* These verdicts do not need the many folds that so few rows would get. */
static kpca_options two_folds(void)
{
    kpca_options options = default_options();
    options.folds = 2;
    return options;
}

static void assert_no_warning(void)
{
    const char *code = NULL;
    const char *message = NULL;
    if (kpca_report_warning(report, 0, &code, &message)) {
        fail_msg("%s: %s", code, message);
    }
}

static void sinc_gives_its_noise_level_and_no_warning(void **state)
{
    (void)state;
    const uint64_t draws = 12;
    double mean = 0;
    for (uint64_t seed = 1; seed <= draws; seed++) {
        owned_sample sample = draw_sample(400, 1, sinc_target, 0.1, seed);
        analyze(&sample, default_options());
        assert_no_warning();
        mean += kpca_report_number(report, "centered.noise_sd") / (double)draws;
        free_sample(&sample);
    }
    assert_close(mean, 0.1, 0.005);
}

static void the_toy_data_never_get_a_warning(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 50; seed++) {
        const kpca_toy_request request = {
            .n = 100, .psi = {.width = 0.2}, .noise = 0.1, .seed = seed};
        kpca_toy_sample toy;
        assert_ok(kpca_toy_draw(&toy, &request, NULL));
        analyze(&(owned_sample){toy.x, {toy.y, 100, 1}},
                seed <= 5 ? default_options() : two_folds());
        assert_close(kpca_report_number(report, "signal"), 1, 0);
        assert_no_warning();
        kpca_toy_free(&toy);
    }
}

static void pure_noise_has_no_signal_nine_times_in_ten(void **state)
{
    (void)state;
    int silent = 0;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        silent += gives_code(draw_sample(60, 2, flat_target, 1, seed), two_folds(), "no_signal");
    }
    assert_in_range(silent, 90, 100);
}

static owned_sample twice(owned_sample sample)
{
    const size_t half = sample.x.rows / 2;
    kpca_view_copy_to(kpca_view_rows(kpca_view_of(&sample.x), 0, half), sample.x.data + half,
                      sample.x.rows);
    memcpy(sample.y.data + half, sample.y.data, half * sizeof(double));
    return sample;
}

static void copies_and_learned_widths_do_not_pass_for_signal(void **state)
{
    (void)state;
    kpca_options options = two_folds();
    options.per_column = 1;
    int silent = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        silent += gives_code(twice(draw_sample(60, 3, flat_target, 1, seed)), options, "no_signal");
        assert_true(report_has_code(report, "duplicate_rows"));
    }
    assert_in_range(silent, 34, 40);
}

/* Few distinct rows, each seen often: without its repeats such a table shows nothing. */
static void a_contingency_table_keeps_its_signal(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(200, 2, wave_target, 1, 1);
    for (size_t j = 0; j < 200; j++) {
        sample.x.data[j] = sample.x.data[j] > 0;
        sample.x.data[200 + j] = sample.x.data[200 + j] > 0;
        sample.y.data[j] = sample.y.data[j] > 3 ? 1 : -1;
    }
    assert_false(gives_code(sample, default_options(), "no_signal"));
}

/* The signal explains 1% of the variance: 3 parts in 300 rows, but 60 in 6000. */
static void a_weak_signal_is_found_in_many_rows(void **state)
{
    (void)state;
    assert_false(
        gives_code(draw_sample(6000, 2, wave_target, 13, 1), options_with_sigma(2), "no_signal"));
}

static double plane_target(const double *x)
{
    return x[0] - 2 * x[1];
}

static double bowl_target(const double *x)
{
    return x[0] * x[0] + x[1] * x[2];
}

static void useless_widths_are_named(void **state)
{
    (void)state;
    assert_true(gives_code(draw_sample(100, 2, wave_target, 0.1, 1), options_with_sigma(0.01),
                           "width_too_small"));
    assert_true(gives_code(draw_sample(100, 1, sinc_target, 0.1, 1), options_with_sigma(1e4),
                           "width_too_large"));
    assert_false(gives_code(draw_sample(100, 1, sinc_target, 0.1, 1), options_with_sigma(0.4),
                            "width_too_large"));
    assert_no_warning();
}

static void a_signal_that_outlasts_the_search_is_named(void **state)
{
    (void)state;
    assert_true(gives_code(draw_sample(60, 3, bowl_target, 0, 1), options_with_sigma(3),
                           "components_at_cap"));
    assert_true(report_has_code(report, "ridge_better"));
}

static void a_linear_target_is_recognized(void **state)
{
    (void)state;
    int linear = 0;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        linear +=
            gives_code(draw_sample(100, 2, plane_target, 0.1, seed), two_folds(), "widest_kernel");
        assert_false(
            gives_code(draw_sample(100, 2, wave_target, 0.1, seed), two_folds(), "widest_kernel"));
    }
    assert_in_range(linear, 8, 10);
    assert_true(gives_code(draw_sample(100, 2, plane_target, 0.1, 1), options_with_sigma(0.4),
                           "linear_better"));
}

static void an_approximation_is_never_silent(void **state)
{
    (void)state;
    kpca_options options = options_with_sigma(0.2);
    options.solver = KPCA_SOLVER_LOW_RANK;
    options.rank = 10;
    assert_true(gives_code(draw_sample(200, 2, wave_target, 0.1, 1), options, "approximate"));
    assert_true(report_has_code(report, "rows_missed"));
}

static void a_row_that_fits_itself_is_named(void **state)
{
    (void)state;
    double x[2][8] = {{1, 0, 0, 0, 0, 0, 0, 0}, {1, 2, 3, 4, 5, 6, 7, 8}};
    double y[] = {4, 6, 9, 12, 15, 18, 21, 24};
    kpca_options options = default_options();
    options.kernel = KPCA_KERNEL_LINEAR;
    analyze(&(owned_sample){{&x[0][0], 8, 2}, {y, 8, 1}}, options);
    assert_true(report_has_code(report, "leverage_one"));
    /* Refits find y = 3 x_2 exactly, so only the first row is missed, by 1. */
    assert_close(kpca_report_number(report, "linear.loo_error"), sqrt(1.0 / 8), 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sinc_gives_its_noise_level_and_no_warning),
        cmocka_unit_test(the_toy_data_never_get_a_warning),
        cmocka_unit_test(pure_noise_has_no_signal_nine_times_in_ten),
        cmocka_unit_test(copies_and_learned_widths_do_not_pass_for_signal),
        cmocka_unit_test(a_contingency_table_keeps_its_signal),
        cmocka_unit_test(a_weak_signal_is_found_in_many_rows),
        cmocka_unit_test(useless_widths_are_named),
        cmocka_unit_test(a_signal_that_outlasts_the_search_is_named),
        cmocka_unit_test(a_linear_target_is_recognized),
        cmocka_unit_test(an_approximation_is_never_silent),
        cmocka_unit_test(a_row_that_fits_itself_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, free_report);
}
