/* The figures, drawn by the real gnuplot. */
#include "support/outcome.h"
#include "support/sample_files.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define ANALYSIS_FIGURES "contributions", "spectrum", "errors", "fitted", "scores"

static const char *figure_text(const char *folder, const char *name, const char *extension)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s.%s", folder, name, extension);
    return file_text(path);
}

static void assert_drawn(const char *folder, const char *const *names)
{
    for (; *names; names++) {
        assert_memory_equal(figure_text(folder, *names, "png"), "\x89PNG", 4);
        assert_memory_equal(figure_text(folder, *names, "pdf"), "%PDF", 4);
        assert_contains(figure_text(folder, *names, "svg"), "</svg>");
    }
}

/* How many point marks an SVG draws. */
static size_t points_in(const char *svg)
{
    size_t count = 0;
    for (const char *at = strstr(svg, "<use "); at; at = strstr(at + 1, "<use ")) {
        count++;
    }
    return count;
}

static void the_experiment_is_drawn_in_every_format(void **state)
{
    (void)state;
    (void)run_ok("--trials=3");
    assert_contains(run_ok("plot", "results").out, "fig3b, contributions, trials");
    assert_drawn("results",
                 LIST("fig1", "fig2", "fig3", "fig3a", "fig3b", "contributions", "trials"));
    assert_contains(file_text("results/fig3.svg"), "relative test error");
    assert_contains(file_text("results/fig3.svg"), "stroke-dasharray");
    assert_contains(file_text("results/trials.svg"), "Medians of 3 trials");
    assert_false(file_exists("results/style.gpi") || file_exists("results/.kpca-staging"));

    /* Three marks for each of 100 and 99 components, and a few in the keys. */
    assert_in_range(points_in(file_text("results/contributions.svg")), 597, 620);
}

static void scripts_run_by_hand(void **state)
{
    (void)state;
    char script[PATH_MAX];
    assert_non_null(realpath("scripts/fig3a.gp", script));
    const run_setup gnuplot = {.program = "gnuplot"};
    (void)run_ok("--n=10");
    (void)run_ok("--n=10", "--out=<touch ran;");
    assert_string_equal(run_with(&gnuplot, LIST(script)).err, "");
    assert_string_equal(run_with(&gnuplot, LIST("-c", script, "<touch ran;", ".")).err, "");
    assert_drawn("results", LIST("fig3a"));
    assert_drawn(".", LIST("fig3a"));
    assert_false(file_exists("ran"));
}

static void unusual_experiments_are_drawn(void **state)
{
    (void)state;
    const char *const *const runs[] = {
        LIST("--kernel=linear", "--n=2", "--noise=0", "--trials=2"),
        LIST("--sigma=1e12", "--psi-width=0.05", "--n=10"), /* Centered rank 0. */
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_status(run_with(NULL, runs[i]), 0);
        (void)run_ok("plot", "results");
        assert_drawn("results", LIST("fig1", "fig2", "fig3", "contributions"));
    }
    assert_contains(file_text("results/contributions.svg"), "no component is above rounding");
    assert_false(file_exists("results/trials.png"));
}

static void many_rows_are_thinned(void **state)
{
    (void)state;
    const char *data = sample_write("sinc.csv", SAMPLE_SINC, 7000, 1);
    (void)run_ok("analyze", data, "--out=out", "--sigma=0.5", "--solver=low-rank");
    assert_drawn("out", LIST(ANALYSIS_FIGURES, "curve"));
    assert_false(file_exists("out/width_map.png"));
    assert_contains(file_text("out/fitted.svg"), "one row in 5 is shown");
    assert_in_range(points_in(file_text("out/fitted.svg")), 1400, 1410);
}

static void rank_zero_and_dates_are_drawn(void **state)
{
    (void)state;
    const char *data =
        scratch_write("days.csv", "day,y\n2020-01-01,0\n2020-02-01,1\n2020-04-01,3\n");
    (void)run_ok("analyze", data, "--out=out", "--sigma=1e12");
    assert_drawn("out", LIST(ANALYSIS_FIGURES, "curve"));
    assert_contains(file_text("out/curve.svg"), ">2020-0");
}

static void names_run_nothing_and_garble_nothing(void **state)
{
    (void)state;
    (void)scratch_write("<odd.csv",
                        "a_b^2 `touch ../../ran` &#x1 %s and much more,\"<script>'\"\"\n\x1b\"\n"
                        "1,]]>\n2,]]>\n3,]]>\n4,</title>_x\n5,</title>_x\n6,</title>_x\n");
    (void)run_ok("analyze", "<odd.csv", "--out=|touch ran;");
    assert_drawn("|touch ran;", LIST(ANALYSIS_FIGURES, "curve", "width_map"));
    assert_false(file_exists("ran"));

    const char *curve = file_text("|touch ran;/curve.svg");
    assert_contains(curve, "a_b^2 `touch ../../ran` &amp;\u2060#x1 %s …<");
    assert_contains(curve, "&lt;script>'\"\\n\\x1b<");
    const char *scores = file_text("|touch ran;/scores.svg");
    assert_contains(scores, ">&lt;/title>_x<");
    assert_null(strstr(scores, "]]></t"));
    assert_null(strstr(file_text("|touch ran;/report.html"), "<script"));
}

static void chinese_names_reach_the_page_as_text(void **state)
{
    (void)state;
    (void)scratch_write("d.csv", "温度,y\n1,0\n2,1\n4,3\n");
    (void)run_ok("analyze", "d.csv", "--out=out", "--sigma=1");
    assert_contains(file_text("out/curve.svg"), ">温度<");
    const char *page = file_text("out/report.html");
    assert_contains(page, "alt=\"The fitted curve\" src=\"data:image/svg+xml;base64,PD94bWwg");
    assert_contains(page, "alt=\"The spectra\" src=\"data:image/png");
}

static void without_gnuplot_the_rest_is_written(void **state)
{
    (void)state;
    const char *data = sample_write("sinc.csv", SAMPLE_SINC, 30, 1);
    const run_setup bare = {.environment = LIST("PATH=/nonexistent")};
    const run_result result = run_with(&bare, LIST("analyze", data, "--out=out"));
    assert_status(result, 0);
    assert_contains(result.err, "apt-get install gnuplot-nox");
    assert_true(json_has_code(file_text("out/summary.json"), "notes", "no_gnuplot"));
    assert_contains(file_text("out/report.html"), "None were drawn");
    assert_refused(run_with(&bare, LIST("plot", "out")), 1, "apt-get install gnuplot-nox");

    (void)run_ok("plot", "out");
    const char *page = file_text("out/report.html");
    assert_contains(page, "src=\"data:image/png;base64,iVBORw0KGgo");
    assert_null(strstr(page, "gnuplot"));
}

static void a_broken_gnuplot_is_quoted_and_leaves_no_figure(void **state)
{
    (void)state;
    const char *data = sample_write("sinc.csv", SAMPLE_SINC, 30, 1);
    const run_setup broken = {
        .environment = LIST(stand_in_for_gnuplot(
            "#!/bin/sh\n: >contributions.png\nprintf 'first\\n  no cairo\\n\\n' >&2\nexit 1\n"))};
    const run_result result = run_with(&broken, LIST("analyze", data, "--out=out"));
    assert_status(result, 0);
    assert_contains(result.err, "(no cairo)");
    assert_false(file_exists("out/contributions.png"));
    assert_refused(run_with(&broken, LIST("plot", "out")), 1, "(no cairo)");
}

static void limit_to_tables(void)
{
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){12000, 12000});
}

static void a_figure_cut_short_fails_the_run(void **state)
{
    (void)state;
    const char *data = sample_write("sinc.csv", SAMPLE_CLASSES, 20, 1);
    (void)run_ok("analyze", data, "--out=out", "--no-figures", "--sigma=2");
    const uint64_t earlier = fingerprint("out");
    const run_setup limited = {.prepare = limit_to_tables};
    assert_refused(run_with(&limited, LIST("plot", "out")), 1, "incomplete");
    assert_refused(run_with(&limited, LIST("analyze", data, "--out=out", "--sigma=1")), 1,
                   "incomplete");
    assert_true(fingerprint("out") == earlier);
}

static void an_interruption_ends_gnuplot_too(void **state)
{
    (void)state;
    (void)run_ok("--n=5");
    const uint64_t earlier = fingerprint("results");
    const run_setup endless = {.environment = LIST(stand_in_for_gnuplot(
                                   "#!/bin/sh\nkill -TERM $PPID\nexec /bin/sleep 600\n"))};
    assert_int_equal(run_with(&endless, LIST("plot", "results")).signal, SIGTERM);
    assert_true(fingerprint("results") == earlier);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_experiment_is_drawn_in_every_format),
        scratch_test(scripts_run_by_hand),
        scratch_test(unusual_experiments_are_drawn),
        scratch_test(many_rows_are_thinned),
        scratch_test(rank_zero_and_dates_are_drawn),
        scratch_test(names_run_nothing_and_garble_nothing),
        scratch_test(chinese_names_reach_the_page_as_text),
        scratch_test(without_gnuplot_the_rest_is_written),
        scratch_test(a_broken_gnuplot_is_quoted_and_leaves_no_figure),
        scratch_test(a_figure_cut_short_fails_the_run),
        scratch_test(an_interruption_ends_gnuplot_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
