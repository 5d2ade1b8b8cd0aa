/* Queries: their layouts, their sizes, and what a model refuses. */
#include "support/fitting.h"

#include <math.h>

enum {
    N = 60,
    P = 2,
    ROWS = 5,
    WIDEST = 4
};

typedef struct {
    double predictions[ROWS * WIDEST], lower[ROWS * WIDEST], upper[ROWS * WIDEST];
    double scores[ROWS * WIDEST], denoised[ROWS * WIDEST], novelty[ROWS];
} answers;

static const double new_rows[ROWS][P] = {{0, 0}, {1, -2}, {3, 3}, {-2, 0.5}, {9, 1}};

static kpca_query small_query(void)
{
    return (kpca_query){
        .size = sizeof(kpca_query), .x = &new_rows[0][0], .rows = ROWS, .cols = P, .level = 0.9};
}

/* The targets are the two inputs themselves, or the first input's third of its range. */
static kpca_model *fit_small(size_t targets, size_t classes, kpca_options options)
{
    owned_sample sample = draw_sample(N, P, wave_target, 0.1, 1);
    kpca_data data = data_of(&sample);
    for (size_t j = 0; classes > 0 && j < N; j++) {
        sample.y.data[j] = floor((sample.x.data[j] + 4) / 8 * (double)classes);
    }
    data.y = targets == 2 ? sample.x.data : sample.y.data;
    data.targets = targets;
    data.classes = classes;
    kpca_model *model = fit_data(data, options);
    free_sample(&sample);
    return model;
}

static answers ask_for_all(const kpca_model *model, kpca_query query)
{
    answers out = {0};
    query.predictions = out.predictions;
    query.lower = out.lower;
    query.upper = out.upper;
    query.scores = out.scores;
    query.denoised = out.denoised;
    query.novelty = out.novelty;
    assert_ok(kpca_apply(model, &query, NULL));
    return out;
}

static void assert_transposed(const double *by_row, const double *by_column, size_t cols)
{
    for (size_t k = 0; k < ROWS * cols; k++) {
        assert_close(by_row[k], by_column[k / cols + k % cols * ROWS], 0);
    }
}

static void both_layouts_give_the_same_answers(void **state)
{
    (void)state;
    kpca_options options = options_with_sigma(1);
    options.components = 3;
    kpca_model *model = fit_small(2, 0, options);
    double columns[P * ROWS];
    kpca_view_transpose_to((kpca_view){&new_rows[0][0], P, ROWS, P}, columns, ROWS);
    kpca_query by_columns = small_query();
    by_columns.x = columns;
    by_columns.column_major = 1;
    const answers first = ask_for_all(model, small_query());
    const answers second = ask_for_all(model, by_columns);
    assert_transposed(first.predictions, second.predictions, 2);
    assert_transposed(first.lower, second.lower, 2);
    assert_transposed(first.upper, second.upper, 2);
    assert_transposed(first.scores, second.scores, 3);
    assert_transposed(first.denoised, second.denoised, P);
    assert_transposed(first.novelty, second.novelty, 1);
    kpca_model_free(model);

    model = fit_small(1, 3, options);
    double probabilities[2][ROWS * 3];
    kpca_query by_rows = small_query();
    by_rows.probabilities = probabilities[0];
    by_columns.probabilities = probabilities[1];
    assert_ok(kpca_apply(model, &by_rows, NULL));
    assert_ok(kpca_apply(model, &by_columns, NULL));
    assert_transposed(probabilities[0], probabilities[1], 3);
    kpca_model_free(model);
}

/* A refusal must not wait for rows. */
static void assert_refuses(const kpca_model *model, kpca_query query, kpca_status status,
                           const char *part)
{
    kpca_error err;
    assert_int_equal(kpca_apply(model, &query, &err), status);
    assert_contains(err.message, part);
    query.rows = 0;
    query.x = NULL;
    assert_int_equal(kpca_apply(model, &query, NULL), status);
}

static void a_model_names_what_it_cannot_give(void **state)
{
    (void)state;
    answers out;
    kpca_query predictions = small_query();
    kpca_query interval = small_query();
    kpca_query probabilities = small_query();
    predictions.predictions = out.predictions;
    interval.lower = out.lower;
    interval.upper = out.upper;
    probabilities.probabilities = out.predictions;

    kpca_model *model = fit_small(0, 0, options_with_sigma(1));
    assert_refuses(model, predictions, KPCA_ERR_INPUT, "no target");
    assert_refuses(model, interval, KPCA_ERR_INPUT, "no target");
    kpca_model_free(model);

    model = fit_small(1, 3, options_with_sigma(1));
    assert_refuses(model, interval, KPCA_ERR_INPUT, "ask for `probabilities`");
    kpca_error err;
    assert_int_equal(kpca_predict(model, predictions.x, ROWS, P, out.predictions, &err),
                     KPCA_ERR_INPUT);
    assert_contains(err.message, "kpca_apply");
    kpca_model_free(model);

    model = fit_small(1, 0, options_with_sigma(1));
    assert_refuses(model, probabilities, KPCA_ERR_INPUT, "ask for an `interval`");
    interval.level = 0.99;
    assert_refuses(model, interval, KPCA_ERR_INPUT, "it needs 99 rows");
    interval.level = 90;
    assert_refuses(model, interval, KPCA_ERR_USAGE, "between 0 and 1");
    interval.upper = NULL;
    assert_refuses(model, interval, KPCA_ERR_USAGE, "lower and upper");
    predictions.threads = -1;
    assert_refuses(model, predictions, KPCA_ERR_USAGE, "`threads`");
    assert_int_equal(kpca_apply(model, NULL, NULL), KPCA_ERR_USAGE);
    kpca_model_free(model);
}

static void a_value_that_is_not_finite_is_located(void **state)
{
    (void)state;
    kpca_model *model = fit_small(1, 0, options_with_sigma(1));
    double x[] = {0, 0, 1, NAN};
    double y[2];
    kpca_error err;
    assert_int_equal(kpca_predict(model, x, 2, P, y, &err), KPCA_ERR_INPUT);
    assert_contains(err.message,
                    "a NaN in row 1, input 'x2'; leave that row out, or fit with `impute`");
    x[0] = -INFINITY;
    assert_int_equal(kpca_predict(model, x, 2, P, y, &err), KPCA_ERR_INPUT);
    assert_contains(err.message, "an infinity in row 0, input 'x1'");
    kpca_model_free(model);
}

static void a_later_callers_structs_serve_until_they_use_a_new_field(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(N, P, wave_target, 0.1, 1);
    struct {
        kpca_options known;
        double added;
    } options;
    struct {
        kpca_data known;
        double added;
    } data = {data_of(&sample), 0};
    struct {
        kpca_query known;
        double added;
    } query = {small_query(), 0};
    kpca_options_init(&options.known, sizeof options);
    options.known.sigma = 1;
    data.known.size = sizeof data;
    query.known.size = sizeof query;

    kpca_model *model = NULL;
    kpca_error err;
    assert_ok(kpca_train(&data.known, NULL, &options.known, &model, NULL, NULL));
    assert_ok(kpca_apply(model, &query.known, NULL));
    query.added = 1;
    assert_refuses(model, (kpca_query){0}, KPCA_ERR_USAGE, "size field");
    assert_int_equal(kpca_apply(model, &query.known, &err), KPCA_ERR_USAGE);
    assert_contains(err.message, "upgrade");
    kpca_model_free(model);

    data.added = 1;
    assert_int_equal(kpca_train(&data.known, NULL, NULL, &model, NULL, NULL), KPCA_ERR_USAGE);
    options.added = 1;
    assert_int_equal(kpca_options_check(&options.known, NULL), KPCA_ERR_USAGE);
    free_sample(&sample);
}

static void the_model_keeps_its_names_and_metadata(void **state)
{
    (void)state;
    const double x[4][3] = {{1, 1, 0}, {2, 0, 1}, {4, 1, 0}, {8, 0, 1}};
    const double y[] = {0, 0, 1, 1};
    const kpca_input inputs[] = {
        {.name = "Größe"}, {"side", KPCA_INPUT_CATEGORY, 2, (const char *[]){"left", "right"}}};
    kpca_data data = {.size = sizeof data,
                      .x = &x[0][0],
                      .rows = 4,
                      .cols = 3,
                      .y = y,
                      .targets = 1,
                      .classes = 2,
                      .inputs = inputs,
                      .input_count = 2,
                      .target_names = (const char *[]){"ok"},
                      .labels = (const char *[]){"no", "yes"},
                      .metadata = "line 1\n\"line 2\""};
    kpca_model *fitted = fit_data(data, options_with_sigma(1));
    char bytes[8192];
    size_t length = 0;
    kpca_model *model = NULL;
    assert_int_equal(kpca_model_to_bytes(fitted, bytes, 10, &length, NULL), KPCA_ERR_USAGE);
    assert_ok(kpca_model_to_bytes(fitted, bytes, sizeof bytes, &length, NULL));
    kpca_model_free(fitted);
    assert_ok(kpca_model_from_bytes(bytes, length, &model, NULL));
    assert_string_equal(kpca_model_metadata(model), data.metadata);
    assert_string_equal(
        kpca_model_columns(model),
        "{\"inputs\":[{\"name\":\"Größe\",\"kind\":\"number\"},"
        "{\"name\":\"side\",\"kind\":\"category\",\"levels\":[\"left\",\"right\"]}],"
        "\"targets\":[{\"name\":\"ok\",\"kind\":\"category\",\"levels\":[\"no\",\"yes\"]}],"
        "\"named\":true}");
    assert_int_equal(kpca_model_inputs(model), 3);
    assert_int_equal(kpca_model_targets(model), 1);
    assert_int_equal(kpca_model_classes(model), 2);
    assert_int_equal(kpca_model_outputs(model), 1);
    assert_false(kpca_model_imputes(model));
    kpca_model_free(model);

    kpca_error err;
    data.input_count = 1;
    assert_int_equal(kpca_train(&data, NULL, NULL, &model, NULL, &err), KPCA_ERR_USAGE);
    assert_contains(err.message, "3 columns");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_layouts_give_the_same_answers),
        cmocka_unit_test(a_model_names_what_it_cannot_give),
        cmocka_unit_test(a_value_that_is_not_finite_is_located),
        cmocka_unit_test(a_later_callers_structs_serve_until_they_use_a_new_field),
        cmocka_unit_test(the_model_keeps_its_names_and_metadata),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
