/* The experiment's command: its screen, its files and its options. */
#include "support/outcome.h"

#include <stdio.h>
#include <string.h>

static void the_screen_gives_each_claim_and_the_files(void **state)
{
    (void)state;
    const run_result result = run_with(NULL, NULL);
    assert_status(result, 0);
    assert_string_equal(result.err, "");
    assert_contains(result.out, "our choice");
    assert_contains(result.out, "are in results\n");
    assert_contains(result.out, " plot results\n");
    assert_true(csv_rows(result.out) < 30);

    const char *summary = file_text("results/summary.json");
    assert_true(json_has(summary, "claims.0"));
    for (char path[32] = "claims.0"; json_has(summary, path); path[7]++) {
        char key[64];
        (void)snprintf(key, sizeof key, "%s.measured", path);
        const char *line = strstr(result.out, json_text(summary, key));
        assert_non_null(line);
        (void)snprintf(key, sizeof key, "%s.outcome", path);
        const char *outcome = json_text(summary, key);
        assert_memory_equal(strchr(line, '\n') - strlen(outcome), outcome, strlen(outcome));
    }
    assert_int_equal(csv_rows(file_text("results/train.csv")), 100);
    assert_int_equal(csv_rows(file_text("results/spectrum.csv")), 100);
    assert_false(file_exists("results/fig3.png"));
}

static void every_screen_fits_its_width(void **state)
{
    (void)state;
    const char *const *const runs[] = {LIST("--trials", "10"),
                                       LIST("--kernel", "linear"),
                                       LIST("--n", "2"),
                                       LIST("--sigma", "1"),
                                       LIST("--psi-width", "0.001"),
                                       LIST("--noise", "0"),
                                       LIST("--sigma", "1e-9"),
                                       LIST("--sigma", "1e9"),
                                       LIST("--solver", "low-rank", "--rank", "9")};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const run_result result = run_with(NULL, runs[i]);
        assert_status(result, 0);
        assert_null(strstr(result.out, " nan"));
        /* The last line names the program, whose path may be long. */
        const char *table = scratch_write_bytes(
            "table", result.out, (size_t)(strstr(result.out, "Figures") - result.out));
        assert_in_range(widest_line(scratch_read(table, NULL)), 40, 100);
    }
}

static void json_is_the_summary_file(void **state)
{
    (void)state;
    const char *json = run_ok("--json", "--out", "deep/er", "--sigma", "1").out;
    assert_string_equal(json, file_text("deep/er/summary.json"));
    assert_false(file_exists("results"));
}

static void each_option_reaches_the_run(void **state)
{
    (void)state;
    const char *json =
        run_ok("--json", "--n", "40", "--n-test", "7", "--noise", "0.3", "--psi-width", "0.6",
               "--gamma", "8", "--solver", "low-rank", "--rank", "11", "--seed", "5")
            .out;
    assert_close(json_number(json, "n"), 40, 0);
    assert_int_equal(csv_rows(file_text("results/test.csv")), 7);
    assert_close(json_number(json, "settings.noise"), 0.3, 0);
    assert_close(json_number(json, "settings.psi_width"), 0.6, 0);
    assert_close(json_number(json, "sigma"), 0.25, 0);
    assert_string_equal(json_text(json, "solver"), "low-rank");
    assert_int_equal(csv_rows(file_text("results/spectrum.csv")), 11);
    assert_close(json_number(json, "settings.seed"), 5, 0);
}

static void only_the_seed_and_n_move_the_training_inputs(void **state)
{
    (void)state;
    (void)run_ok("--out", "a");
    (void)run_ok("--out", "b", "--n-test", "3", "--noise", "1", "--sigma", "0.3");
    (void)run_ok("--out", "c", "--seed", "2");
    const double x = csv_number(file_text("a/train.csv"), "x1", 99);
    assert_close(csv_number(file_text("b/train.csv"), "x1", 99), x, 0);
    assert_true(csv_number(file_text("c/train.csv"), "x1", 99) != x);
}

static void trials_give_bands_whatever_the_threads(void **state)
{
    (void)state;
    const char *screen = run_ok("--n", "40", "--trials", "9", "--threads", "1", "--out", "a").out;
    (void)run_ok("--n", "40", "--trials", "9", "--threads", "3", "--out", "b");
    double one[9];
    double three[9];
    assert_int_equal(csv_column(file_text("a/trials.csv"), "centered_best_test_error", one, 9), 9);
    (void)csv_column(file_text("b/trials.csv"), "centered_best_test_error", three, 9);

    assert_contains(screen, "Median (5% to 95%) of 9 trials");
    for (size_t i = 0; i < 9; i++) {
        assert_close(three[i], one[i], 1e-9); /* Other draws would differ by about 0.05. */
        size_t below = 0;
        for (size_t j = 0; j < 9; j++) {
            below += one[j] < one[i];
        }
        if (below == 4) {
            char median[32];
            (void)snprintf(median, sizeof median, " %.3g (", one[i]);
            assert_contains(screen, median);
        }
    }
}

static void low_rank_says_when_it_approximated(void **state)
{
    (void)state;
    const run_result capped = run_ok("--solver", "low-rank", "--rank", "20", "--quiet");
    assert_contains(capped.out, "an approximation at rank 20");
    assert_contains(capped.out, "of the trace is missing");
    assert_contains(capped.err, "warning [approximate]");
    assert_contains(run_ok("--solver", "low-rank").out, "exact to rounding");
}

static void a_refused_run_leaves_the_earlier_results(void **state)
{
    (void)state;
    (void)run_ok("--n", "10");
    (void)scratch_write("file", "");
    const uint64_t before = fingerprint("results");
    assert_refused(run_kpca("--n", "0"), 2, "--n");
    assert_refused(run_kpca("--n", "40000", "--solver", "dsyevd"), 1, "low-rank");
    assert_refused(run_kpca("--n", "1e15"), 1, "kpca-repro: ");
    assert_refused(run_kpca("--n-test", "1e15"), 1, "kpca-repro: ");
    assert_refused(run_kpca("--out", "file/below"), 1, "file/below");
    assert_int_equal(fingerprint("results"), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_screen_gives_each_claim_and_the_files),
        scratch_test(every_screen_fits_its_width),
        scratch_test(json_is_the_summary_file),
        scratch_test(each_option_reaches_the_run),
        scratch_test(only_the_seed_and_n_move_the_training_inputs),
        scratch_test(trials_give_bands_whatever_the_threads),
        scratch_test(low_rank_says_when_it_approximated),
        scratch_test(a_refused_run_leaves_the_earlier_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
