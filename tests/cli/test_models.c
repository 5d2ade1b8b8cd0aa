/* fit, then predict and transform. */
#include "base/text.h"
#include "support/outcome.h"
#include "support/sample_files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define fit(...) run_ok("fit", "d.csv", "--model", "m", "--json", __VA_ARGS__).out

enum {
    ROWS = 60
};

static run_result apply(const char *command, const char *rows)
{
    return run_kpca(command, "m", scratch_write("new.csv", rows));
}

static double rmse_against(const char *predictions, const char *table)
{
    double fitted[ROWS];
    double y[ROWS];
    assert_int_equal(csv_column(predictions, "prediction", fitted, ROWS), ROWS);
    assert_int_equal(csv_column(table, "y", y, ROWS), ROWS);
    double sum = 0;
    for (size_t i = 0; i < ROWS; i++) {
        sum += (y[i] - fitted[i]) * (y[i] - fitted[i]);
    }
    return sqrt(sum / ROWS);
}

/* The test error comes from the spectrum, and the predictions from the saved weights. */
static void a_saved_model_has_the_test_error_that_fit_reported(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_MIXED, ROWS, 1);
    (void)sample_write("t.csv", SAMPLE_MIXED, ROWS, 2);
#define WITH(...)                                                                                  \
    LIST("fit", "d.csv", "--model", "m", "--json", "--test", "t.csv", "--ignore", "g", __VA_ARGS__)
    const struct {
        const char *const *arguments;
        const char *key;
    } cases[] = {
        {WITH("--sigma", "auto"), "centered.test_error"},
        {WITH("--sigma", "per-column"), "centered.test_error"},
        {WITH("--uncentered"), "uncentered.test_error"},
        {WITH("--estimator", "ridge"), "ridge.test_error"},
        {WITH("--ridge", "0.3", "--uncentered"), "ridge.test_error"},
        {WITH("--kernel", "linear"), "centered.test_error"},
        {WITH("--kernel", "polynomial", "--degree", "2"), "centered.test_error"},
        {WITH("--kernel", "laplacian", "--solver", "tridiagonal"), "centered.test_error"},
        {WITH("--kernel", "matern52", "--solver", "low-rank", "--rank", "20"),
         "centered.test_error"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const run_result fitted = run_with(NULL, cases[i].arguments);
        assert_status(fitted, 0);
        const run_result predicted = run_ok("predict", "m", "t.csv");
        const double rmse = rmse_against(predicted.out, file_text("t.csv"));
        assert_close(rmse, json_number(fitted.out, cases[i].key), 1e-6 * rmse);

        char said[64];
        (void)snprintf(said, sizeof said, "RMSE %.6g on the 60 rows", rmse);
        assert_contains(predicted.err, said);
    }
    assert_string_equal(run_ok("predict", "m", "t.csv", "--quiet").err, "");
}

static void the_screen_names_the_model_and_its_use(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_SINC, ROWS, 1);
    const char *screen = run_ok("fit", "d.csv", "--model", "my model", "--ridge", "0.25").out;
    assert_contains(screen, "ridge, rho 0.25, sigma");
    assert_contains(screen, "the centered ridge fit is saved in my model");
    assert_contains(screen, " predict 'my model' DATA\n");
    screen = run_ok("fit", "d.csv", "--model", "m", "--uncentered", "--components", "1").out;
    assert_contains(screen, "uncentered, 1 component ");
}

/* Training scores are sqrt(lambda_i) q_i, so their products sum to lambda_i or to 0. */
static void training_scores_are_scaled_eigenvectors(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_SINC, ROWS, 1);
    (void)run_ok("analyze", "d.csv", "--sigma", "0.5", "--no-figures");
    (void)fit("--sigma", "0.5", "--components", "3");
    const char *scores = run_ok("transform", "m", "d.csv").out;
    assert_memory_equal(scores, "pc1,pc2,pc3\n", 12);
    double squares = 0;
    double products = 0;
    for (size_t i = 0; i < ROWS; i++) {
        squares += pow(csv_number(scores, "pc3", i), 2);
        products += csv_number(scores, "pc3", i) * csv_number(scores, "pc1", i);
    }
    assert_close(squares, csv_number(file_text("results/d/spectrum.csv"), "centered", 2), 1e-11);
    assert_close(products, 0, 1e-11);

    (void)fit("--sigma", "0.5", "--components", "0");
    assert_memory_equal(run_ok("transform", "m", "d.csv").out, "pc1\n", 4);
}

static void two_classes_get_their_own_labels_and_a_score(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_CLASSES, 150, 1);
    (void)fit("--sigma", "1");
    const run_result result =
        apply("predict", "a,b,place\n0,0,inside\n1.8,1.8,inside\n,1,outside\n0,0.1,NA\n");
    assert_memory_equal(result.out, "prediction,score\ninside,-", 25);
    assert_contains(result.out, "\noutside,");
    assert_true(csv_number(result.out, "score", 1) > 0);
    assert_contains(result.out, "\nNA,NA\n");
    assert_contains(result.err, "error rate 50.00%: the label is wrong in 1 of the 2 rows");
}

static void labels_stay_text_in_a_spreadsheet(void **state)
{
    (void)state;
    (void)scratch_write("d.csv", "x,y\n1,=1+1\n2,=1+1\n8,\"yes, sir\"\n9,\"yes, sir\"\n");
    (void)fit("--sigma", "1", "--components", "1");
    const char *labels = apply("predict", "x\n1\n9\n").out;
    assert_contains(labels, "\n'=1+1,-");
    assert_contains(labels, "\n\"yes, sir\",");
}

static void rows_that_cannot_be_computed_give_na(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_MIXED, ROWS, 1);
    (void)fit("--columns", "a,b", "--kernel", "polynomial", "--components", "2");
    const char *rows = "a,b\n1,1\nNA,1\n1e200,1\n1,1\n";
    const run_result predicted = apply("predict", rows);
    assert_status(predicted, 0);
    assert_contains(predicted.out, "\nNA\nNA\n");
    assert_close(csv_number(predicted.out, "prediction", 3),
                 csv_number(predicted.out, "prediction", 0), 1e-12);
    assert_contains(predicted.err, "[missing_inputs]: printed NA for 1 row");
    assert_contains(predicted.err, "overflows, first on line 4");
    assert_null(strstr(predicted.err, "RMSE"));
    assert_contains(apply("transform", rows).out, "\nNA,NA\nNA,NA\n");
}

static void columns_are_found_by_name_or_by_position(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_MIXED, ROWS, 1);
    (void)fit("--sigma", "2");
    const char *named = apply("predict", "kind,g,extra,junk,b,a\nred,1,x,0.5,-1,1.5\n").out;
    assert_int_equal(csv_rows(named), 1);
    assert_string_equal(apply("predict", "1.5,-1,0.5,red,1\n").out, named);
    assert_string_equal(apply("predict", "1.5,-1,0.5,red,1,99\n").out, named);

    (void)scratch_write("odd.txt", "1:2\n1,5:-1:0,5:red:1\n");
    const run_setup piped = {.input_path = scratch_path("odd.txt")};
    assert_string_equal(run_with(&piped, LIST("predict", "m", "-", "--skip", "1", "--delimiter",
                                              ":", "--decimal", ",", "--no-header"))
                            .out,
                        named);

    assert_refused(apply("predict", "a,b,kind,g\n1,1,red,1\n"), 1, "junk");
    assert_contains(apply("predict", "1.5,-1,0.5,pink,1\n").err, "warning [unseen_category]");
}

/* With K = x x^T on x = 1, 2, 4, the fit is the line y = 3x + 1. */
static void a_precomputed_kernel_predicts_from_the_rectangular_matrix(void **state)
{
    (void)state;
    (void)scratch_write("d.csv", "1,2,4,4\n2,4,8,7\n4,8,16,13\n");
    const char *screen =
        run_ok("fit", "d.csv", "--model", "m", "--kernel", "precomputed", "--components", "1").out;
    assert_contains(screen, "a 3 x 3 kernel matrix");
    const char *predictions = apply("predict", "3,6,12\n-1,-2,-4\n").out;
    assert_close(csv_number(predictions, "prediction", 0), 10, 1e-12);
    assert_close(csv_number(predictions, "prediction", 1), -2, 1e-12);
}

static void many_batches_keep_their_order(void **state)
{
    (void)state;
    enum {
        MANY = 30011
    };
    static double values[MANY];
    (void)scratch_write("d.csv", "x,y\n0,0\n1,2\n2,4\n");
    (void)fit("--kernel", "linear", "--components", "1", "--no-standardize");
    kpca_text rows = {0};
    for (size_t i = 0; i < MANY; i++) {
        kpca_text_printf(&rows, i % 1000 == 999 ? "NA\n" : "%zu\n", i);
    }
    (void)scratch_write("new.csv", rows.data);
    kpca_text_free(&rows);

    const char *scores = run_ok("transform", "m", "new.csv", "--threads", "3").out;
    assert_int_equal(csv_rows(scores), MANY);
    (void)csv_column(scores, "pc1", values, MANY);
    for (size_t i = 0; i < MANY; i++) {
        assert_int_equal(isnan(values[i]) != 0, i % 1000 == 999);
        assert_false(fabs(fabs(values[i]) - fabs((double)i - 1)) > 1e-9);
    }
}

/* Output that comes while the input is still open was not held back for its end. */
static void predictions_flow_before_the_input_ends(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_SINC, ROWS, 1);
    (void)fit("--sigma", "1");
    assert_int_equal(mkfifo(scratch_path("pipe"), 0600), 0);
    const run_process process = run_start(NULL, LIST("predict", "m", "pipe"));
    FILE *pipe = fopen(scratch_path("pipe"), "w");
    struct stat output = {0};
    size_t sent = 0;
    while (output.st_size < 1000 && sent < 5000000) {
        for (size_t i = 0; i < 1000; i++, sent++) {
            fputs("0.123456789\n", pipe);
        }
        assert_int_equal(stat(process.out_path, &output), 0);
    }
    assert_int_equal(fclose(pipe), 0);
    assert_int_equal(csv_rows(run_finish(process).out), sent);
    assert_true(output.st_size >= 1000);
}

static void a_damaged_model_is_refused_by_name(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_SINC, ROWS, 1);
    (void)fit("--sigma", "1");
    size_t length = 0;
    char *bytes = scratch_read(scratch_path("m"), &length);
    (void)scratch_write_bytes("short.model", bytes, length - 1);
    bytes[length / 2] ^= 1;
    (void)scratch_write_bytes("altered.model", bytes, length);
    const char *const names[] = {"short.model", "altered.model", "absent.model", "d.csv"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_refused(run_kpca("predict", names[i], "d.csv"), 1, names[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_saved_model_has_the_test_error_that_fit_reported),
        scratch_test(the_screen_names_the_model_and_its_use),
        scratch_test(training_scores_are_scaled_eigenvectors),
        scratch_test(two_classes_get_their_own_labels_and_a_score),
        scratch_test(labels_stay_text_in_a_spreadsheet),
        scratch_test(rows_that_cannot_be_computed_give_na),
        scratch_test(columns_are_found_by_name_or_by_position),
        scratch_test(a_precomputed_kernel_predicts_from_the_rectangular_matrix),
        scratch_test(many_batches_keep_their_order),
        scratch_test(predictions_flow_before_the_input_ends),
        scratch_test(a_damaged_model_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
