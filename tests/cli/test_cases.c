/* Inputs that trip kernel PCA, through the commands. The expected values are worked out apart from
 * this program and given to ten decimals, which sets most tolerances. */
#include "base/text.h"
#include "support/outcome.h"
#include "support/sample_files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define TABLE_A "x,y\n0,0\n1,1\n3,3\n"
#define RAW "--no-standardize", "--task", "regress", "--json"
#define analyze(...) run_ok("analyze", "d.csv", "--out", "o", "--no-figures", RAW, __VA_ARGS__).out
#define fit(...) run_ok("fit", "d.csv", "--model", "m", RAW, __VA_ARGS__).out

static const double DECIMALS = 1e-10;
static const double UNCENTERED_A[] = {1.6238923727, 0.9952788458, 0.3808287815};
static const double CENTERED_A[] = {1.1117093966, 0.3863073104, 0};
static const double FIRST_SCORES_A[] = {-0.5023985317, -0.3542356892, 0.8566342209};
static const double SECOND_SCORES_A[] = {-0.4121048113, 0.4625302284, -0.0504254171};
static const double ROWS_B[6][2] = {{0, 0}, {1, 2}, {3, 1}, {4, 5}, {7, 2}, {9, 9}};

static void write_data(const char *text)
{
    (void)scratch_write("d.csv", text);
}

/* x = first, first + step, ..., with a target that wiggles. */
static void write_grid(size_t n, double first, double step)
{
    kpca_text text = {0};
    kpca_text_add(&text, "x,y\n");
    for (size_t i = 0; i < n; i++) {
        kpca_text_printf(&text, "%.17g,%.17g\n", first + step * (double)i, sin((double)i));
    }
    write_data(text.data);
    kpca_text_free(&text);
}

static double eigenvalue(const char *variant, size_t index)
{
    return csv_number(file_text("o/spectrum.csv"), variant, index);
}

static void assert_spectrum(const char *variant, const double *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_close(eigenvalue(variant, i), expected[i], DECIMALS);
    }
}

static const char *apply(const char *command, const char *rows)
{
    return run_ok(command, "m", scratch_write("new.csv", rows)).out;
}

static void new_rows_are_centered_with_the_training_means(void **state)
{
    (void)state;
    write_data(TABLE_A);
    (void)fit("--sigma", "1", "--components", "2");
    const char *alone = apply("transform", "x\n2\n");
    const char *among = apply("transform", "x\n-7\n0.5\n2\n40\n3\n");
    assert_close(csv_number(alone, "pc1", 0), 0.3471623873, DECIMALS);
    assert_close(csv_number(alone, "pc2", 0), 0.4325804832, DECIMALS);
    assert_close(csv_number(among, "pc1", 2), 0.3471623873, DECIMALS);
    assert_close(csv_number(among, "pc2", 2), 0.4325804832, DECIMALS);
}

static void row_order_changes_no_score_and_no_sign(void **state)
{
    (void)state;
    const char *const orders[] = {"013", "031", "103", "130", "301", "310"};
    for (size_t k = 0; k < COUNT_OF(orders); k++) {
        const char *x = orders[k];
        char table[32];
        (void)snprintf(table, sizeof table, "x,y\n%c,%c\n%c,%c\n%c,%c\n", x[0], x[0], x[1], x[1],
                       x[2], x[2]);
        write_data(table);
        (void)fit("--sigma", "1", "--components", "2");
        const char *scores = apply("transform", TABLE_A);
        for (size_t i = 0; i < 3; i++) {
            assert_close(csv_number(scores, "pc1", i), FIRST_SCORES_A[i], DECIMALS);
            assert_close(csv_number(scores, "pc2", i), SECOND_SCORES_A[i], DECIMALS);
        }
    }
}

static void distances_do_not_cancel_on_unix_times(void **state)
{
    (void)state;
    write_data("x,y\n1700000000,0\n1700000001,1\n1700000003,3\n");
    const char *const solvers[] = {"dsyevd", "tridiagonal", "low-rank"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        (void)analyze("--sigma", "1", "--components", "1", "--solver", solvers[i]);
        assert_spectrum("uncentered", UNCENTERED_A, 3);
        assert_spectrum("centered", CENTERED_A, 3);
    }
}

static void centering_does_not_cancel(void **state)
{
    (void)state;
    write_data("x,y\n1000000000,0\n1000000001,1\n1000000003,3\n");
    (void)analyze("--kernel", "linear", "--components", "1");
    assert_close(eigenvalue("centered", 0), 14.0 / 3, DECIMALS);

    write_data(TABLE_A);
    const char *json = analyze("--sigma", "1e8", "--components", "1");
    if (!json_has_code(json, "warnings", "width_too_large")) {
        assert_close(1e16 * eigenvalue("centered", 0), 14.0 / 3, 1e-6);
    }
}

static void no_tolerance_is_absolute(void **state)
{
    (void)state;
    write_data("x,y\n0,0\n0.001,1\n0.003,3\n");
    const char *json = analyze("--kernel", "linear", "--components", "1");
    assert_close(json_number(json, "centered.rank"), 1, 0);
    assert_close(1e6 * eigenvalue("centered", 0), 14.0 / 3, DECIMALS);
}

static void null_eigenvalues_lower_the_components_with_a_note(void **state)
{
    (void)state;
    write_data(TABLE_A);
    const char *json = fit("--kernel", "linear", "--components", "3");
    assert_close(json_number(json, "centered.rank"), 1, 0);
    assert_true(json_has_code(json, "notes", "components_above_rank"));
    const char *scores = apply("transform", "x\n2\n");
    assert_memory_equal(scores, "pc1\n", 4);
    assert_close(csv_number(scores, "pc1", 0), 2.0 / 3, DECIMALS);
}

static void duplicate_rows_are_averaged(void **state)
{
    (void)state;
    write_data("x,y\n0,0\n0,2\n1,4\n1,6\n");
    (void)analyze("--sigma", "1", "--components", "1");
    assert_spectrum("uncentered", (double[]){3.2130613194, 0.7869386806, 0, 0}, 4);
    (void)fit("--sigma", "1", "--components", "1");
    const char *predictions = apply("predict", "x\n0\n1\n");
    assert_close(csv_number(predictions, "prediction", 0), 1, DECIMALS);
    assert_close(csv_number(predictions, "prediction", 1), 5, DECIMALS);
}

/* The trace shows the diagonal. The least eigenvalue is 1 - exp(-1e-8), which a distance taken from
 * expanded squares would miss by its own size. */
static void near_duplicates_keep_a_unit_diagonal(void **state)
{
    (void)state;
    write_data("x,y\n31.55437037,0\n31.55437038,1\n28,3\n");
    (void)analyze("--kernel", "laplacian", "--sigma", "1", "--components", "1");
    double lambda[3];
    assert_int_equal(csv_column(file_text("o/spectrum.csv"), "uncentered", lambda, 3), 3);
    assert_close(lambda[0] + lambda[1] + lambda[2], 3, 1e-14);
    assert_close(lambda[2], 1e-8, 1e-13);
    (void)fit("--kernel", "laplacian", "--sigma", "1", "--components", "2");
    assert_null(strstr(run_ok("transform", "m", "d.csv").out, "NA"));
}

static void splitting_a_tie_gets_a_warning(void **state)
{
    (void)state;
    write_data("a,b,y\n1,0,0\n-1,0,1\n0,1,3\n0,-1,4\n");
    const char *split = analyze("--sigma", "1", "--components", "1");
    assert_spectrum("centered", (double[]){0.8646647168, 0.8646647168, 0.3995764009, 0}, 4);
    assert_true(json_has_code(split, "warnings", "components_in_tie"));
    const char *whole = analyze("--sigma", "1", "--components", "2");
    assert_false(json_has_code(whole, "warnings", "components_in_tie"));
}

static void an_identity_kernel_is_called_too_narrow(void **state)
{
    (void)state;
    write_grid(200, 0, 100);
    const char *json = analyze("--sigma", "1", "--components", "2");
    assert_true(json_has_code(json, "warnings", "width_too_small"));
    double lambda[200];
    assert_int_equal(csv_column(file_text("o/spectrum.csv"), "centered", lambda, 200), 200);
    for (size_t i = 0; i < 200; i++) {
        assert_close(lambda[i], i < 199, DECIMALS);
    }
}

static void the_intercept_is_kept(void **state)
{
    (void)state;
    write_data(TABLE_A);
    const double chosen = json_number(fit("--sigma", "1"), "centered.components");
    (void)fit("--sigma", "1", "--components", "2");
    const double unshifted = csv_number(apply("predict", "x\n2\n"), "prediction", 0);

    write_data("x,y\n0,1000\n1,1001\n3,1003\n");
    assert_close(json_number(fit("--sigma", "1"), "centered.components"), chosen, 0);
    (void)fit("--sigma", "1", "--components", "2");
    const char *predictions = apply("predict", "x\n0\n1\n3\n2\n");
    const double expected[] = {1000, 1001, 1003, 1000 + unshifted};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_close(csv_number(predictions, "prediction", i), expected[i], DECIMALS);
    }
}

/* On each side of a block's edge, the eigenvalues' squares must sum to those of K's entries. */
static void block_edges_lose_no_row(void **state)
{
    (void)state;
    const size_t sizes[] = {127, 129, 255, 256, 257, 511, 512, 513};
    const char *const solvers[] = {"dsyevd", "tridiagonal", "low-rank"};
    for (size_t k = 0; k < COUNT_OF(sizes) * COUNT_OF(solvers); k++) {
        const size_t n = sizes[k / COUNT_OF(solvers)];
        const double step = 1.0 / (double)(n - 1);
        write_grid(n, 500, step);
        (void)analyze("--sigma", "1", "--solver", solvers[k % COUNT_OF(solvers)]);
        double difference = (double)n;
        for (size_t gap = 1; gap < n; gap++) {
            difference += 2 * (double)(n - gap) * exp(-pow(step * (double)gap, 2));
        }
        for (size_t i = 0; i < 6; i++) {
            difference -= pow(eigenvalue("uncentered", i), 2);
        }
        assert_close(difference / (double)(n * n), 0, DECIMALS);
        if (n == 513) {
            assert_close(eigenvalue("uncentered", 0), 474.583316, 1e-6);
            assert_close(eigenvalue("uncentered", 1), 37.129906, 1e-6);
        }
    }
}

static void low_rank_is_still_pca(void **state)
{
    (void)state;
    kpca_text table = {0};
    for (size_t i = 0; i < 6; i++) {
        for (size_t j = 0; j < 6; j++) {
            kpca_text_printf(&table, "%g,",
                             ROWS_B[i][0] * ROWS_B[j][0] + ROWS_B[i][1] * ROWS_B[j][1]);
        }
        kpca_text_printf(&table, "%zu\n", i * i);
    }
    write_data(table.data);
    kpca_text_free(&table);
    (void)analyze("--kernel", "precomputed", "--solver", "low-rank", "--components", "2");
    assert_close(eigenvalue("centered", 0), 101.492438, 1e-6);
    assert_close(eigenvalue("centered", 1), 13.340895, 1e-6);
}

static void the_automatic_width_is_never_zero(void **state)
{
    (void)state;
    write_data("x,y\n0,0\n0,1\n0,3\n0,4\n1,9\n");
    const char *json = analyze("--components", "1");
    assert_close(json_number(json, "median_distance"), 1, 0);
    assert_true(json_number(json, "sigma") > 0);

    write_data("x,y\n2,0\n2,1\n2,3\n");
    assert_refused(run_kpca("analyze", "d.csv", "--columns", "x"), 1, "equal");
}

static void a_constant_column_changes_nothing_and_is_named(void **state)
{
    (void)state;
    const char *const *command =
        LIST("analyze", "d.csv", "--out", "o", "--no-figures", "--sigma", "1", "--components", "1");
    write_data(TABLE_A);
    assert_status(run_with(NULL, command), 0);
    const char *without = file_text("o/spectrum.csv");

    write_data("x,ten,y\n0,10,0\n1,10,1\n3,10,3\n");
    assert_contains(run_with(NULL, command).err, "'ten'");
    assert_string_equal(file_text("o/spectrum.csv"), without);
}

static void a_bad_precomputed_kernel_is_refused_by_its_fault(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"1,0,0\n0,1,1\n0,0,3\n", "square"},
                                    {"1,0.5,0,0\n0.1,1,0,1\n0,0,1,3\n", "symmetric"},
                                    {"1,2,0,0\n2,1,0,1\n0,0,1,3\n", "definite"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_data(cases[i][0]);
        assert_refused(run_kpca("analyze", "d.csv", "--kernel", "precomputed"), 1, cases[i][1]);
    }
}

static void a_matrix_too_large_is_refused_with_its_size_and_a_solver(void **state)
{
    (void)state;
    write_grid(80000, 0, 0.001);
    const run_result result = run_kpca("analyze", "d.csv", "--solver", "dsyevd");
    assert_refused(result, 1, "low-rank");
    assert_contains(result.err, " G");
}

static void rounding_error_is_not_fitted(void **state)
{
    (void)state;
    const char *sample = sample_write("sinc.csv", SAMPLE_SINC, 100, 1);
    double x[100];
    double y[100];
    (void)csv_column(scratch_read(sample, NULL), "x", x, 100);
    (void)csv_column(scratch_read(sample, NULL), "y", y, 100);

    double first = NAN;
    const size_t strides[] = {1, 3, 7, 19, 37, 99}; /* Each is coprime to 100. */
    for (size_t k = 0; k < COUNT_OF(strides); k++) {
        kpca_text table = {0};
        for (size_t i = 0; i < 100; i++) {
            const size_t row = i * strides[k] % 100;
            kpca_text_printf(&table, "%.17g,%.17g\n", x[row], y[row]);
        }
        write_data(table.data);
        kpca_text_free(&table);
        const char *json = analyze("--sigma", "10");
        first = k == 0 ? json_number(json, "centered.components") : first;
        assert_close(json_number(json, "centered.components"), first, 0);
        assert_between(first, 1, json_number(json, "centered.rank"));
    }
}

/* The test's level is 5%, so 90% lies three standard errors below the expected share. */
static void pure_noise_has_no_signal(void **state)
{
    (void)state;
    double silent = 0;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        (void)sample_write("d.csv", SAMPLE_NOISE, 30, seed);
        const run_result result = run_ok("fit", "d.csv", "--model", "m");
        const bool said = strstr(result.out, "no signal found") != NULL;
        assert_int_equal(said, strstr(result.err, "warning [no_signal]") != NULL);
        silent += said;
    }
    assert_between(silent / 200, 0.9, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(new_rows_are_centered_with_the_training_means),
        scratch_test(row_order_changes_no_score_and_no_sign),
        scratch_test(distances_do_not_cancel_on_unix_times),
        scratch_test(centering_does_not_cancel),
        scratch_test(no_tolerance_is_absolute),
        scratch_test(null_eigenvalues_lower_the_components_with_a_note),
        scratch_test(duplicate_rows_are_averaged),
        scratch_test(near_duplicates_keep_a_unit_diagonal),
        scratch_test(splitting_a_tie_gets_a_warning),
        scratch_test(an_identity_kernel_is_called_too_narrow),
        scratch_test(the_intercept_is_kept),
        scratch_test(block_edges_lose_no_row),
        scratch_test(low_rank_is_still_pca),
        scratch_test(the_automatic_width_is_never_zero),
        scratch_test(a_constant_column_changes_nothing_and_is_named),
        scratch_test(a_bad_precomputed_kernel_is_refused_by_its_fault),
        scratch_test(a_matrix_too_large_is_refused_with_its_size_and_a_solver),
        scratch_test(rounding_error_is_not_fitted),
        scratch_test(pure_noise_has_no_signal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
