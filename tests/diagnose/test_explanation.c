/* Importance and effects on functions for which both are known. */
#include "support/fitting.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double noise = 0.5;
static const double input_variance = 64.0 / 12; /* Uniform on [-4, 4]. */

static double plane_target(const double *x)
{
    return 2 * x[0] + 0.5 * x[1];
}

/* Shuffling an input of slope b adds 2 b^2 var(x) to the squared error. */
static double rise_for_slope(double slope)
{
    return sqrt(2 * slope * slope * input_variance + noise * noise) - noise;
}

static kpca_report *analyze_data(kpca_data data, kpca_options options)
{
    kpca_report *report = NULL;
    assert_ok(kpca_analyze(&data, NULL, &options, NULL, &report, NULL));
    return report;
}

/* A straight-line effect gets a wide kernel, so a ranking by width would put x1 last. */
static void importance_is_the_rise_in_error(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(300, 3, plane_target, noise, 1);
    for (int best = 0; best <= 1; best++) {
        kpca_options options = default_options();
        options.best = best;
        kpca_report *report = analyze_sample(&sample, NULL, options);
        assert_close(kpca_report_number(report, "importance.x1") / rise_for_slope(2), 1, 0.1);
        assert_close(kpca_report_number(report, "importance.x2") / rise_for_slope(0.5), 1, 0.1);
        assert_close(kpca_report_number(report, "importance.x3"), 0, 0.03);
        kpca_report_free(report);
    }
    free_sample(&sample);
}

static void an_effect_has_the_slope_of_the_function(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(300, 3, plane_target, noise, 2);
    kpca_report *report = analyze_sample(&sample, NULL, default_options());
    size_t rows = 0;
    const double *inputs = report_column(report, "effects", "input", &rows);
    const double *x = report_column(report, "effects", "x", NULL);
    const double *effect = report_column(report, "effects", "effect", NULL);
    size_t last = 0;
    while (last + 1 < rows && inputs[last + 1] == inputs[0]) {
        last++;
    }
    assert_close(inputs[0], 1, 0);
    assert_close((effect[last] - effect[0]) / (x[last] - x[0]), 2, 0.06);
    kpca_report_free(report);
    free_sample(&sample);
}

/* Shuffled alone, either copy would show only half of the effect. */
static void correlated_neighbours_are_shuffled_together(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(300, 3, flat_target, noise, 3);
    for (size_t i = 0; i < 300; i++) {
        kpca_column(&sample.x, 1)[i] = sample.x.data[i] + 0.02 * kpca_column(&sample.x, 1)[i];
        sample.y.data[i] += 2 * sample.x.data[i];
    }
    kpca_report *report = analyze_sample(&sample, NULL, default_options());
    const double *band = report_column(report, "importance", "band", NULL);
    assert_true(band[0] == band[1] && band[1] != band[2]);
    assert_close(kpca_report_number(report, "importance.x1") / rise_for_slope(2), 1, 0.1);
    assert_close(kpca_report_number(report, "importance.x2"),
                 kpca_report_number(report, "importance.x1"), 0);
    kpca_report_free(report);
    free_sample(&sample);
}

static void a_missing_cell_does_not_split_a_band(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(160, 3, plane_target, noise, 3);
    for (size_t i = 0; i < 160; i++) {
        kpca_column(&sample.x, 1)[i] = sample.x.data[i] + 0.02 * kpca_column(&sample.x, 1)[i];
    }
    sample.x.data[7] = NAN;
    kpca_options options = options_with_sigma(3);
    options.impute = 1;
    kpca_report *report = analyze_sample(&sample, NULL, options);
    const double *band = report_column(report, "importance", "band", NULL);
    assert_true(band[0] == band[1] && band[1] != band[2]);
    kpca_report_free(report);
    free_sample(&sample);
}

static void a_minor_input_beside_a_long_band_gets_no_effect(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(200, 5, flat_target, noise, 6);
    for (size_t i = 0; i < 200; i++) {
        for (size_t c = 1; c < 4; c++) {
            kpca_column(&sample.x, c)[i] = sample.x.data[i] + 0.02 * kpca_column(&sample.x, c)[i];
        }
        sample.y.data[i] += 2 * sample.x.data[i] + 0.2 * kpca_column(&sample.x, 4)[i];
    }
    kpca_report *report = analyze_sample(&sample, NULL, default_options());
    assert_true(kpca_report_number(report, "importance.x5") > 0);
    assert_null(kpca_report_table(report, "effects"));
    kpca_report_free(report);
    free_sample(&sample);
}

/* The levels add 0, 3 and 6, whose variance is 6. */
static void a_category_counts_once(void **state)
{
    (void)state;
    static const char *const levels[] = {"red", "green", "blue"};
    static const kpca_input inputs[] = {{.name = "size"},
                                        {"colour", KPCA_INPUT_CATEGORY, 3, levels}};
    owned_sample sample = draw_sample(300, 4, flat_target, noise, 4);
    for (size_t i = 0; i < 300; i++) {
        for (size_t level = 0; level < 3; level++) {
            kpca_column(&sample.x, 1 + level)[i] = i % 3 == level;
        }
        sample.y.data[i] += 3 * (double)(i % 3);
    }
    kpca_data data = data_of(&sample);
    data.inputs = inputs;
    data.input_count = COUNT_OF(inputs);
    kpca_report *report = analyze_data(data, default_options());
    assert_int_equal(kpca_report_table(report, "importance")->rows, 2);
    assert_close(kpca_report_number(report, "importance.colour"),
                 sqrt(2 * 6 + noise * noise) - noise, 0.3);
    kpca_report_free(report);
    free_sample(&sample);
}

/* With so many rows, a plain fit leaves out only a sample of them. */
static void the_worst_rows_are_found_among_all_rows(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(50000, 2, plane_target, noise, 5);
    for (size_t k = 1; k <= 5; k++) {
        sample.y.data[1000 * k] += 10 * (double)k;
    }
    kpca_options options = default_options();
    options.kernel = KPCA_KERNEL_LINEAR;
    kpca_report *report = analyze_sample(&sample, NULL, options);
    const char *worst = strstr(kpca_report_json(report), "\"worst_rows\"");
    for (size_t k = 1; k <= 5; k++) {
        char line[32];
        (void)snprintf(line, sizeof line, "\"line\":%zu,", 1000 * k);
        assert_contains(worst, line);
    }
    kpca_report_free(report);
    free_sample(&sample);
}

static void mae_and_r2_come_from_the_rows_left_out(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(200, 2, wave_target, 0.2, 5);
    kpca_report *report = analyze_sample(&sample, NULL, default_options());
    const double *target = report_column(report, "left_out", "target", NULL);
    const double *prediction = report_column(report, "left_out", "prediction", NULL);
    double absolute = 0;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < 200; i++) {
        absolute += fabs(target[i] - prediction[i]);
        sum += target[i];
        squares += target[i] * target[i];
    }
    const double rmse = rms_difference(target, prediction, 200);
    const double variance = squares / 200 - pow(sum / 200, 2);
    assert_close(kpca_report_number(report, "expected_error"), rmse, 1e-9);
    assert_close(kpca_report_number(report, "expected_mae"), absolute / 200, 1e-9);
    assert_close(kpca_report_number(report, "expected_r2"), 1 - rmse * rmse / variance, 1e-9);
    kpca_report_free(report);
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(importance_is_the_rise_in_error),
        cmocka_unit_test(an_effect_has_the_slope_of_the_function),
        cmocka_unit_test(correlated_neighbours_are_shuffled_together),
        cmocka_unit_test(a_missing_cell_does_not_split_a_band),
        cmocka_unit_test(a_minor_input_beside_a_long_band_gets_no_effect),
        cmocka_unit_test(a_category_counts_once),
        cmocka_unit_test(the_worst_rows_are_found_among_all_rows),
        cmocka_unit_test(mae_and_r2_come_from_the_rows_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
