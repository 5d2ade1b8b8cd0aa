/* The search makes discrete choices, so the whole filter is held against the noise in its stream,
 * which no predictor can beat. */
#include "support/streams.h"

enum {
    ROWS = 1000,
    LONG_ROWS = 8500 /* Past two windows. */
};

static const double noise = 0.05;

static double x[2 * LONG_ROWS], y[LONG_ROWS], damaged[LONG_ROWS];
static kpca_filter_result results[LONG_ROWS];

static kpca_filter_summary run_auto(size_t inputs, const double *targets, size_t rows)
{
    return run_filter(inputs, oracle_options(KPCA_FILTER_AUTO), x, targets, rows, results);
}

static void draw_series_to_damage(void)
{
    draw_series(y, ROWS);
    memcpy(damaged, y, sizeof y);
}

static void a_series_is_predicted_down_to_its_noise(void **state)
{
    (void)state;
    draw_series(y, LONG_ROWS);
    const kpca_filter_summary summary = run_auto(0, y, LONG_ROWS);
    assert_between(rmse_between(results, y, 500, 1500), 0.9 * noise, 1.15 * noise);
    assert_between(summary.recent.filter, 0.95 * noise, 1.07 * noise);
    assert_between(summary.recent.linear, 5 * noise, summary.recent.previous);
    assert_between(summary.coverage, 0.89, 0.91);
    assert_int_equal(summary.spikes, 0);
}

static void the_units_do_not_matter(void **state)
{
    (void)state;
    const double changes[][2] = {{1e9, 0}, {1e-9, 0}, {1, 1e6}, {1e90, 0}};
    draw_series(y, ROWS);
    const double plain = run_auto(0, y, ROWS / 2).recent.filter;
    for (size_t c = 0; c < COUNT_OF(changes); c++) {
        for (size_t t = 0; t < ROWS; t++) {
            damaged[t] = changes[c][0] * y[t] + changes[c][1];
        }
        assert_close(run_auto(0, damaged, ROWS / 2).recent.filter / changes[c][0] / plain, 1, 0.1);
    }
}

static void a_sine_is_predicted_to_rounding(void **state)
{
    (void)state;
    for (size_t t = 0; t < ROWS; t++) {
        y[t] = sin(0.1 * (double)t);
    }
    assert_between(run_auto(0, y, ROWS).recent.filter, 0, 1e-8);
}

static void spikes_and_gaps_leave_no_trace(void **state)
{
    (void)state;
    draw_series_to_damage();
    damaged[10] = 1000;
    for (size_t t = 100; t < 700; t += 50) {
        damaged[t] = t % 100 == 0 ? 50 : NAN;
    }
    const kpca_filter_summary summary = run_auto(0, damaged, ROWS);
    assert_int_equal(summary.spikes, 7);
    assert_int_equal(summary.missing_targets, 6);
    assert_true(results[100].spike && !results[100].learned && !results[150].learned);
    assert_between(rmse_between(results, y, 700, ROWS), 0, 1.25 * noise);
}

static void a_spike_among_the_first_rows_is_removed_later(void **state)
{
    (void)state;
    draw_series_to_damage();
    damaged[3] = -1e6;
    damaged[200] = 50;
    run_auto(0, damaged, ROWS);
    assert_true(results[200].spike);
    assert_between(rmse_between(results, y, 500, ROWS), 0, 1.25 * noise);
}

static void glitches_within_the_range_are_learned_to_be_spikes(void **state)
{
    (void)state;
    double squares = 0;
    draw_series(y, LONG_ROWS);
    memcpy(damaged, y, sizeof y);
    for (size_t t = 1000; t < 3000; t += 50) {
        damaged[t] -= copysign(0.8, y[t]);
    }
    run_auto(0, damaged, 3000);
    assert_true(results[1000].learned);
    for (size_t t = 2000; t < 3000; t += 50) {
        assert_true(results[t].spike);
        squares += pow(results[t + 1].prediction - y[t + 1], 2) / 20;
    }
    /* The lag is now off by one innovation, and the map's slope is at most 3. */
    assert_between(sqrt(squares), 0, 3.2 * noise);
}

static void real_surprises_are_believed(void **state)
{
    (void)state;
    kpca_random random = kpca_random_start(1, KPCA_STREAM_TRAIN_NOISE, 0);
    for (size_t t = 0; t < ROWS; t++) {
        const double level = t < 16 ? (double)(t % 2) : kpca_random_uniform(&random);
        y[t] = t < 16 || t % 40 == 0 ? level : y[t - 1] + 0.002 * kpca_random_normal(&random);
    }
    assert_int_equal(run_auto(0, y, ROWS).spikes, 0);
}

static void regular_pulses_are_learned(void **state)
{
    (void)state;
    kpca_random random = kpca_random_start(1, KPCA_STREAM_TRAIN_NOISE, 0);
    for (size_t t = 0; t < ROWS; t++) {
        y[t] = (t % 20 == 19 ? 3 : 0) + noise * kpca_random_normal(&random);
    }
    const kpca_filter_summary summary = run_auto(0, y, ROWS);
    assert_in_range(summary.spikes, 1, 4);
    assert_between(rmse_between(results, y, 500, ROWS), 0, 1.5 * noise);
}

static void a_rare_input_explains_a_wild_target_but_a_clock_does_not(void **state)
{
    (void)state;
    for (int is_clock = 0; is_clock <= 1; is_clock++) {
        draw_table(x, y, ROWS);
        for (size_t t = 0; t < ROWS; t++) {
            const bool rare = t > 200 && t % 50 == 0;
            x[2 * t + 1] = is_clock ? (double)t : rare;
            y[t] += (rare ? 20 : 0);
        }
        assert_int_equal(run_auto(2, y, ROWS).spikes, is_clock ? 15 : 3);
        assert_close(results[950].prediction, is_clock ? y[950] - 20 : y[950], 2);
    }
}

static void one_useful_input_is_found_among_thirty(void **state)
{
    (void)state;
    enum {
        INPUTS = 30,
        WIDE_ROWS = 550
    };
    kpca_random random = kpca_random_start(1, KPCA_STREAM_TRAIN_INPUTS, 0);
    for (size_t t = 0; t < WIDE_ROWS; t++) {
        for (size_t j = 0; j < INPUTS; j++) {
            x[t * INPUTS + j] = kpca_random_normal(&random);
        }
        y[t] = cos(2 * x[t * INPUTS + 7]) + noise * kpca_random_normal(&random);
    }
    /* The target has the sd 0.7, and no linear part. */
    assert_between(run_auto(INPUTS, y, WIDE_ROWS).recent.filter, 0, 0.3);
}

static void a_jump_in_level_is_believed_at_the_third_row(void **state)
{
    (void)state;
    draw_series(y, ROWS);
    for (size_t t = 500; t < ROWS; t++) {
        y[t] += 20;
    }
    const kpca_filter_summary summary = run_auto(0, y, ROWS);
    assert_true(results[500].spike && results[501].spike && results[502].learned);
    assert_true(summary.switches > 0);
    assert_between(rmse_between(results, y, 700, ROWS), 0, 2 * noise);
}

static void a_burst_of_wild_values_leaves_no_trap(void **state)
{
    (void)state;
    draw_series(y, LONG_ROWS);
    for (size_t t = 500; t < 520; t++) {
        y[t] = -999;
    }
    run_auto(0, y, 4000);
    assert_between(rmse_between(results, y, 1100, 4000), 0, 3 * noise);
}

static void a_stuck_sensor_does_not_erase_what_was_learned(void **state)
{
    (void)state;
    draw_series(y, LONG_ROWS);
    for (size_t t = 600; t < 8000; t++) {
        y[t] = y[599];
    }
    run_auto(0, y, LONG_ROWS);
    assert_close(results[7999].prediction, y[599], 1e-6);
    assert_between(rmse_between(results, y, 8100, LONG_ROWS), 0, 1.5 * noise);
}

static void a_constant_is_predicted_as_itself(void **state)
{
    (void)state;
    for (size_t t = 0; t < 200; t++) {
        x[2 * t] = x[2 * t + 1] = y[t] = 7;
    }
    for (size_t inputs = 0; inputs <= 2; inputs += 2) {
        assert_between(run_auto(inputs, y, 200).errors.filter, 0, 1e-13);
    }
}

static void a_switch_is_noticed_and_followed(void **state)
{
    (void)state;
    draw_table(x, y, ROWS);
    for (size_t t = 600; t < ROWS; t++) {
        y[t] = 1 - y[t];
    }
    const kpca_filter_summary summary = run_auto(2, y, ROWS);
    assert_between(rmse_between(results, y, 300, 600), 0, 1.25 * noise);
    assert_between(rmse_between(results, y, 700, ROWS), 0, 1.5 * noise);
    assert_true(summary.switches > 0);
}

static void wild_and_missing_inputs_are_passed_over(void **state)
{
    (void)state;
    draw_table(x, y, ROWS);
    x[200] = -9999;
    x[0] = x[401] = NAN;
    const kpca_filter_summary summary = run_auto(2, y, ROWS);
    assert_true(isnan(results[1].prediction) && results[2].prediction == y[1]);
    assert_true(results[100].spike);
    assert_true(isfinite(results[200].prediction) && !results[200].learned);
    assert_int_equal(summary.missing_inputs, 2);
    assert_between(summary.recent.filter, 0, 1.2 * noise);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_series_is_predicted_down_to_its_noise),
        cmocka_unit_test(the_units_do_not_matter),
        cmocka_unit_test(a_sine_is_predicted_to_rounding),
        cmocka_unit_test(spikes_and_gaps_leave_no_trace),
        cmocka_unit_test(a_spike_among_the_first_rows_is_removed_later),
        cmocka_unit_test(glitches_within_the_range_are_learned_to_be_spikes),
        cmocka_unit_test(real_surprises_are_believed),
        cmocka_unit_test(regular_pulses_are_learned),
        cmocka_unit_test(a_rare_input_explains_a_wild_target_but_a_clock_does_not),
        cmocka_unit_test(one_useful_input_is_found_among_thirty),
        cmocka_unit_test(a_jump_in_level_is_believed_at_the_third_row),
        cmocka_unit_test(a_burst_of_wild_values_leaves_no_trap),
        cmocka_unit_test(a_stuck_sensor_does_not_erase_what_was_learned),
        cmocka_unit_test(a_constant_is_predicted_as_itself),
        cmocka_unit_test(a_switch_is_noticed_and_followed),
        cmocka_unit_test(wild_and_missing_inputs_are_passed_over),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
