#include "analysis/geometry.h"
#include "analysis/likelihood.h"
#include "support/check.h"
#include "support/samples.h"

#include <math.h>

static void analyze(kpca_analysis *analysis, const owned_sample *train, const owned_sample *test,
                    const kpca_options *options)
{
    assert_ok(kpca_analyze(analysis, sample_of(train), test ? sample_of(test) : (kpca_sample){0},
                           options, KPCA_TO_REPORT, test_runtime(), NULL, NULL));
}

static void the_median_distance_skips_zeros(void **state)
{
    (void)state;
    const double x[] = {0, 0, 0, 0, 2, 7};
    const kpca_population rows = {.from = {.x = kpca_view_of_vector(x, 6), .y = x}, .count = 6};
    double median = 0;
    assert_ok(kpca_median_distance(&rows, &median, NULL));
    assert_close(median, 5, 0); /* Of 2, 2, 2, 2, 5, 7, 7, 7, 7. */
}

/* A run at the chosen width must repeat what the scan found there, and the scan nothing better. */
static void each_estimator_gets_the_best_width_of_the_scan(void **state)
{
    (void)state;
    owned_sample train = draw_sample(150, 2, wave_target, 0.2, 1);
    owned_sample test = draw_sample(50, 2, wave_target, 0.2, 2);
    kpca_options options = default_options();
    kpca_analysis chosen;
    analyze(&chosen, &train, &test, &options);
    assert_true(chosen.scan.count >= 15);
    for (size_t i = 0; i < chosen.scan.count; i++) {
        const kpca_width_trial *trial = &chosen.scan.trials[i];
        assert_true(trial->loo_error >= chosen.pipeline.variants[KPCA_CENTERED].loo_error - 1e-9);
        assert_false(trial->ridge_loo_error < chosen.ridge.loo_error - 1e-9);
    }
    options.sigma = chosen.ridge_sigma;
    kpca_analysis given;
    analyze(&given, &train, &test, &options);
    assert_close(given.ridge.loo_error, chosen.ridge.loo_error, 1e-9);
    assert_close(given.ridge.test_error, chosen.ridge.test_error, 1e-9);
    kpca_analysis_free(&given);
    kpca_analysis_free(&chosen);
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
    kpca_analysis analysis;
    analyze(&analysis, &train, NULL, &options);
    assert_between(analysis.kernel.sigma / analysis.median_distance, 1e-3, 1.0 / 32);
    assert_between(analysis.pipeline.variants[KPCA_CENTERED].loo_error, 0.04, 0.08);
    kpca_analysis_free(&analysis);
    free_sample(&train);
}

static void a_large_table_is_scanned_on_a_sample_and_confirmed(void **state)
{
    (void)state;
    owned_sample train = draw_sample(4500, 1, sinc_target, 0.1, 1);
    const kpca_options options = default_options();
    kpca_analysis analysis;
    analyze(&analysis, &train, NULL, &options);
    assert_true(analysis.scan.trials[0].rows < 4500);
    assert_int_equal(analysis.scan.trials[analysis.scan.count - 1].rows, 4500);
    assert_close(analysis.pipeline.variants[KPCA_CENTERED].noise.sd, 0.1, 0.005);
    assert_close(analysis.ridge.loo_error, 0.1, 0.005);
    for (size_t k = 0; k < analysis.curve.count; k++) {
        assert_close(analysis.curve.fit[k], sinc_target(&analysis.curve.x[k]), 0.06);
    }
    kpca_analysis_free(&analysis);
    free_sample(&train);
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
    kpca_analysis first;
    kpca_analysis second;
    analyze(&first, &train, NULL, &options);
    analyze(&second, &reversed, NULL, &options);
    assert_close(first.kernel.sigma, second.kernel.sigma, 0);
    for (size_t j = 0; j < ROWS; j++) {
        assert_close(first.rows.fit[j], second.rows.fit[backward[j]], 1e-12);
        assert_close(first.rows.fit[j], train.y.data[j], 0.6);
    }
    kpca_analysis_free(&first);
    kpca_analysis_free(&second);
    free_sample(&train);
    free_sample(&reversed);
}

static void the_likelihood_has_the_gradient_it_reports(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(40, 3, wave_target, 0.1, 1);
    for (kpca_kernel_type type = 0; kpca_kernel_name(type); type++) {
        kpca_likelihood likelihood;
        assert_ok(kpca_likelihood_new(&likelihood, sample_of(&sample), type, NULL));
        double logs[] = {0.5, 1, 1.5, -3};
        double gradient[4];
        for (size_t k = 0; kpca_kernel_has_width(type) && k < 4; k++) {
            (void)kpca_likelihood_cost(&likelihood, logs, gradient);
            logs[k] += 1e-5;
            const double above = kpca_likelihood_cost(&likelihood, logs, NULL);
            logs[k] -= 2e-5;
            const double below = kpca_likelihood_cost(&likelihood, logs, NULL);
            assert_close(gradient[k], (above - below) / 2e-5, 1e-8);
        }
        kpca_likelihood_free(&likelihood);
    }
    free_sample(&sample);
}

/* The target curves in the first input, is linear in the second, and ignores the rest. */
static void learned_widths_rank_the_inputs(void **state)
{
    (void)state;
    owned_sample train = draw_sample(200, 5, wave_target, 0.1, 1);
    owned_sample test = draw_sample(200, 5, wave_target, 0.1, 2);
    kpca_options options = default_options();
    kpca_analysis common;
    kpca_analysis learned;
    analyze(&common, &train, &test, &options);
    options.per_column = 1;
    analyze(&learned, &train, &test, &options);
    assert_true(learned.column_widths[0] < learned.column_widths[1]);
    for (size_t c = 2; c < 5; c++) {
        assert_true(learned.column_widths[c] > 3 * learned.column_widths[1]);
    }
    assert_between(learned.pipeline.variants[KPCA_CENTERED].test_error, 0.08, 0.125);
    assert_true(common.pipeline.variants[KPCA_CENTERED].test_error > 0.2);
    kpca_analysis_free(&common);
    kpca_analysis_free(&learned);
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
        kpca_analysis analysis;
        assert_ok(kpca_analyze(&analysis, sample_of(&train), sample_of(&train), &options,
                               KPCA_TO_FIT, test_runtime(), NULL, NULL));
        const kpca_variant_result *variants = analysis.pipeline.variants;
        assert_int_equal(variants[KPCA_UNCENTERED].spectrum.x.rows, options.centered ? 0 : 10001);
        const kpca_variant_result *fitted = &variants[kpca_options_variant(&options)];
        assert_close(fitted->test_error, fitted->train[fitted->components], 1e-9);
        kpca_analysis_free(&analysis);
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
        cmocka_unit_test(the_order_of_a_large_table_changes_nothing),
        cmocka_unit_test(the_likelihood_has_the_gradient_it_reports),
        cmocka_unit_test(learned_widths_rank_the_inputs),
        cmocka_unit_test(a_large_fit_spares_the_other_variant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
