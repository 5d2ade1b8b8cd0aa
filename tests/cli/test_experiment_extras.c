/* The experiment's --online and --sweep. */
#include "support/outcome.h"

#include <math.h>

/* Over the last 1000 samples. */
static double final_decibels(const char *filter)
{
    return 20 * log10(csv_number(file_text("results/learning.csv"), filter, 14));
}

/* The expected values are a NumPy implementation's, on its own draws and with a tuned ridge. Two
 * sets of ten draws differ by about 1 dB. */
static void learning_curves_agree_with_an_independent_implementation(void **state)
{
    (void)state;
    const char *screen = run_ok("--online", "--trials=10").out;
    assert_contains(screen, "KNLMS on the same atoms");
    assert_close(csv_number(file_text("results/learning.csv"), "samples", 14), 3000, 0);
    assert_between(final_decibels("rls_uncentered_99"), -33.1 - 2, -33.1 + 2);
    assert_between(final_decibels("rls_intercept_99"), -32.8 - 2, -32.8 + 2);
    assert_between(final_decibels("rls_centered_99"), -32.6 - 2, -32.6 + 2);
    assert_between(final_decibels("rls_centered_50"), -31.6 - 2, -31.6 + 2);
    assert_between(final_decibels("rls_centered_25"), -24.8 - 2, -24.8 + 2);
    assert_between(final_decibels("nlms_centered_99"), -30.2 - 3, -30.2 + 3);
    assert_between(final_decibels("knlms"), -23.3 - 3, -23.3 + 3);

    /* With an intercept, 99 of 100 components span nearly the same functions, centered or not. */
    const char *summary = file_text("results/summary.json");
    assert_between(json_number(summary, "online.gain_beyond_intercept"), -1, 1);
    assert_true(json_number(summary, "online.gain_of_components") > 1);
}

static void a_sweep_repeats_the_runs_at_its_values(void **state)
{
    (void)state;
    static const char *const sweeps[][2] = {{"--sweep=sigma=0.25,0.1", "--sigma=0.25"},
                                            {"--sweep=n=20,30", "--n=30"},
                                            {"--sweep=noise=0,0.3", "--noise=0.3"},
                                            {"--sweep=psi-width=0.2,0.5", "--psi-width=0.5"}};
    for (size_t i = 0; i < COUNT_OF(sweeps); i++) {
        (void)run_ok(sweeps[i][0], "--trials=3");
        const char *alone = run_ok(sweeps[i][1], "--trials=3", "--json", "--out=alone").out;
        const char *sweep = file_text("results/sweep.csv");
        assert_int_equal(csv_rows(sweep), 2);
        assert_close(csv_number(sweep, "centered_best_test_error", 1),
                     json_number(alone, "trials.centered.best_test_error.median"), 1e-9);
        assert_close(csv_number(sweep, "uncentered_decay_slope", 1),
                     json_number(alone, "trials.uncentered.decay_slope.median"), 1e-9);
    }
}

static void both_are_drawn_and_leave_with_their_run(void **state)
{
    (void)state;
    (void)run_ok("--n=20", "--online", "--trials=2", "--sweep=noise=0,0.1,1");
    assert_contains(run_ok("plot", "results").out, "learning, sweep");
    assert_contains(file_text("results/learning.svg"), "KNLMS");
    assert_contains(file_text("results/sweep.svg"), "noise sd");
    (void)run_ok("--n=20");
    assert_false(file_exists("results/learning.png") || file_exists("results/sweep.csv"));
}

static void wrong_requests_are_refused(void **state)
{
    (void)state;
    assert_refused(run_kpca("--sweep=width=1"), 2, "sigma, n, noise or psi-width");
    assert_refused(run_kpca("--sweep=n=10,2.5"), 2, "'2.5'");
    assert_refused(run_kpca("--sweep=sigma=1,"), 2, "--sigma");
    assert_refused(run_kpca("--sweep=sigma=1", "--kernel=linear"), 2, "no effect");
    assert_refused(run_kpca("--online", "--kernel=linear"), 2, "--kernel");
    assert_refused(run_kpca("--sweep=n=10,1e15"), 1, "memory");
    assert_false(file_exists("results"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(learning_curves_agree_with_an_independent_implementation),
        scratch_test(a_sweep_repeats_the_runs_at_its_values),
        scratch_test(both_are_drawn_and_leave_with_their_run),
        scratch_test(wrong_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
