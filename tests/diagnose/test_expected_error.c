/* The expected error against refits that the test makes itself, and against new rows. */
#include "base/random.h"
#include "base/statistics.h"
#include "support/fitting.h"
#include "support/run.h"

#include <math.h>
#include <stdlib.h>

static kpca_report *train(kpca_data data, const kpca_data *test, kpca_options options)
{
    kpca_model *model = NULL;
    kpca_report *report = NULL;
    assert_ok(kpca_train(&data, test, &options, &model, &report, NULL));
    kpca_model_free(model);
    return report;
}

static double expected_error(const kpca_report *report, const char *source)
{
    assert_string_equal(json_text(kpca_report_json(report), "expected_error_by"), source);
    return kpca_report_number(report, "expected_error");
}

/* Row i is in group i / size. The caller frees it. */
static size_t *consecutive_groups(size_t rows, size_t size)
{
    size_t *groups = calloc(rows, sizeof *groups);
    assert_non_null(groups);
    for (size_t i = 0; i < rows; i++) {
        groups[i] = i / size;
    }
    return groups;
}

static owned_sample pick_rows(const owned_sample *sample, const size_t *rows, size_t count)
{
    owned_sample picked;
    assert_ok(kpca_matrix_new(&picked.x, count, sample->x.cols, NULL));
    assert_ok(kpca_matrix_new(&picked.y, count, 1, NULL));
    kpca_view_gather_to(kpca_view_of(&sample->x), rows, count, picked.x.data);
    kpca_view_gather_to(kpca_view_of(&sample->y), rows, count, picked.y.data);
    return picked;
}

typedef struct {
    size_t size;  /* Of each block of rows that is held out. */
    size_t first; /* Earlier rows are never held out. */
    bool forward; /* Learn only from the rows before the block. */
    const size_t *groups;
} refit_plan;

static double block_squares(const owned_sample *sample, kpca_options options, refit_plan plan,
                            size_t start)
{
    size_t rows[256];
    size_t groups[256];
    size_t count = 0;
    assert_true(sample->x.rows <= COUNT_OF(rows));
    for (size_t i = 0; i < sample->x.rows; i++) {
        if (i < start || (i >= start + plan.size && !plan.forward)) {
            groups[count] = plan.groups ? plan.groups[i] : 0;
            rows[count++] = i;
        }
    }
    owned_sample learned = pick_rows(sample, rows, count);
    kpca_data data = data_of(&learned);
    data.groups = plan.groups ? groups : NULL;
    kpca_model *model = fit_data(data, options);
    kpca_matrix predictions = predict_rows(model, &sample->x);
    const double rms = rms_difference(predictions.data + start, sample->y.data + start, plan.size);
    kpca_matrix_free(&predictions);
    kpca_model_free(model);
    free_sample(&learned);
    return rms * rms * (double)plan.size;
}

static double error_of_refits(const owned_sample *sample, kpca_options options, refit_plan plan)
{
    double squares = 0;
    for (size_t start = plan.first; start < sample->x.rows; start += plan.size) {
        squares += block_squares(sample, options, plan, start);
    }
    return sqrt(squares / (double)(sample->x.rows - plan.first));
}

/* Nothing is left to choose or to scale, so ridge's formulas are exact. */
static kpca_options fixed_ridge(void)
{
    kpca_options options = options_with_sigma(2);
    options.estimator = KPCA_ESTIMATOR_RIDGE;
    options.rho = 0.05;
    options.standardize = 0;
    return options;
}

static void many_clean_rows_keep_leave_one_out(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(250, 2, wave_target, 0.2, 1);
    kpca_report *report = train(data_of(&sample), NULL, default_options());
    assert_close(expected_error(report, "leave-one-out"),
                 kpca_report_number(report, "centered.loo_error"), 1e-12);
    kpca_report_free(report);
    free_sample(&sample);
}

static void few_rows_repeat_every_choice(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(20, 2, wave_target, 0.1, 2);
    kpca_report *report = train(data_of(&sample), NULL, default_options());
    kpca_options quick = default_options();
    quick.folds = 2;
    assert_close(expected_error(report, "folds"),
                 error_of_refits(&sample, quick, (refit_plan){.size = 1}), 1e-7);
    kpca_report_free(report);
    free_sample(&sample);
}

static void the_formula_for_groups_equals_refits(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(120, 2, wave_target, 0.2, 3);
    size_t *groups = consecutive_groups(120, 6);
    kpca_data data = data_of(&sample);
    data.groups = groups;
    kpca_report *report = train(data, NULL, fixed_ridge());
    assert_true(isnan(kpca_report_number(report, "folds")));
    assert_close(expected_error(report, "groups"),
                 error_of_refits(&sample, fixed_ridge(), (refit_plan){.size = 6}), 1e-9);
    kpca_report_free(report);
    free(groups);
    free_sample(&sample);
}

static void folds_keep_groups_whole_and_choose_by_them(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(80, 2, wave_target, 0.2, 4);
    size_t *groups = consecutive_groups(80, 10);
    kpca_data data = data_of(&sample);
    data.groups = groups;
    kpca_options options = default_options();
    options.folds = 8;
    kpca_report *report = train(data, NULL, options);
    options.folds = 2;
    assert_close(expected_error(report, "folds"),
                 error_of_refits(&sample, options, (refit_plan){.size = 10, .groups = groups}),
                 1e-7);
    kpca_report_free(report);
    free(groups);
    free_sample(&sample);
}

/* With two groups each fold learns from one, and has no other group to choose d and the
 * width by. */
static void a_fold_of_one_group_chooses_by_its_rows(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(120, 2, wave_target, 0.2, 4);
    size_t *groups = consecutive_groups(120, 60);
    kpca_data data = data_of(&sample);
    data.groups = groups;
    kpca_report *report = train(data, NULL, default_options());
    kpca_options quick = default_options();
    quick.folds = 2;
    assert_close(expected_error(report, "groups"),
                 error_of_refits(&sample, quick, (refit_plan){.size = 60}), 1e-7);
    kpca_report_free(report);
    free(groups);
    free_sample(&sample);
}

static void groups_of_thousands_are_refitted(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(3300, 1, sinc_target, 0.1, 5);
    size_t *groups = consecutive_groups(3300, 1100);
    kpca_data data = data_of(&sample);
    data.groups = groups;
    kpca_report *report = train(data, NULL, options_with_sigma(0.4));
    assert_close(expected_error(report, "groups"), 0.1, 0.005);
    kpca_report_free(report);
    free(groups);
    free_sample(&sample);
}

static void ordered_rows_are_predicted_from_earlier_ones(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(100, 2, wave_target, 0.2, 6);
    kpca_options options = fixed_ridge();
    options.ordered = 1;
    options.folds = 5;
    kpca_report *report = train(data_of(&sample), NULL, options);
    const refit_plan later_half = {.size = 10, .first = 50, .forward = true};
    assert_close(expected_error(report, "forward"),
                 error_of_refits(&sample, fixed_ridge(), later_half), 1e-9);
    kpca_report_free(report);
    free_sample(&sample);
}

/* Each of four days has its own level, which the other rows of that day would give away. */
static void rows_of_one_date_are_predicted_together(void **state)
{
    (void)state;
    static const kpca_input inputs[] = {{.name = "dose"}, {.name = "day", .kind = KPCA_INPUT_DATE}};
    static const double levels[] = {0, 3, -2, 4};
    owned_sample sample = draw_sample(200, 2, flat_target, 0.2, 6);
    for (size_t i = 0; i < 200; i++) {
        const size_t day = i / 50;
        kpca_column(&sample.x, 1)[i] = 4 * (double)day;
        sample.y.data[i] += levels[day];
    }
    kpca_data data = data_of(&sample);
    data.inputs = inputs;
    data.input_count = COUNT_OF(inputs);
    kpca_report *report = train(data, NULL, fixed_ridge());
    const refit_plan later_days = {.size = 50, .first = 100, .forward = true};
    assert_close(expected_error(report, "forward"),
                 error_of_refits(&sample, fixed_ridge(), later_days), 1e-9);
    kpca_report_free(report);

    kpca_set_constant(kpca_column(&sample.x, 1), 200, 0);
    report = train(data, NULL, fixed_ridge());
    assert_true(expected_error(report, "leave-one-out") > 0);
    kpca_report_free(report);
    free_sample(&sample);
}

static void test_rows_take_no_part(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(60, 2, wave_target, 0.2, 7);
    owned_sample other = draw_sample(60, 2, flat_target, 5, 8);
    const kpca_data test = data_of(&other);
    kpca_report *alone = train(data_of(&sample), NULL, default_options());
    kpca_report *tested = train(data_of(&sample), &test, default_options());
    assert_close(expected_error(tested, "folds"), expected_error(alone, "folds"), 1e-12);
    kpca_report_free(alone);
    kpca_report_free(tested);
    free_sample(&sample);
    free_sample(&other);
}

/* Three scans of each of 30 samples, which share a target that is standard normal noise. */
static owned_sample draw_scans(uint64_t seed, double scan_noise)
{
    owned_sample samples = draw_sample(30, 5, flat_target, 1, seed);
    size_t *rows = consecutive_groups(90, 3);
    owned_sample scans = pick_rows(&samples, rows, 90);
    kpca_random random = kpca_random_start(seed, KPCA_STREAM_TRAIN_NOISE, 0);
    for (size_t k = 0; k < scans.x.rows * scans.x.cols; k++) {
        scans.x.data[k] += scan_noise * kpca_random_normal(&random);
    }
    free(rows);
    free_sample(&samples);
    return scans;
}

static void repeated_scans_of_noise_have_no_signal(void **state)
{
    (void)state;
    kpca_options options = default_options();
    options.folds = 5;
    double errors[20];
    int signals = 0;
    for (size_t draw = 0; draw < COUNT_OF(errors); draw++) {
        owned_sample scans = draw_scans(draw + 1, draw % 2 == 0 ? 0.05 : 0);
        kpca_report *report = train(data_of(&scans), NULL, options);
        assert_true(report_has_code(report, "replicates"));
        errors[draw] = expected_error(report, "folds");
        signals += kpca_report_number(report, "signal") == 1;
        kpca_report_free(report);
        free_sample(&scans);
    }
    assert_in_range(signals, 0, 2);
    assert_between(kpca_select_median(errors, COUNT_OF(errors)), 0.8, 1.25);
}

/* On so many rows a sample of the twins decides. Copies of pure noise are found out only by a fit
 * that is close enough to learn them. */
static void twins_among_many_rows_count_only_if_they_change_the_error(void **state)
{
    (void)state;
    enum {
        SAMPLES = 1000,
        COPIES = 9,
        ROWS = SAMPLES * COPIES
    };
    owned_sample samples = draw_sample(SAMPLES, 3, flat_target, 1, 1);
    size_t *rows = consecutive_groups(ROWS, COPIES);
    owned_sample copies = pick_rows(&samples, rows, ROWS);
    for (int close = 0; close <= 1; close++) {
        kpca_options options = fixed_ridge();
        options.solver = KPCA_SOLVER_LOW_RANK;
        options.rank = close ? 200 : 10;
        kpca_report *report = train(data_of(&copies), NULL, options);
        assert_int_equal(report_has_code(report, "replicates"), close);
        assert_between(expected_error(report, close ? "groups" : "leave-one-out"), 0.95, 1.3);
        kpca_report_free(report);
    }
    free(rows);
    free_sample(&samples);
    free_sample(&copies);
}

/* New rows will repeat the design's points too, so its repeats are no twins. */
static void a_repeated_design_keeps_leave_one_out(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(200, 2, flat_target, 0.3, 9);
    for (size_t i = 0; i < 200; i++) {
        const double x[] = {(double)(i % 8), (double)(i / 8 % 5)};
        sample.x.data[i] = x[0];
        sample.x.data[200 + i] = x[1];
        sample.y.data[i] += wave_target(x);
    }
    kpca_report *report = train(data_of(&sample), NULL, default_options());
    assert_false(report_has_code(report, "replicates"));
    assert_close(expected_error(report, "leave-one-out"), 0.3, 0.05);
    kpca_report_free(report);
    free_sample(&sample);
}

/* Eight widths are learned from 25 rows, so the leave-one-out error is far too low. */
static void widths_learned_from_few_rows_do_not_flatter(void **state)
{
    (void)state;
    kpca_options options = default_options();
    options.per_column = 1;
    double by_expected[7];
    double by_loo[7];
    for (size_t draw = 0; draw < COUNT_OF(by_loo); draw++) {
        owned_sample sample = draw_sample(25, 8, wave_target, 1, draw + 1);
        owned_sample fresh = draw_sample(1000, 8, wave_target, 1, draw + 100);
        const kpca_data test = data_of(&fresh);
        kpca_report *report = train(data_of(&sample), &test, options);
        const double truth = kpca_report_number(report, "test_error");
        by_expected[draw] = truth / expected_error(report, "folds");
        by_loo[draw] = truth / kpca_report_number(report, "centered.loo_error");
        kpca_report_free(report);
        free_sample(&sample);
        free_sample(&fresh);
    }
    assert_between(kpca_select_median(by_expected, COUNT_OF(by_expected)), 0.8, 1.25);
    assert_true(kpca_select_median(by_loo, COUNT_OF(by_loo)) > 1.5);
}

static owned_sample draw_normal_inputs(size_t n, uint64_t seed)
{
    owned_sample sample = draw_sample(n, 3, flat_target, 0.05, seed);
    kpca_random random = kpca_random_start(seed, KPCA_STREAM_TRAIN_NOISE, 0);
    for (size_t i = 0; i < n; i++) {
        double x[3];
        for (size_t c = 0; c < COUNT_OF(x); c++) {
            x[c] = kpca_column(&sample.x, c)[i] = kpca_random_normal(&random);
        }
        sample.y.data[i] += sin(1.5 * x[0]) + 0.5 * x[1] * x[2];
    }
    return sample;
}

/* With little noise, the error is that of the few remote rows, which the components have seen. */
static void components_that_saw_the_row_do_not_flatter(void **state)
{
    (void)state;
    double by_expected[7];
    double by_loo[7];
    for (size_t draw = 0; draw < COUNT_OF(by_loo); draw++) {
        owned_sample sample = draw_normal_inputs(160, draw + 1);
        owned_sample fresh = draw_normal_inputs(500, draw + 100);
        const kpca_data test = data_of(&fresh);
        kpca_report *report = train(data_of(&sample), &test, default_options());
        const double truth = kpca_report_number(report, "test_error");
        by_expected[draw] = truth / kpca_report_number(report, "expected_error");
        by_loo[draw] = truth / kpca_report_number(report, "centered.loo_error");
        kpca_report_free(report);
        free_sample(&sample);
        free_sample(&fresh);
    }
    assert_between(kpca_select_median(by_expected, COUNT_OF(by_expected)), 0.8, 1.25);
    assert_true(kpca_select_median(by_loo, COUNT_OF(by_loo)) > 1.25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_clean_rows_keep_leave_one_out),
        cmocka_unit_test(few_rows_repeat_every_choice),
        cmocka_unit_test(the_formula_for_groups_equals_refits),
        cmocka_unit_test(folds_keep_groups_whole_and_choose_by_them),
        cmocka_unit_test(a_fold_of_one_group_chooses_by_its_rows),
        cmocka_unit_test(groups_of_thousands_are_refitted),
        cmocka_unit_test(ordered_rows_are_predicted_from_earlier_ones),
        cmocka_unit_test(rows_of_one_date_are_predicted_together),
        cmocka_unit_test(test_rows_take_no_part),
        cmocka_unit_test(repeated_scans_of_noise_have_no_signal),
        cmocka_unit_test(twins_among_many_rows_count_only_if_they_change_the_error),
        cmocka_unit_test(a_repeated_design_keeps_leave_one_out),
        cmocka_unit_test(widths_learned_from_few_rows_do_not_flatter),
        cmocka_unit_test(components_that_saw_the_row_do_not_flatter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
