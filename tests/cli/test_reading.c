/* The reader's options and live pipes, through the program. */
#include "support/outcome.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* y = 2 a + b */
static void fit_a_plane(void)
{
    (void)scratch_write("plane.csv", "a,b,y\n1,5,7\n2,3,7\n4,1,9\n0,2,2\n");
    (void)run_ok("fit", "plane.csv", "--model=m", "--kernel=linear", "--components=2");
}

static void the_options_reach_the_reader_and_the_model(void **state)
{
    (void)state;
    (void)scratch_write("wide.csv", "\xE2\xE5\xF1,1,2,-999,4,0\ny,3,5,8,9,1\n");
    (void)run_ok("fit", "wide.csv", "--model=m", "--kernel=linear", "--transpose", "--missing",
                 "-999", "--encoding=cp1251");
    (void)scratch_write("new.csv", "id,вес\n\"p,1\",10\n007,-999\n");
    const char *out = run_ok("predict", "m", "new.csv", "--keep=id").out;
    assert_contains(out, "id,prediction\n\"p,1\",2");
    assert_contains(out, "\n007,NA\n");
}

static void a_repeated_target_is_warned_of(void **state)
{
    (void)state;
    fit_a_plane();
    assert_contains(run_ok("fit", "plane.csv", "--model=m", "--target=a", "--target=y").err,
                    "warning [repeated_option]: only the last value");
}

static void notes_are_printed_when_a_run_fails(void **state)
{
    (void)state;
    (void)scratch_write("bad.csv", "A title\nx,y\n1,2\n2,3\nabc,4\n5,9\n");
    const run_result result = run_kpca("fit", "bad.csv", "--model=m");
    assert_refused(result, 1, "line 5");
    assert_contains(result.err, "note [skipped_lines]");
}

/* Reads until the text has this many lines. The wait is long only if the test fails. */
static void await_lines(int answers, char *text, size_t size, size_t lines)
{
    for (size_t length = strlen(text); length == 0 || csv_rows(text) + 1 < lines;) {
        assert_int_equal(poll(&(struct pollfd){answers, POLLIN, 0}, 1, 60000), 1);
        const ssize_t count = read(answers, text + length, size - length - 1);
        assert_true(count > 0);
        length += (size_t)count;
    }
}

/* Sends each line only when the one before has its answer. */
static void converse(const char *command, const char *const *lines, char *text, size_t size)
{
    const run_setup setup = {.input_path = scratch_path("in"), .output_path = scratch_path("out")};
    assert_true(mkfifo(setup.input_path, 0600) == 0 && mkfifo(setup.output_path, 0600) == 0);
    const int rows = open(setup.input_path, O_RDWR | O_CLOEXEC);
    const int answers = open(setup.output_path, O_RDWR | O_CLOEXEC);
    const run_process process = run_start(&setup, LIST(command, "m", "-"));
    memset(text, 0, size);
    for (size_t k = 0; lines[k]; k++) {
        assert_int_equal(write(rows, lines[k], strlen(lines[k])), strlen(lines[k]));
        await_lines(answers, text, size, k + 2);
    }
    assert_int_equal(close(rows), 0);
    assert_status(run_finish(process), 0);
    assert_true(close(answers) == 0 && unlink(setup.input_path) == 0 &&
                unlink(setup.output_path) == 0);
}

static void a_live_pipe_is_answered_line_by_line(void **state)
{
    (void)state;
    char text[1024];
    fit_a_plane();
    converse("predict", LIST("b,a\n1,3\n", "NA,1\n", "2,2\r\n"), text, sizeof text);
    assert_close(csv_number(text, "prediction", 0), 7, 1e-12);
    assert_contains(text, "\nNA\n");
    assert_close(csv_number(text, "prediction", 2), 6, 1e-12);
    converse("transform", LIST("3,1\n", "2,2\n"), text, sizeof text);
    assert_int_equal(csv_rows(text), 2);
    converse("denoise", LIST("3,1\n", "2,2\n"), text, sizeof text);
    assert_close(csv_number(text, "a", 0), 3, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_options_reach_the_reader_and_the_model),
        scratch_test(a_repeated_target_is_warned_of),
        scratch_test(notes_are_printed_when_a_run_fails),
        scratch_test(a_live_pipe_is_answered_line_by_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
