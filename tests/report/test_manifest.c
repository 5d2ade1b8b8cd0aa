/* A run replaces the earlier run's files, and no others. */
#include "report/file_list.h"
#include "support/outcome.h"
#include "support/sample_files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void remove_file(const char *name)
{
    assert_int_equal(unlink(scratch_path(name)), 0);
}

static void stale_results_go_and_all_else_stays(void **state)
{
    (void)state;
    (void)run_ok("--n=20", "--trials=2");
    (void)run_ok("analyze", "results/train.csv", "--no-figures");
    (void)run_ok("plot", "results");
    (void)scratch_write("results/fig2.gif", "mine");
    (void)scratch_write("results/notes.txt", "mine");
    (void)scratch_write("results/report.html", "mine");
    const uint64_t analysis = fingerprint("results/train");

    (void)run_ok("--n=10");
    assert_false(file_exists("results/trials.csv") || file_exists("results/trials.png"));
    assert_string_equal(file_text("results/notes.txt"), "mine");
    assert_string_equal(file_text("results/fig2.gif"), "mine");
    assert_string_equal(file_text("results/report.html"), "mine");
    assert_true(analysis != 0 && fingerprint("results/train") == analysis);
}

static void the_folder_of_the_data_can_take_the_results(void **state)
{
    (void)state;
    const char *train = scratch_read(sample_write("train.csv", SAMPLE_SINC, 30, 1), NULL);
    (void)scratch_write("test.csv", "mine");
    for (int run = 0; run < 2; run++) {
        (void)run_ok("analyze", "train.csv", "--out=.", "--no-figures");
    }
    assert_refused(run_kpca("--out=."), 1, "train.csv is not an earlier run's file");
    assert_string_equal(file_text("train.csv"), train);
    assert_string_equal(file_text("test.csv"), "mine");
}

static void a_users_file_with_a_results_name_is_refused(void **state)
{
    (void)state;
    for (const char *const *name = LIST("summary.json", "errors.csv", "fig1.pdf"); *name; name++) {
        (void)scratch_write(*name, "{\"program\": \"mine\", \"command\": \"experiment\"}");
        assert_refused(run_kpca("--out=."), 1, *name);
        assert_contains(file_text(*name), "mine");
        remove_file(*name);
    }
    (void)run_ok("--out=.", "--n=5");
    (void)scratch_write("train.csv", "mine");
    assert_refused(run_kpca("--out=."), 1, "train.csv");
}

static void an_emptied_folder_claims_no_names(void **state)
{
    (void)state;
    (void)run_ok("--n=5");
    assert_status(run_with(&(run_setup){.program = "sh"}, LIST("-c", "rm results/*")), 0);
    (void)scratch_write("results/errors.csv", "mine");
    assert_refused(run_kpca("--n=5"), 1, "errors.csv");
}

static void an_input_stays_even_if_it_was_a_result(void **state)
{
    (void)state;
    (void)run_ok("--n=20");
    const uint64_t train = fingerprint("results/train.csv");
    const run_setup piped = {.input_path = scratch_path("results/train.csv")};
    assert_status(run_with(&piped, LIST("analyze", "-", "--out=results", "--no-figures")), 0);
    assert_true(fingerprint("results/train.csv") == train);
    assert_false(file_exists("results/train_truth.csv"));

    assert_refused(run_kpca("analyze", "results/fitted.csv", "--out=results"), 1,
                   "would overwrite the input");
    (void)run_ok("--n=10");
    assert_false(file_exists("results/report.html"));
}

static void a_copy_without_the_hidden_file_is_still_a_run(void **state)
{
    (void)state;
    const char *data = sample_write("sinc.csv", SAMPLE_SINC, 30, 1);
    (void)run_ok("analyze", data, "--out=out", "--no-figures");
    remove_file("out/.kpca-checksums");
    (void)run_ok("--out=out", "--n=5", "--trials=2");
    assert_false(file_exists("out/width_map.csv") || file_exists("out/fitted_curve.csv"));
    remove_file("out/.kpca-checksums");
    (void)run_ok("--out=out", "--n=5");
    assert_false(file_exists("out/trials.csv"));
}

static void plot_refuses_what_is_not_one_whole_run(void **state)
{
    (void)state;
    assert_refused(run_kpca("plot", "a"), 1, "cannot open the folder a");
    assert_refused(run_kpca("plot", "."), 1, "holds no results");
    (void)run_ok("--out=a", "--n=5");
    (void)run_ok("--out=b", "--n=5", "--seed=2");
    assert_int_equal(rename(scratch_path("b/errors.csv"), scratch_path("a/errors.csv")), 0);
    assert_refused(run_kpca("plot", "a"), 1, "a/errors.csv was changed, or is from another run");
    assert_refused(run_kpca("plot", "b"), 1, "b/errors.csv is missing");
    assert_refused(run_kpca("--out=a", "--n=5"), 1, "has changed since a run wrote it");
    remove_file("a/errors.csv");
    (void)run_ok("--out=a", "--n=5");
}

static void a_users_file_stays_even_under_a_name_that_other_runs_use(void **state)
{
    (void)state;
    (void)run_ok("--n=5");
    const char *const *names =
        LIST("results/trials.csv", "results/trials.png", "results/fitted.csv", "results/curve.svg");
    for (const char *const *name = names; *name; name++) {
        (void)scratch_write(*name, "mine");
    }
    (void)run_ok("--n=6");
    assert_refused(run_kpca("--n=6", "--trials=2"), 1, "trials.csv is not an earlier run's file");
    for (const char *const *name = names; *name; name++) {
        assert_string_equal(file_text(*name), "mine");
    }
}

static void a_figure_drawn_by_hand_with_our_script_goes_with_its_run(void **state)
{
    (void)state;
    (void)run_ok("--n=20");
    char script[PATH_MAX];
    assert_non_null(realpath("scripts/figures/fig3a.gp", script));
    assert_status(run_with(&(run_setup){.program = "gnuplot"}, LIST(script)), 0);
    assert_true(file_exists("results/fig3a.pdf"));
    (void)run_ok("--n=10");
    assert_false(file_exists("results/fig3a.png") || file_exists("results/fig3a.pdf"));
}

static void every_command_fits_in_a_list_of_files(void **state)
{
    (void)state;
    for (const char *const *command = LIST("experiment", "analyze"); *command; command++) {
        const kpca_outputs *outputs = kpca_outputs_of(*command);
        size_t files = 3; /* The summary, the page and the list itself. */
        for (const kpca_table_output *table = outputs->tables; table->name; table++, files++) {
            assert_true(strlen(table->name) < KPCA_NAME_SIZE);
        }
        for (const kpca_figure_output *figure = outputs->figures; figure->name; figure++) {
            assert_true(strlen(figure->name) + strlen(".png") < KPCA_NAME_SIZE);
            files += KPCA_FORMATS;
        }
        assert_true(files <= KPCA_MOST_FILES);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(stale_results_go_and_all_else_stays),
        scratch_test(the_folder_of_the_data_can_take_the_results),
        scratch_test(a_users_file_with_a_results_name_is_refused),
        scratch_test(an_emptied_folder_claims_no_names),
        scratch_test(an_input_stays_even_if_it_was_a_result),
        scratch_test(a_copy_without_the_hidden_file_is_still_a_run),
        scratch_test(plot_refuses_what_is_not_one_whole_run),
        scratch_test(a_users_file_stays_even_under_a_name_that_other_runs_use),
        scratch_test(a_figure_drawn_by_hand_with_our_script_goes_with_its_run),
        scratch_test(every_command_fits_in_a_list_of_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
