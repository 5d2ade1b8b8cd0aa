/* analyze: its screen, where it writes, its options, and the fit command that it prints. */
#include "support/outcome.h"
#include "support/sample_files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define analyze(...) run_ok("analyze", "--no-figures", __VA_ARGS__)
#define summary_of(...) analyze("--json", __VA_ARGS__).out

/* The screen's line that holds `label` shows the summary's value, to four digits. */
static void assert_shown(const char *screen, const char *label, const char *json, const char *path)
{
    assert_contains(screen, label);
    const char *start = strstr(screen, label);
    char line[128];
    char figure[32];
    (void)snprintf(line, sizeof line, "%.*s", (int)strcspn(start, "\n"), start);
    (void)snprintf(figure, sizeof figure, "%.4g", json_number(json, path));
    assert_contains(line, figure);
}

static void the_screen_shows_the_summary(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_MIXED, 100, 1);
    const char *screen = analyze("d.csv", "--ignore", "g", "--holdout", "0.2").out;
    const char *json = file_text("results/d/summary.json");
    const char *const figures[][2] = {
        {"Kernel", "sigma"},
        {"(gamma", "gamma"},
        {"Expected", "expected_error"},
        {"(MAE)", "expected_mae"},
        {"(MAE)", "expected_r2"},
        {"Tested", "test_error"},
        {"relevant dimension", "centered.components"},
        {"relevant dimension", "uncentered.components"},
        {"one standard error", "centered.components_low"},
        {"one standard error", "uncentered.components_high"},
        {"two-component", "centered.components_two_component"},
        {"two-component", "uncentered.components_two_component"},
        {"Noise sd", "centered.noise_sd"},
        {"95% interval", "centered.noise_sd_low"},
        {"95% interval", "uncentered.noise_sd_high"},
        {"  centered, ", "centered.loo_error"},
        {"  centered, ", "centered.test_error"},
        {"  uncentered, ", "uncentered.loo_error"},
        {"on y - mean", "uncentered.demeaned_loo_error"},
        {"  ridge", "ridge.rho"},
        {"  ridge", "ridge.sigma"},
        {"  ridge", "ridge.test_error"},
        {"linear regression", "linear.loo_error"},
        {"the mean alone", "mean.test_error"},
    };
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        assert_shown(screen, figures[i][0], json, figures[i][1]);
    }
    assert_contains(screen, "d.csv: 100 rows; 80 to fit, 20 held out at random\n");
    assert_contains(screen, "a, b, junk, kind (3 categories); 1 column left out\n");
    assert_contains(screen, "counts as noise");
    assert_contains(screen, json_text(json, "fit_command"));
}

static void the_screen_fits_whatever_the_names_and_units(void **state)
{
    (void)state;
    FILE *file = fopen(scratch_path("d.csv"), "w");
    for (size_t j = 0; j < 30; j++) {
        fprintf(file, "a rather long name of input %zu%s", j, j < 29 ? "," : "\n");
    }
    for (size_t i = 0; i < (size_t)30 * 40; i++) {
        fprintf(file, "%g%s", 1.2345e21 * sin((double)(i * i)), i % 30 < 29 ? "," : "\n");
    }
    assert_int_equal(fclose(file), 0);
    (void)analyze("d.csv", "--holdout", "0.2", "--sigma", "per-column");
    char *screen = scratch_read(scratch_path(".stdout"), NULL);
    *strstr(screen, "\nModel") = '\0'; /* The command stays on one line, to be copied. */
    assert_in_range(widest_line(screen), 60, 100);
    assert_contains(screen, "more");
}

static void rows_and_recodings_are_accounted_for(void **state)
{
    (void)state;
    (void)scratch_write("d.csv", "day,x,y\n2020-01-01,1,1\n2020-01-05,NA,2\n2020-02-01,4,2.5\n"
                                 "2020-02-03,2,3\n2020-03-01,7,5\n2020-04-09,3,8\n");
    const run_result result = analyze("d.csv", "--holdout", "0.2", "--ordered", "--no-standardize");
    assert_contains(result.out, "6 rows; 4 to fit, the last 1 held out, 1 dropped for missing");
    assert_contains(result.out, "2, in their own units: day (date or time), x\n");
    assert_contains(result.err, "note [dropped_rows]: ");
}

static void quiet_keeps_the_warnings_only(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_MIXED, 40, 1);
    const run_result loud = analyze("d.csv", "--sigma", "0.001");
    const run_result quiet = analyze("d.csv", "--sigma", "0.001", "--quiet");
    assert_contains(loud.err, "note [one_hot]: ");
    assert_null(strstr(quiet.err, "note ["));
    assert_contains(quiet.err, "warning [width_too_small]: ");
    assert_string_equal(quiet.out, loud.out);
}

static void sinc_data_get_their_noise_and_no_warning(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_SINC, 200, 1);
    const char *json = summary_of("d.csv");
    assert_false(json_has(json, "warnings.0"));
    assert_close(json_number(json, "centered.noise_sd"), 0.1, 3 * 0.1 / sqrt(2 * 200));
    assert_string_equal(json, file_text("results/d/summary.json"));
}

static void the_default_folder_is_named_after_the_file(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"plain.csv", "results/plain"},
                                    {"v1.2.tsv", "results/v1.2"},
                                    {"bare", "results/bare"},
                                    {"packed.csv.gz", "results/packed"},
                                    {".hidden.csv", "results/hidden"},
                                    {"...", "results/data"},
                                    {"reference.csv", "results/reference-data"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        (void)analyze(sample_write(cases[i][0], SAMPLE_SINC, 10, 1));
        assert_true(file_exists(cases[i][1]));
    }
    assert_false(file_exists("results/reference"));

    const run_setup piped = {.input_path = scratch_path("bare")};
    assert_status(run_with(&piped, LIST("analyze", "-", "--no-figures")), 0);
    assert_string_equal(file_text("results/stdin/errors.csv"),
                        file_text("results/bare/errors.csv"));
}

static void column_options_choose_the_inputs(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_MIXED, 40, 1);
    const char *json = summary_of("d.csv", "--target", "G", "--columns", "a,2");
    assert_string_equal(json_text(json, "data.target.name"), "g");
    assert_close(json_number(json, "p"), 2, 0);

    json = summary_of("d.csv", "--signal", "g", "--ignore", "junk");
    assert_close(json_number(json, "p"), 5, 0);
    assert_true(csv_number(file_text("results/d/contributions.csv"), "centered_signal", 0) > 0);

    assert_refused(run_kpca("analyze", "d.csv", "--task", "classify"), 1, "--task regress");
    assert_refused(run_kpca("analyze", "absent.csv"), 1, "absent.csv");
}

static void the_task_can_be_chosen(void **state)
{
    (void)state;
    (void)scratch_write("d.csv", "x,y\n1,5\n2,5\n4,7\n8,7\n");
    assert_string_equal(json_text(summary_of("d.csv"), "task"), "classify");
    assert_string_equal(json_text(summary_of("d.csv", "--task", "regress"), "task"), "regress");
}

static void reader_options_override_the_guesses(void **state)
{
    (void)state;
    (void)scratch_write("d.csv", "1,2\n3,4\n10|20\n1,5|2\n2,5|3\n4,25|7\n");
    const char *named = summary_of("d.csv", "--skip", "2", "--delimiter", "pipe", "--decimal",
                                   "comma", "--header", "--no-standardize");
    assert_string_equal(json_text(named, "data.target.name"), "20");
    assert_close(json_number(named, "median_distance"), 1.75, 0);
    const char *unnamed =
        summary_of("d.csv", "--skip", "2", "--delimiter", "|", "--decimal", ",", "--no-header");
    assert_close(json_number(unnamed, "n"), 4, 0);

    (void)scratch_write("t.tsv", "day\ty\n01/02/2021\t1\n01/03/2021\t2\n01/05/2021\t4\n");
    const char *const orders[] = {"mdy", "dmy"};
    const double median_days[] = {2, 61};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const char *json = summary_of("t.tsv", "--delimiter", "\\t", "--date-order", orders[i],
                                      "--no-standardize");
        assert_close(json_number(json, "median_distance"), 86400 * median_days[i], 0);
    }
}

static void two_classes_show_the_wrong_labels(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_CLASSES, 100, 1);
    (void)sample_write("t.csv", SAMPLE_CLASSES, 50, 2);
    const char *screen = analyze("d.csv", "--test", "t.csv").out;
    char rate[16];
    (void)snprintf(
        rate, sizeof rate, " %.1f%%\n",
        100 * json_number(file_text("results/d/summary.json"), "centered.test_error_rate"));
    assert_contains(screen, rate);
    assert_contains(screen, "t.csv: 50 rows\n");
    assert_contains(screen, "'inside' as -1, 'outside' as +1");
}

/* Runs the screen's last line in bash, and compares fit's summary with analyze's. */
static void assert_fit_command_repeats(const char *screen)
{
    const char *analyzed = file_text("o/summary.json");
    const char *last_line = strstr(screen, "run:\n") + strlen("run:\n");
    char command[4096];
    (void)snprintf(command, sizeof command, "%.*s --json", (int)strlen(last_line) - 1, last_line);
    const run_result fitted = run_with(&(run_setup){.program = "bash"}, LIST("-c", command));
    assert_status(fitted, 0);

    const char *const keys[] = {"n", "p", "centered.components", "centered.loo_error",
                                "centered.noise_sd"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const double expected = json_number(analyzed, keys[i]);
        assert_close(json_number(fitted.out, keys[i]), expected, 1e-9 * expected);
    }
    assert_true(file_exists(json_text(fitted.out, "model")));
}

static void the_printed_fit_command_saves_this_very_model(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_MIXED, 80, 1);
    (void)sample_write("t.csv", SAMPLE_MIXED, 20, 2);
#define WITH(...) LIST("analyze", "d.csv", "--no-figures", "--out", "o", __VA_ARGS__)
    const char *const *const runs[] = {
        WITH("--ignore", "g", "--holdout", "0.3", "--seed", "7", "--threads", "1"),
        WITH("--signal", "g", "--ignore", "junk", "--test", "t.csv", "--gamma", "0.3"),
        WITH("--signal", "y", "--no-standardize", "--kernel", "matern32"),
        WITH("--signal", "g", "--columns", "a,b", "--sigma", "per-column"),
        WITH("--kernel", "polynomial", "--degree", "2", "--offset", "0.5", "--target", "a"),
        WITH("--categorical", "a", "--kernel", "linear"),
        WITH("--kernel", "linear", "--sigma", "2", "--components", "3"),
        WITH("--solver", "low-rank", "--rank", "15", "--holdout", "0.1", "--ordered"),
        WITH("--skip", "3", "--no-header", "--delimiter", ",", "--kernel", "laplacian"),
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const run_result result = run_with(NULL, runs[i]);
        assert_status(result, 0);
        assert_fit_command_repeats(result.out);
    }
}

static void odd_names_run_nothing_and_garble_nothing(void **state)
{
    (void)state;
    const char *const names[] = {"it's $(touch ran) `touch ran`", "--json", "a\033[31m'\nb\\",
                                 "größe; *"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char table[256];
        char target[128];
        (void)snprintf(table, sizeof table, "\"%s\",x\n1,1\n3,2\n4,4\n9,7\n8,9\n", names[i]);
        (void)snprintf(target, sizeof target, "--target=%s", names[i]);
        (void)scratch_write(names[i], table);
        const run_result result = analyze("--out", "o", target, "--", names[i]);
        assert_null(strchr(result.out, '\033'));
        assert_null(strstr(result.out, "--target $'"));
        assert_fit_command_repeats(result.out);
    }
    assert_false(file_exists("ran"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_screen_shows_the_summary),
        scratch_test(the_screen_fits_whatever_the_names_and_units),
        scratch_test(rows_and_recodings_are_accounted_for),
        scratch_test(quiet_keeps_the_warnings_only),
        scratch_test(sinc_data_get_their_noise_and_no_warning),
        scratch_test(the_default_folder_is_named_after_the_file),
        scratch_test(column_options_choose_the_inputs),
        scratch_test(the_task_can_be_chosen),
        scratch_test(reader_options_override_the_guesses),
        scratch_test(two_classes_show_the_wrong_labels),
        scratch_test(the_printed_fit_command_saves_this_very_model),
        scratch_test(odd_names_run_nothing_and_garble_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
