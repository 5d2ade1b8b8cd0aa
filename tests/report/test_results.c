/* Each kind of result reaches the screen, the tables, the figures and the page. The tables here are
 * made so that the right answer is known. */
#include "base/random.h"
#include "support/outcome.h"
#include "support/sample_files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define analyze(...) run_ok("analyze", "d.csv", "--out=o", __VA_ARGS__)

enum {
    PAGE_LINES = 44,
    WAVELENGTHS = 32
};

static void assert_one_page(const char *screen)
{
    size_t lines = 0;
    for (const char *c = screen; *c != '\0'; c++) {
        lines += *c == '\n';
    }
    assert_in_range(lines, 10, PAGE_LINES);
    char *above_command = scratch_read(scratch_write("screen", screen), NULL);
    *strstr(above_command, "\nModel") = '\0';
    assert_in_range(widest_line(above_command), 60, 100);
}

static void assert_all_drawn(run_result result)
{
    assert_null(strstr(result.err, "gnuplot"));
    assert_contains(file_text("o/report.html"), "data:image/png");
    assert_one_page(result.out);
}

static void assert_number_in(const char *text, const char *format, const char *path, double scale)
{
    char part[128];
    char number[32];
    (void)snprintf(number, sizeof number, scale == 1 ? "%.4g" : "%.1f%%",
                   scale * json_number(file_text("o/summary.json"), path));
    const size_t before = strcspn(format, "#");
    (void)snprintf(part, sizeof part, "%.*s%s%s", (int)before, format, number, format + before + 1);
    assert_contains(text, part);
}

static void assert_before(const char *text, const char *first, const char *second)
{
    assert_contains(text, first);
    assert_contains(strstr(text, first), second);
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

/* Clusters along u, far apart. Line 2 lies in the second, but bears the label of the first. */
static void write_clusters(size_t classes, const char *first_label)
{
    kpca_random random = kpca_random_start(1, KPCA_STREAM_SAMPLE, 0);
    FILE *file = fopen(scratch_path("d.csv"), "w");
    fprintf(file, "u,v,kind\n10,0,%s\n", first_label);
    for (size_t i = 0; i < 60; i++) {
        fprintf(file, "%g,%g,", 10.0 * (double)(i % classes) + kpca_random_normal(&random),
                kpca_random_normal(&random));
        fprintf(file, i % classes == 0 ? "%s\n" : "%.0sc%zu\n", first_label, i % classes);
    }
    assert_int_equal(fclose(file), 0);
}

/* Spectra with one peak for each target: at wavelength 906 for water, and at 925 for fat. */
static void write_spectra(void)
{
    kpca_random random = kpca_random_start(1, KPCA_STREAM_SAMPLE, 0);
    FILE *file = fopen(scratch_path("d.csv"), "w");
    for (int j = 0; j < WAVELENGTHS; j++) {
        fprintf(file, "nm%d,", 900 + j);
    }
    fprintf(file, "water,fat\n");
    for (int i = 0; i < 120; i++) {
        const double water = kpca_random_normal(&random);
        const double fat = kpca_random_normal(&random);
        for (int j = 0; j < WAVELENGTHS; j++) {
            fprintf(file, "%g,",
                    water * exp(-(j - 6) * (j - 6) / 8.0) + fat * exp(-(j - 25) * (j - 25) / 8.0) +
                        0.05 * kpca_random_normal(&random));
        }
        fprintf(file, "%g,%g\n", water, 100 * fat);
    }
    assert_int_equal(fclose(file), 0);
}

static void a_number_is_explained(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_MIXED, 150, 1);
    const run_result result = analyze("--ignore=g", "--sigma=3");
    const char *page = file_text("o/report.html");
    assert_all_drawn(result);
    assert_number_in(result.out, "an error of # on new rows", "expected_error", 1);
    assert_number_in(result.out, "shuffling: a (+#)", "importance.a", 1);
    assert_number_in(result.out, "Worst     line # is", "worst_rows.0.line", 1);
    assert_number_in(page, "<tr><th>#</th>", "worst_rows.0.line", 1);
    assert_number_in(page, "explain # of", "expected_r2", 100);
    assert_before(page, "<th>kind</th>", "<th>junk</th>");
    assert_contains(result.out, "Tip       --best");

    assert_before(file_text("o/importance.csv"), "input,band,importance,name\n1,1,", ",junk\n4,4,");
    assert_before(file_text("o/importance.svg"), ">a<", ">junk<");
    assert_contains(file_text("o/effects.svg"), ">red<");
    assert_contains(file_text("o/fitted.svg"), "90% interval");
    assert_contains(file_text("o/residuals.svg"), "predicted y");
}

static void the_curve_has_its_interval(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_SINC, 150, 1);
    assert_all_drawn(analyze("--sigma=0.5"));
    assert_contains(file_text("o/curve.svg"), "<polygon");
    assert_false(file_exists("o/effects.svg"));

    /* 90% of a normal noise with sd 0.1 lies within 0.164. */
    const char *curve = file_text("o/fitted_curve.csv");
    const size_t middle = csv_rows(curve) / 2;
    assert_close(csv_number(curve, "upper", middle) - csv_number(curve, "fit", middle), 0.164,
                 0.06);
}

static void the_source_of_the_expected_error_is_named(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_MIXED, 150, 1);
    const char *const cases[][3] = {
        {"--seed=1", "--seed=1", "by leave-one-out"},
        {"--folds=4", "--seed=1", "whole fit on 4 folds, with"},
        {"--folds=3", "--ordered", "forward in time"},
        {"--folds=3", "--group=kind", "whole groups (column kind)"},
        {"--seed=1", "--group=kind", "each group of rows (column kind)"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const run_result result =
            analyze("--no-figures", "--columns=a,b", "--sigma=1", cases[i][0], cases[i][1]);
        assert_contains(result.out, cases[i][2]);
        assert_contains(file_text("o/report.html"), cases[i][2]);
    }
}

static void repeated_rows_are_not_passed_off_as_a_good_fit(void **state)
{
    (void)state;
    kpca_random random = kpca_random_start(1, KPCA_STREAM_SAMPLE, 0);
    FILE *file = fopen(scratch_path("d.csv"), "w");
    fprintf(file, "a,b,y\n");
    for (int sample = 0; sample < 20; sample++) {
        double values[3];
        for (size_t j = 0; j < 3; j++) {
            values[j] = kpca_random_normal(&random);
        }
        for (int scan = 0; scan < 3; scan++) {
            fprintf(file, "%g,%g,%g\n", values[0] + 1e-4 * scan, values[1], values[2]);
        }
    }
    assert_int_equal(fclose(file), 0);
    const char *screen = analyze("--no-figures", "--sigma=0.3").out;
    assert_contains(screen, "together with its near-copies");
    assert_contains(screen, "quote the expected error");
    assert_null(strstr(screen, "Matters"));
    assert_null(strstr(file_text("o/report.html"), "<div>Noise sd"));
}

static void classes_show_their_confusion(void **state)
{
    (void)state;
    write_clusters(3, "\"=a,%d\\n<\"");
    const run_result result = analyze("--sigma=5", "--no-standardize", "--components=2");
    assert_all_drawn(result);
    assert_contains(result.out, "1.6% wrong labels on new rows"); /* 1 of 61 */
    assert_contains(result.out, "commonest class gives 65.6%");
    assert_contains(result.out, "20             1              0              95.2%\n");
    assert_contains(result.out, "Worst     line 2 is =a,%d\\n<, predicted c1");
    assert_contains(file_text("o/confusion.csv"), "test_rows\n0,0,20,\n0,1,1,\n0,2,0,\n1,0,0,\n");
    assert_contains(file_text("o/report.html"),
                    "<td class=\"right\">20</td><td class=\"wrong\">1</td>");
    for (const char *const *name = LIST("o/fitted.svg", "o/scores.svg", "o/effects.svg"); *name;
         name++) {
        assert_contains(file_text(*name), ">=a,%d\\n&lt;<");
    }
    assert_null(strstr(file_text("o/figure_labels.csv"), ",="));
    assert_false(file_exists("o/residuals.png"));
}

static void very_many_classes_still_fit_the_screen(void **state)
{
    (void)state;
    write_clusters(10, "山鸢尾山鸢尾山鸢尾山鸢尾山鸢尾");
    const char *screen = analyze("--no-figures", "--sigma=3").out;
    assert_contains(screen, "c9     山鸢…  recall\n");
    assert_contains(screen, "\n  山鸢尾山鸢尾山鸢尾…   0 ");
    assert_one_page(screen);

    write_clusters(12, "a");
    const run_result result = analyze("--no-figures", "--sigma=3", "--no-standardize",
                                      "--components=20", "--holdout=0.1");
    assert_one_page(result.out);
    assert_contains(result.out, "the hardest is '");
    assert_contains(file_text("o/report.html"), "The same for the test rows");
}

static void each_target_has_its_row_and_its_panels(void **state)
{
    (void)state;
    write_spectra();
    const run_result result = analyze("--targets=water,fat", "--holdout=0.1");
    const char *page = file_text("o/report.html");
    assert_all_drawn(result);
    assert_number_in(result.out, "  water                 #", "targets.water.expected_error", 1);
    assert_number_in(result.out, "  fat                   #", "targets.fat.expected_error", 1);
    assert_number_in(page, "<th>fat</th><td>found</td><td>#</td>", "targets.fat.expected_error", 1);
    assert_contains(result.out, "for water: nm90");
    assert_contains(result.out, "for fat: nm92");
    assert_number_in(file_text("o/contributions.svg"), ">fat: d = #<",
                     "targets.fat.centered.components", 1);
    assert_contains(file_text("o/importance.svg"), ">nm931<");
    assert_contains(page, "shuffled as one band");

    /* Each of the 108 rows is drawn once for each target. */
    assert_in_range(occurrences(file_text("o/fitted.svg"), "<use "), 2 * 108, 2 * 108 + 10);
    const char *importance = file_text("o/importance.csv");
    assert_contains(importance, "input,band,importance,name,target_number\n");
    assert_int_equal(csv_rows(importance), 2 * WAVELENGTHS);

    const char *json = analyze("--targets=fat", "--ignore=water", "--json", "--no-figures").out;
    assert_close(json_number(json, "targets.fat.expected_error"),
                 json_number(json, "expected_error"), 0);
}

/* The corners of a 4 x 2 rectangle: the axes hold 4 / 5 and 1 / 5 of the variance. */
static void no_target_gives_the_variance_and_a_map(void **state)
{
    (void)state;
    (void)scratch_write("d.csv",
                        "u,v,side,age\n0,0,left,1\n4,0,right,NA\n0,2,left,3\n4,2,right,4\n");
    run_result result = analyze("--no-target", "--kernel=linear", "--no-standardize",
                                "--columns=u,v", "--color=side");
    assert_all_drawn(result);
    assert_contains(result.out, "by component 1                          80.0%");
    assert_contains(result.out, "by component 2                          20.0%");
    assert_null(strstr(result.out, "--best"));
    assert_contains(file_text("o/report.html"), "<th>Component 1</th><td>80.0%</td>");
    assert_close(csv_number(file_text("o/explained_variance.csv"), "centered", 1), 0.2, 1e-14);
    assert_close(csv_number(file_text("o/component_scores.csv"), "color", 1), 1, 0);
    assert_before(file_text("o/scores.svg"), ">right<", ">uncentered<");
    assert_true(file_exists("o/variance.png") && !file_exists("o/contributions.png"));

    assert_all_drawn(analyze("--no-target", "--columns=u,v", "--color=age"));
    assert_contains(file_text("o/scores.svg"), ">age<");
    assert_true(isnan(csv_number(file_text("o/component_scores.csv"), "color", 1)));

    result = run_ok("fit", "d.csv", "--no-target", "--columns=u,v", "--uncentered", "--model=m");
    assert_contains(result.out, " transform m DATA");
}

static void best_says_what_it_chose(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_MIXED, 120, 1);
    const run_result result = analyze("--best", "--ignore=g");
    assert_all_drawn(result);
    assert_contains(result.out, "It learned how much each input counts");
    assert_contains(file_text("o/report.html"), "It learned how much each input counts");
    assert_number_in(result.out, "learned kernel (--best)                 #", "best.loo_error", 1);
    assert_number_in(result.out, "plain Gaussian, # components", "gaussian.components", 1);
    assert_null(strstr(result.out, "Tip"));
    assert_before(file_text("o/contributions.svg"), "Plain Gaussian kernel", "Learned kernel");

    const char *screen = run_ok("fit", "d.csv", "--best", "--ignore=g", "--model=m").out;
    assert_number_in(screen, "an error of # on new rows", "expected_error", 1);
    assert_one_page(screen);
}

static void a_known_signal_checks_the_identities(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_MIXED, 60, 1);
    const run_result result = analyze("--signal=g", "--sigma=1", "--no-figures");
    assert_between(json_number(file_text("o/summary.json"), "identities.centered.residual"), 0,
                   1e-10);
    assert_number_in(result.out, "identities (30) and (20)    #", "identities.centered.residual",
                     1);
    assert_number_in(file_text("o/report.html"), "Residual</th><td>#<",
                     "identities.centered.residual", 1);
    assert_one_page(result.out);
}

static void a_folder_of_the_first_release_is_drawn_again(void **state)
{
    (void)state;
    assert_status(run_with(&(run_setup){.program = "cp", .directory = "."},
                           LIST("-r", "tests/fixtures/version1_results", scratch_path("o"))),
                  0);
    (void)run_ok("plot", "o");
    const char *page = file_text("o/report.html");
    assert_int_equal(occurrences(page, "<figure"), 6);
    assert_number_in(page, "Expected error<b>#<", "centered.loo_error", 1);
    assert_contains(file_text("o/curve.svg"), ">hours<");

    (void)sample_write("d.csv", SAMPLE_CLASSES, 30, 1);
    (void)analyze("--no-figures");
    assert_false(file_exists("o/fitted_curve.csv") || file_exists("o/curve.png"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_number_is_explained),
        scratch_test(the_curve_has_its_interval),
        scratch_test(the_source_of_the_expected_error_is_named),
        scratch_test(repeated_rows_are_not_passed_off_as_a_good_fit),
        scratch_test(classes_show_their_confusion),
        scratch_test(very_many_classes_still_fit_the_screen),
        scratch_test(each_target_has_its_row_and_its_panels),
        scratch_test(no_target_gives_the_variance_and_a_map),
        scratch_test(best_says_what_it_chose),
        scratch_test(a_known_signal_checks_the_identities),
        scratch_test(a_folder_of_the_first_release_is_drawn_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
