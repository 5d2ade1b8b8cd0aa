/* Tests wait for what they expect to see, never for a set time. */
#include "base/text.h"
#include "support/outcome.h"
#include "support/streams.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADER "target,prediction,lower,upper\n"

enum {
    ROWS = 200,
    PATIENCE_MILLISECONDS = 60000
};

static double x[2 * ROWS], y[ORACLE_ROWS];

/* Rows [first, end) of the table, or of its target alone. */
static const char *write_rows(const char *name, const char *header, bool table, size_t first,
                              size_t end)
{
    kpca_text text = {0};
    kpca_text_add(&text, header);
    for (size_t t = first; t < end; t++) {
        if (table) {
            kpca_text_printf(&text, "%.17g,%.17g,", x[2 * t], x[2 * t + 1]);
        }
        kpca_text_printf(&text, "%.17g\n", y[t]);
    }
    const char *path = scratch_write(name, text.data);
    kpca_text_free(&text);
    return path;
}

static const char *from_line(const char *text, size_t line)
{
    for (size_t i = 0; i < line; i++) {
        text = strchr(text, '\n') + 1;
    }
    return text;
}

static void named_filters_print_the_oracles_values(void **state)
{
    (void)state;
    static const char *const settings[][4] = {
        {"klms", "--sigma=0.5", "--step=0.5", "--atoms=300"},
        {"norma", "--sigma=0.5", "--leak=0.02", "--atoms=25"},
        {"multikernel", "--sigma=0.5,0.25", "--coherence=0.8", "--atoms=15"},
        {"krls", "--sigma=0.5", "--threshold=0.01", "--atoms=25"},
        {"krls-t", "--sigma=0.5", "--forget=0.99", "--atoms=15"}};
    double expected[ORACLE_ROWS];
    double found[ORACLE_ROWS];
    read_oracle("y", y);
    const char *file = write_rows("y.txt", "", false, 0, ORACLE_ROWS);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *const *s = settings[i];
        const char *out =
            run_ok("filter", file, "--lags=3", "--algorithm", s[0], s[1], s[2], s[3]).out;
        assert_contains(out, HEADER "1.0229,NA,NA,NA\n");
        assert_int_equal(csv_column(out, "prediction", found, ORACLE_ROWS), ORACLE_ROWS);
        read_oracle(s[0], expected);
        for (size_t t = 1; t < ORACLE_ROWS; t++) {
            assert_close(found[t], expected[t], 1e-8);
        }
    }
    const run_result diverged = run_kpca("filter", file, "--algorithm=klms", "--step=300");
    assert_status(diverged, 1);
    assert_contains(diverged.err, "lower --step");
}

static void a_bad_line_gets_na_and_a_warning(void **state)
{
    (void)state;
    const run_result result = run_ok(
        "filter", "--keep=day", "--missing=-999",
        scratch_write("a.csv", "day,v\n2024-01-01,1\n2024-01-02,oops\n2024-01-03,2,7\n\"3\n"
                               "2024-01-05,1e200\n2024-01-06,-999\n2024-01-07,3\n2024-01-08,4\n"
                               "2024-01-09,5\n2024-01-10,6\n2024-01-11,7\n"));
    assert_contains(result.out, "day," HEADER "2024-01-01,1,NA,NA,NA\n2024-01-02,NA,NA,NA,NA\n"
                                "NA,NA,NA,NA,NA\nNA,NA,NA,NA,NA\n2024-01-05,NA,NA,NA,NA\n"
                                "2024-01-06,NA,1,NA,NA\n2024-01-07,3,1,NA,NA\n");
    for (int line = 3; line <= 6; line++) {
        char part[32];
        snprintf(part, sizeof part, "a.csv, line %d", line);
        assert_contains(result.err, part);
    }
    assert_contains(result.err, "from its own past");
}

static void each_line_of_a_stream_gets_one_line(void **state)
{
    (void)state;
    const run_result words = run_ok("filter", "--keep=v", scratch_write("w", "v\noops\n1\n"));
    assert_string_equal(words.out, "v," HEADER "oops,NA,NA,NA,NA\n1,1,NA,NA,NA\n");
    assert_contains(words.err, "line 2");

    const char *table = scratch_write("t", "a,y\n1,2\noops\n2,3\nSource: a sensor\n");
    assert_string_equal(run_ok("filter", table).out, HEADER "2,NA,NA,NA\nNA,NA,NA,NA\n3,2,NA,NA\n");

    static const char padded[] = "10\n20\n\0\n \n30\n";
    const char *path = scratch_write_bytes("p", padded, sizeof padded - 1);
    const char *blank = run_ok("filter", scratch_write("b", "10\n20\n\n\n30\n")).out;
    assert_contains(from_line(blank, 5), "30,");
    assert_string_equal(run_ok("filter", path).out, blank);
}

static void a_rare_comma_in_a_series_is_no_decimal_mark(void **state)
{
    (void)state;
    const char *integers = scratch_write("i", "v\n1\n2\n5,6\n3\n7,8\n");
    const run_result result = run_ok("filter", integers);
    assert_memory_equal(from_line(result.out, 3), "NA,NA,NA,NA\n3,", 14);
    assert_string_equal(from_line(result.out, 5), "NA,NA,NA,NA\n");
    assert_contains(result.err, "--decimal");
    assert_contains(run_ok("filter", integers, "--decimal=comma").out, "\n5.6,");
    assert_contains(run_ok("filter", scratch_write("c", "v\n1,5\n2\n5,6\n")).out, "\n5.6,");
}

static void a_table_resumes_with_any_header(void **state)
{
    (void)state;
    draw_table(x, y, ROWS);
    const char *whole = run_ok("filter", write_rows("all.csv", "a,b,y\n", true, 0, ROWS)).out;
    run_ok("filter", write_rows("1.csv", "a,b,y\n", true, 0, 70), "--state=s");
    const char *second = run_ok("filter", write_rows("2.csv", "", true, 70, 199), "--state=s").out;
    assert_memory_equal(from_line(second, 1), from_line(whole, 71), strlen(from_line(second, 1)));

    char last[128];
    snprintf(last, sizeof last, "y,b,note,a\n%.17g,%.17g,ok,%.17g\n", y[199], x[399], x[398]);
    const char *third = scratch_write("3.csv", last);
    assert_refused(run_kpca("filter", third, "--state=s", "--target=b"), 1, "other columns");
    assert_refused(run_kpca("filter", third, "--state=s", "--atoms=9"), 2, "another --atoms");
    assert_string_equal(from_line(run_ok("filter", third, "--state=s", "--target=y").out, 1),
                        from_line(whole, 200));
    assert_contains(run_ok("filter", scratch_write("4.csv", "a,b\n0,0\n"), "--state=s").err,
                    "predicts but does not learn");
}

/* y = a + 10 for blue, and a + 20 for green, which first comes in row 100. */
static const char *write_colours(const char *name, const char *header, size_t first, size_t end)
{
    static const char *const colours[] = {"red", "blue", "Blue", "green"};
    static const double effects[] = {0, 10, 10, 20};
    kpca_text text = {0};
    kpca_text_add(&text, header);
    for (size_t t = first; t < end; t++) {
        const size_t k = t % (t < 100 ? 3 : 4);
        const double a = (double)(t * t % 17);
        kpca_text_printf(&text, "%g,%s,%g\n", a, colours[k], a + effects[k]);
    }
    const char *path = scratch_write(name, text.data);
    kpca_text_free(&text);
    return path;
}

static void words_are_inputs_as_they_come(void **state)
{
    (void)state;
    const run_result whole = run_ok("filter", write_colours("all.csv", "a,colour,y\n", 0, ROWS));
    assert_contains(whole.err, "from 2 inputs");
    for (size_t t = ROWS - 4; t < ROWS; t++) {
        assert_close(csv_number(whole.out, "prediction", t), csv_number(whole.out, "target", t),
                     0.01);
    }
    run_ok("filter", write_colours("1.csv", "a,colour,y\n", 0, 1), "--state=s");
    run_ok("filter", write_colours("2.csv", "", 1, 50), "--state=s");
    const char *rest = run_ok("filter", write_colours("3.csv", "", 50, ROWS), "--state=s").out;
    assert_string_equal(from_line(rest, 1), from_line(whole.out, 51));

    assert_contains(run_ok("filter", "all.csv", "--ignore=a").err, "from its own past");
    assert_contains(run_ok("filter", "all.csv", "--columns=colour").err, "from 1 input\n");
}

/* The command wrote the fixture from the first 60 rows of write_colours, with --missing=-1. Never
 * write it again. */
static void a_table_state_of_version_1_keeps_its_columns(void **state)
{
    (void)state;
    size_t length = 0;
    const char *bytes = scratch_read("tests/fixtures/version1_table.state", &length);
    scratch_write_bytes("s", bytes, length);
    const char *rows = scratch_write("t.csv", "y,colour,a\n-1,blue,4\n-1,red,9\n");
    const char *out = run_ok("filter", rows, "--state=s").out;
    assert_contains(out, HEADER "NA,");
    assert_close(csv_number(out, "prediction", 0), 14, 0.01);
    assert_close(csv_number(out, "prediction", 1), 9, 0.01);
}

static void a_state_from_the_library_resumes(void **state)
{
    (void)state;
    kpca_filter_result results[ROWS];
    draw_table(x, y, ROWS);
    const char *const metadata[] = {
        "", "{\"inputs\": [{\"name\": \"a\"}, {\"name\": \"b\"}], \"named\": true}"};
    for (size_t i = 0; i < COUNT_OF(metadata); i++) {
        kpca_filter *filter = new_filter(2, options_of(KPCA_FILTER_KRLS));
        assert_ok(kpca_filter_run(filter, x, y, 50, NULL, NULL));
        assert_ok(kpca_filter_set_metadata(filter, metadata[i], NULL));
        assert_ok(kpca_filter_save(filter, scratch_path("s"), NULL));
        assert_ok(kpca_filter_run(filter, x + 100, y + 50, 2, results, NULL));
        kpca_filter_free(filter);
        for (size_t t = 0; t < 2; t++) {
            const char *rows = write_rows("t.csv", "a,b,y\n", true, 50 + t, 51 + t);
            assert_close(csv_number(run_ok("filter", rows, "--state=s").out, "prediction", 0),
                         results[t].prediction, 0);
        }
    }
}

static void wait_for_lines(run_process process, size_t lines)
{
    for (int waited = 0; waited < PATIENCE_MILLISECONDS; waited += 5) {
        FILE *out = fopen(process.out_path, "r");
        size_t count = 0;
        for (int c = fgetc(out); c != EOF; c = fgetc(out)) {
            count += c == '\n';
        }
        fclose(out);
        if (count >= lines) {
            return;
        }
        usleep(5000);
    }
    kill(process.id, SIGKILL);
    fail_msg("line %zu never came", lines);
}

/* A test run in the background inherits an ignored SIGINT. */
static void restore_signals(void)
{
    (void)signal(SIGINT, SIG_DFL);
}

static void a_live_stream_is_answered_at_once_and_saved_on_a_signal(void **state)
{
    (void)state;
    draw_series(y, ROWS);
    const char *whole =
        run_ok("filter", write_rows("all.txt", "", false, 0, ROWS), "--horizon=2").out;
    assert_int_equal(csv_rows(whole), ROWS + 2);
    assert_int_equal(mkfifo(scratch_path("pipe"), 0600), 0);
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t part = 0; part < 2; part++) {
        const run_process process = run_start(&(run_setup){.prepare = restore_signals},
                                              LIST("filter", "pipe", "--state=s", "--horizon=2"));
        const int pipe = open(scratch_path("pipe"), O_WRONLY);
        for (size_t t = 0; t < 20; t++) {
            dprintf(pipe, "%.17g\n", y[20 * part + t]);
            wait_for_lines(process, t + 2);
        }
        kill(process.id, signals[part]);
        const run_result result = run_finish(process);
        close(pipe);
        assert_int_equal(result.signal, signals[part]);
        assert_contains(result.err, "saved in s");
        const char *lines = from_line(result.out, 1);
        assert_int_equal(csv_rows(result.out), 20);
        assert_memory_equal(lines, from_line(whole, 1 + 20 * part), strlen(lines));
    }
    const char *rest = write_rows("rest.txt", "", false, 40, ROWS);
    assert_string_equal(from_line(run_ok("filter", rest, "--state=s", "--horizon=2").out, 1),
                        from_line(whole, 41));
}

static void out_holds_the_summary_the_figures_and_the_page(void **state)
{
    (void)state;
    draw_table(x, y, ROWS);
    const char *file = write_rows("t.csv", "a,b,<i>y\n", true, 0, ROWS);
    const char *out = run_ok("filter", file, "--out=r", "--quiet").out;
    const char *summary = file_text("r/summary.json");
    double squares = 0;
    for (size_t t = 1; t < ROWS; t++) {
        squares += pow(csv_number(out, "prediction", t) - y[t], 2);
    }
    assert_close(json_number(summary, "errors.filter"), sqrt(squares / (ROWS - 1)), 1e-12);
    assert_int_equal(csv_rows(file_text("r/last_rows.csv")), ROWS);
    assert_contains(file_text("r/series.svg"), "90% interval");
    assert_contains(file_text("r/learning_curve.svg"), "linear filter");
    assert_contains(file_text("r/report.html"), "How well can &lt;i&gt;y be followed?");
    assert_contains(run_ok("plot", "r").out, "series, learning_curve");
    run_ok("filter", scratch_write("one.txt", "1\n"), "--out=r", "--horizon=2");
    assert_true(file_exists("r/series.png") && file_exists("r/learning_curve.png"));
}

static void a_poor_choice_is_pointed_out(void **state)
{
    (void)state;
    draw_table(x, y, ROWS);
    const char *file = write_rows("t.csv", "a,b,y\n", true, 0, ROWS);
    assert_null(strstr(run_ok("filter", file, "--algorithm=krls-t").err, "warning"));
    assert_contains(run_ok("filter", file, "--algorithm=klms", "--sigma=0.001").err,
                    "[worse_than_baseline]");
    assert_contains(run_ok("filter", file, "--series").err, "from its past");
    assert_contains(run_ok("filter", file, "--ignore=a").err, "from 1 input\n");
    assert_contains(run_ok("filter", file, "--target=a", "--columns=y").err,
                    "of a, predicted from 1");
}

static void wrong_requests_are_refused_before_any_row(void **state)
{
    (void)state;
    const char *table = scratch_write("t.csv", "a,kind,y\n1,red,2\n3,blue,4\n");
    assert_refused(run_kpca("filter", table, "--horizon=1"), 2, "add --series");
    assert_refused(run_kpca("filter", table, "--series", "--columns=a"), 2, "give one");
    assert_refused(run_kpca("filter", table, "--step=1"), 2, "--algorithm auto has no --step");
    assert_refused(run_kpca("filter", table, "--algorithm=klms", "--sigma=1,"), 2, "not '1,'");
    assert_refused(run_kpca("filter", table, "--target=kind"), 1, "holds words");
    assert_refused(run_kpca("filter", scratch_write("names.csv", "a,b\n")), 1, "no row of numbers");
    assert_refused(run_kpca("filter", table, "--ignore=a,kind,y"), 1, "no column is left");
    assert_refused(run_kpca("filter", table, "--state", table), 1, "t.csv");
    assert_string_equal(file_text("t.csv"), "a,kind,y\n1,red,2\n3,blue,4\n");
    assert_refused(run_kpca("filter", table, "--state=nowhere/s"), 1, "nowhere");
    const char *cut = scratch_write("cut", "kpca-repro filter 1\n{");
    assert_refused(run_kpca("filter", table, "--state", cut), 1, "start a new filter");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(named_filters_print_the_oracles_values),
        scratch_test(a_bad_line_gets_na_and_a_warning),
        scratch_test(each_line_of_a_stream_gets_one_line),
        scratch_test(a_rare_comma_in_a_series_is_no_decimal_mark),
        scratch_test(a_table_resumes_with_any_header),
        scratch_test(words_are_inputs_as_they_come),
        scratch_test(a_table_state_of_version_1_keeps_its_columns),
        scratch_test(a_state_from_the_library_resumes),
        scratch_test(a_live_stream_is_answered_at_once_and_saved_on_a_signal),
        scratch_test(out_holds_the_summary_the_figures_and_the_page),
        scratch_test(a_poor_choice_is_pointed_out),
        scratch_test(wrong_requests_are_refused_before_any_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
