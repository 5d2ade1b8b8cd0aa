/* Each warning about the rows fires on its kind of table, and not on a like table without the
 * fault. */
#include "base/random.h"
#include "support/fitting.h"
#include "support/run.h"

#include <math.h>
#include <string.h>

/* Of the last fit. */
static kpca_report *report;

static void train(kpca_data data, const owned_sample *test)
{
    const kpca_data testing = test ? data_of(test) : data;
    kpca_options options = default_options();
    options.impute = !kpca_view_is_finite((kpca_view){data.x, data.rows, data.cols, data.rows});
    kpca_model *model = NULL;
    kpca_report_free(report);
    assert_ok(kpca_train(&data, test ? &testing : NULL, &options, &model, &report, NULL));
    kpca_model_free(model);
}

static int free_report(void **state)
{
    (void)state;
    kpca_report_free(report);
    return 0;
}

/* The empty text if there is no such warning. */
static const char *warning(const char *wanted)
{
    const char *code = NULL;
    const char *message = NULL;
    for (size_t k = 0; kpca_report_warning(report, k, &code, &message); k++) {
        if (strcmp(code, wanted) == 0) {
            return message;
        }
    }
    return "";
}

static void fill_with_walk(double *values, size_t n, uint64_t seed)
{
    kpca_random random = kpca_random_start(seed, KPCA_STREAM_TRAIN_NOISE, 0);
    for (size_t i = 0; i < n; i++) {
        values[i] = (i > 0 ? values[i - 1] : 0) + kpca_random_normal(&random);
    }
}

static kpca_data with_dates(owned_sample *sample)
{
    static const kpca_input inputs[] = {
        {.name = "a"}, {.name = "b"}, {.name = "day", .kind = KPCA_INPUT_DATE}};
    for (size_t i = 0; i < sample->x.rows; i++) {
        kpca_column(&sample->x, 2)[i] = 1.7e9 + 86400 * (double)i;
    }
    kpca_data data = data_of(sample);
    data.inputs = inputs;
    data.input_count = COUNT_OF(inputs);
    return data;
}

static void unrelated_random_walks_get_the_forward_error(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        const bool dated = seed % 2 == 0;
        owned_sample sample = draw_sample(200, 3, flat_target, 0, seed);
        for (size_t c = 0; c < 3; c++) {
            fill_with_walk(kpca_column(&sample.x, c), 200, 10 * seed + c);
        }
        fill_with_walk(sample.y.data, 200, seed);
        train(dated ? with_dates(&sample) : data_of(&sample), NULL);
        assert_contains(warning("ordered_rows"), dated ? "'day' is a date" : "drifts");
        assert_string_equal(json_text(kpca_report_json(report), "expected_error_by"), "forward");
        assert_true(kpca_report_number(report, "expected_error") >
                    1.5 * kpca_report_number(report, "centered.loo_error"));
        free_sample(&sample);
    }
}

static void a_missing_cell_does_not_hide_a_drift(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(200, 3, flat_target, 0, 1);
    for (size_t c = 0; c < 3; c++) {
        fill_with_walk(kpca_column(&sample.x, c), 200, 10 + c);
        kpca_column(&sample.x, c)[50 * c] = NAN;
    }
    fill_with_walk(sample.y.data, 200, 1);
    train(data_of(&sample), NULL);
    assert_contains(warning("ordered_rows"), "drifts");
    free_sample(&sample);
}

/* The rows follow a path over a map. Later ones lie in new places, where only x2 still helps. */
static void rows_sorted_by_place_keep_their_expected_error(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(300, 2, flat_target, 0.1, 1);
    for (size_t i = 0; i < 300; i++) {
        const double place = (double)i / 20 + sample.x.data[i] / 20;
        sample.x.data[i] = place;
        sample.y.data[i] += sin(place) + kpca_column(&sample.x, 1)[i];
    }
    train(data_of(&sample), NULL);
    assert_contains(warning("ordered_rows"), "if new rows will come later");
    assert_close(kpca_report_number(report, "expected_error"),
                 kpca_report_number(report, "centered.loo_error"), 1e-12);

    size_t regions[300];
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        regions[i] = i / 60;
    }
    kpca_data data = data_of(&sample);
    data.groups = regions;
    train(data, NULL);
    assert_string_equal(warning("ordered_rows"), "");
    assert_string_equal(json_text(kpca_report_json(report), "expected_error_by"), "groups");
    free_sample(&sample);
}

static void a_table_sorted_by_its_target_is_not_in_time_order(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(200, 2, flat_target, 0, 1);
    for (size_t i = 0; i < 200; i++) {
        sample.y.data[i] = (double)i;
        sample.x.data[i] += (double)i;
    }
    train(data_of(&sample), NULL);
    assert_string_equal(warning("ordered_rows"), "");
    free_sample(&sample);
}

static void a_wild_cell_is_named(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(300, 3, wave_target, 0.1, 1);
    size_t lines[300];
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        lines[i] = i + 2;
    }
    kpca_data data = data_of(&sample);
    data.lines = lines;
    train(data, NULL);
    assert_string_equal(warning("outlier"), "");

    kpca_column(&sample.x, 1)[40] = 9999;
    train(data, NULL);
    assert_contains(warning("outlier"), "line 42 has 9999 in 'x2'");

    kpca_column(&sample.x, 1)[40] = 0;
    sample.y.data[7] = -9999;
    train(data, NULL);
    assert_contains(warning("outlier"), "line 9 has -9999 in 'y'");
    assert_null(strstr(warning("outlier"), "log_target"));
    free_sample(&sample);
}

/* One row in 14 is of class 1, and those rows are moved along the first input. */
static void train_rare_class(double shift)
{
    static const char *const labels[] = {"well", "ill"};
    owned_sample sample = draw_sample(280, 2, flat_target, 0, 1);
    for (size_t i = 0; i < 280; i += 14) {
        sample.y.data[i] = 1;
        sample.x.data[i] += shift;
    }
    kpca_data data = data_of(&sample);
    data.classes = 2;
    data.labels = labels;
    train(data, NULL);
    free_sample(&sample);
}

static void a_rare_class_is_named_unless_it_is_found(void **state)
{
    (void)state;
    train_rare_class(1);
    assert_contains(warning("imbalanced_classes"), "20 of 280 rows are 'ill'");
    assert_close(kpca_report_number(report, "classes.majority_error_rate"), 1.0 / 14, 1e-12);
    train_rare_class(12);
    assert_string_equal(warning("imbalanced_classes"), "");
}

/* Each group has its own slope, which is real but says nothing of a new group. */
static void a_signal_that_does_not_carry_over_is_named(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(160, 1, flat_target, 0.1, 1);
    size_t groups[160];
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        groups[i] = i % 4;
        sample.y.data[i] += (i % 2 == 0 ? 1 : -1) * sample.x.data[i];
        sample.x.data[i] += 6 * (double)groups[i];
    }
    kpca_data data = data_of(&sample);
    data.groups = groups;
    train(data, NULL);
    assert_contains(warning("worse_than_baseline"), "no better than ignoring the inputs");
    free_sample(&sample);
}

static void unlike_test_rows_are_named(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(200, 2, wave_target, 0.1, 1);
    owned_sample test = draw_sample(50, 2, wave_target, 0.1, 2);
    train(data_of(&sample), &test);
    assert_string_equal(warning("test_much_worse"), "");
    assert_string_equal(warning("outside_training"), "");

    for (size_t i = 0; i < test.y.rows; i++) {
        test.y.data[i] += 0.3;
    }
    train(data_of(&sample), &test);
    assert_contains(warning("test_much_worse"), "far above the expected error");

    kpca_column(&test.x, 1)[3] = 40;
    train(data_of(&sample), &test);
    assert_contains(warning("outside_training"), "1 of 50 test rows");
    assert_contains(warning("outside_training"), "row 3 in 'x2'");
    free_sample(&sample);
    free_sample(&test);
}

static void clean_tables_seldom_get_any_warning(void **state)
{
    (void)state;
    int warned = 0;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        owned_sample sample = draw_sample(160, 3, wave_target, 0.3, seed);
        owned_sample test = draw_sample(40, 3, wave_target, 0.3, seed + 100);
        train(data_of(&sample), &test);
        const char *code = NULL;
        const char *message = NULL;
        warned += kpca_report_warning(report, 0, &code, &message);
        free_sample(&sample);
        free_sample(&test);
    }
    assert_in_range(warned, 0, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unrelated_random_walks_get_the_forward_error),
        cmocka_unit_test(a_missing_cell_does_not_hide_a_drift),
        cmocka_unit_test(rows_sorted_by_place_keep_their_expected_error),
        cmocka_unit_test(a_table_sorted_by_its_target_is_not_in_time_order),
        cmocka_unit_test(a_wild_cell_is_named),
        cmocka_unit_test(a_rare_class_is_named_unless_it_is_found),
        cmocka_unit_test(a_signal_that_does_not_carry_over_is_named),
        cmocka_unit_test(unlike_test_rows_are_named),
        cmocka_unit_test(clean_tables_seldom_get_any_warning),
    };
    return cmocka_run_group_tests(tests, NULL, free_report);
}
