/* Missing values, levels that training never saw, and values outside the training range. */
#include "support/fitting.h"

#include <math.h>

enum {
    N = 300
};

static kpca_options imputing(void)
{
    kpca_options options = options_with_sigma(1.5);
    options.estimator = KPCA_ESTIMATOR_RIDGE;
    options.impute = 1;
    return options;
}

static double test_error(const kpca_model *model, const owned_sample *test)
{
    kpca_matrix predictions = predict_rows(model, &test->x);
    const double error = rms_difference(predictions.data, test->y.data, test->y.rows);
    kpca_matrix_free(&predictions);
    return error;
}

/* The third input nearly repeats the second, which is missing in every fourth row. */
static owned_sample draw_redundant(uint64_t seed)
{
    owned_sample sample = draw_sample(N, 3, wave_target, 0.1, seed);
    double *second = kpca_column(&sample.x, 1);
    double *third = kpca_column(&sample.x, 2);
    for (size_t j = 0; j < N; j++) {
        third[j] = 100 + 10 * second[j] + third[j] / 10;
        second[j] = j % 4 == 0 ? NAN : second[j];
    }
    return sample;
}

/* The column's mean in those gaps would miss the input by 2.3, and the target by half of that. */
static void a_gap_is_filled_from_the_rest_of_its_row(void **state)
{
    (void)state;
    owned_sample train = draw_redundant(1);
    owned_sample test = draw_redundant(2);
    kpca_model *model = fit_data(data_of(&train), imputing());
    assert_true(kpca_model_imputes(model));
    assert_between(test_error(model, &test), 0.09, 0.14);

    /* Gaps where training had none, and a row with nothing at all. */
    double x[3][2] = {{1, NAN}, {2, NAN}, {NAN, NAN}};
    kpca_matrix predictions = predict_rows(model, &(kpca_matrix){&x[0][0], 2, 3});
    assert_close(predictions.data[0], wave_target((double[]){1, 2}), 0.15);
    assert_close(predictions.data[1], 3, 0.5);
    kpca_matrix_free(&predictions);
    kpca_model_free(model);

    kpca_error err;
    const kpca_data data = data_of(&train);
    assert_int_equal(kpca_train(&data, NULL, NULL, &model, NULL, &err), KPCA_ERR_INPUT);
    assert_contains(err.message, "`impute`");
    free_sample(&train);
    free_sample(&test);
}

/* The target is higher by 3 wherever the useless third input was not measured. */
static owned_sample draw_telling(uint64_t seed)
{
    owned_sample sample = draw_sample(N, 3, wave_target, 0.1, seed);
    for (size_t j = 0; j < N; j += 3) {
        kpca_column(&sample.x, 2)[j] = NAN;
        sample.y.data[j] += 3;
    }
    return sample;
}

static void the_model_learns_from_what_is_missing(void **state)
{
    (void)state;
    owned_sample train = draw_telling(1);
    owned_sample test = draw_telling(2);
    kpca_model *model = fit_data(data_of(&train), imputing());
    assert_between(test_error(model, &test), 0.09, 0.2);
    kpca_model_free(model);
    free_sample(&train);
    free_sample(&test);
}

/* Four rows lack the useless third input by chance. New rows without it must still learn from all
 * the others. */
static void a_few_gaps_do_not_set_their_rows_apart(void **state)
{
    (void)state;
    owned_sample train = draw_sample(N, 3, wave_target, 0.1, 1);
    owned_sample test = draw_sample(N, 3, wave_target, 0.1, 2);
    kpca_set_constant(kpca_column(&train.x, 2), 4, NAN);
    for (size_t j = 0; j < N; j++) {
        kpca_column(&test.x, 2)[j] = NAN;
    }
    kpca_options options = default_options();
    options.best = 1;
    kpca_model *model = fit_data(data_of(&train), options);
    assert_between(test_error(model, &test), 0.09, 0.12);
    kpca_model_free(model);
    free_sample(&train);
    free_sample(&test);
}

static void imputing_changes_nothing_in_a_complete_table(void **state)
{
    (void)state;
    owned_sample train = draw_sample(100, 2, wave_target, 0.1, 1);
    kpca_options options = imputing();
    kpca_model *with = fit_data(data_of(&train), options);
    options.impute = 0;
    kpca_model *without = fit_data(data_of(&train), options);
    assert_close(test_error(with, &train), test_error(without, &train), 1e-12);
    kpca_model_free(with);
    kpca_model_free(without);
    free_sample(&train);
}

enum {
    LEVELS = 3
};

static const kpca_input mixed_inputs[] = {{"kind", KPCA_INPUT_CATEGORY, LEVELS, NULL},
                                          {.name = "dose"}};

/* The levels, which are equally common, add 0, 10 and 50 to the target. */
static kpca_model *fit_mixed(kpca_options options)
{
    const double effects[LEVELS] = {0, 10, 50};
    owned_sample train = draw_sample(90, LEVELS + 1, flat_target, 0.1, 1);
    for (size_t j = 0; j < 90; j++) {
        for (size_t k = 0; k < LEVELS; k++) {
            kpca_column(&train.x, k)[j] = j % LEVELS == k;
        }
        train.y.data[j] += effects[j % LEVELS] + sin(kpca_column(&train.x, LEVELS)[j]);
    }
    kpca_data data = data_of(&train);
    data.inputs = mixed_inputs;
    data.input_count = COUNT_OF(mixed_inputs);
    kpca_model *model = fit_data(data, options);
    free_sample(&train);
    return model;
}

static void check_unseen_level(kpca_options options)
{
    enum {
        ROWS = 5
    };
    const double x[ROWS][LEVELS + 1] = {
        {1, 0, 0, 1}, {0, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 0, 0, 20}};
    double y[ROWS];
    double lower[ROWS];
    double upper[ROWS];
    double novelty[ROWS];
    size_t outside[ROWS];
    const kpca_query query = {.size = sizeof query,
                              .x = &x[0][0],
                              .rows = ROWS,
                              .cols = LEVELS + 1,
                              .level = 0.9,
                              .predictions = y,
                              .lower = lower,
                              .upper = upper,
                              .novelty = novelty,
                              .outside = outside};
    kpca_model *model = fit_mixed(options);
    assert_ok(kpca_apply(model, &query, NULL));
    assert_close(y[1], (y[0] + y[2] + y[3]) / LEVELS, 1e-9);
    assert_true(lower[1] < y[0] && y[3] < upper[1]);
    assert_close(novelty[1], 1.0 / 91, 1e-15);
    assert_memory_equal(outside, ((size_t[ROWS]){0, 1, 0, 0, 2}), sizeof outside);
    kpca_model_free(model);
}

static void an_unseen_level_gets_the_mean_of_the_known_ones(void **state)
{
    (void)state;
    kpca_options options = default_options();
    check_unseen_level(options);
    options.kernel = KPCA_KERNEL_POLYNOMIAL;
    check_unseen_level(options);
    options = default_options();
    options.best = 1;
    check_unseen_level(options);
}

static void a_missing_level_is_predicted_within_the_known_ones(void **state)
{
    (void)state;
    kpca_options options = default_options();
    options.impute = 1;
    kpca_model *model = fit_mixed(options);
    const double x[] = {NAN, NAN, NAN, 1};
    double y = 0;
    assert_ok(kpca_predict(model, x, 1, LEVELS + 1, &y, NULL));
    assert_between(y, sin(1), 50 + sin(1));
    kpca_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gap_is_filled_from_the_rest_of_its_row),
        cmocka_unit_test(the_model_learns_from_what_is_missing),
        cmocka_unit_test(a_few_gaps_do_not_set_their_rows_apart),
        cmocka_unit_test(imputing_changes_nothing_in_a_complete_table),
        cmocka_unit_test(an_unseen_level_gets_the_mean_of_the_known_ones),
        cmocka_unit_test(a_missing_level_is_predicted_within_the_known_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
