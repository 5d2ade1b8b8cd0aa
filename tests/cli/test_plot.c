/* plot, and the figures of analyze, with gnuplot and without. */
#include "support/outcome.h"
#include "support/sample_files.h"

static const char *const EMPTY_PATH[] = {"PATH=/nonexistent", NULL};
static const run_setup WITHOUT_GNUPLOT = {.environment = EMPTY_PATH};

static void plot_draws_and_names_the_figures(void **state)
{
    (void)state;
    (void)run_ok("--n", "30", "--out", "my run");
    const char *screen = run_ok("plot", "my run").out;
    assert_contains(screen, "fig3a");
    assert_contains(screen, "in my run\n");
    assert_memory_equal(file_text("my run/fig3.png"), "\x89PNG", 4);
    assert_memory_equal(file_text("my run/fig3.pdf"), "%PDF", 4);
    assert_contains(file_text("my run/fig3.svg"), "<svg");
}

static void plot_refuses_what_it_cannot_draw(void **state)
{
    (void)state;
    assert_refused(run_kpca("plot", "absent"), 1, "absent");
    assert_refused(run_kpca("plot", "."), 1, "kpca-repro: ");
    (void)run_ok("--n", "30");
    assert_refused(run_with(&WITHOUT_GNUPLOT, LIST("plot", "results")), 1, "install");
}

static void analyze_draws_unless_told_not_to(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_SINC, 40, 1);
    (void)run_ok("analyze", "d.csv");
    assert_contains(file_text("results/d/report.html"), "<html");
    assert_true(file_exists("results/d/contributions.png"));
    (void)run_ok("analyze", "d.csv", "--no-figures");
    assert_false(file_exists("results/d/contributions.png"));
}

static void analyze_works_without_gnuplot_and_says_what_to_install(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_SINC, 40, 1);
    const run_result result = run_with(&WITHOUT_GNUPLOT, LIST("analyze", "d.csv", "--json"));
    assert_status(result, 0);
    assert_contains(result.err, "gnuplot");
    assert_string_equal(result.out, file_text("results/d/summary.json"));
    assert_true(file_exists("results/d/report.html"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(plot_draws_and_names_the_figures),
        scratch_test(plot_refuses_what_it_cannot_draw),
        scratch_test(analyze_draws_unless_told_not_to),
        scratch_test(analyze_works_without_gnuplot_and_says_what_to_install),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
