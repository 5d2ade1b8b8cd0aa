/* The progress bar and signals. Tests wait for what they expect to see, never for a set time. */
#include "support/outcome.h"
#include "support/sample_files.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define ERASED "\r\033[K"

enum {
    PATIENCE_MILLISECONDS = 60000,
    TERMINAL_WIDTH = 60
};

static int terminal; /* The side that a terminal emulator holds. */
static char seen[1 << 16];

/* A test run in the background inherits ignored signals. */
static void restore_signals(void)
{
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGHUP, SIG_DFL);
}

static void attach_stderr(void)
{
    restore_signals();
    (void)dup2(open(ptsname(terminal), O_WRONLY | O_NOCTTY), STDERR_FILENO);
}

static run_process start_on_terminal(const char *const *arguments)
{
    terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    assert_int_equal(ioctl(terminal, TIOCSWINSZ, &(struct winsize){24, TERMINAL_WIDTH, 0, 0}), 0);
    memset(seen, 0, sizeof seen);
    return run_start(&(run_setup){.prepare = attach_stderr, .environment = LIST("TERM=xterm")},
                     arguments);
}

/* Reads until `part` has come, or if that is NULL to the end. */
static void watch(run_process process, const char *part)
{
    for (ssize_t count = 1; count > 0 && !(part && strstr(seen, part));) {
        const size_t used = strlen(seen);
        const bool ready =
            poll(&(struct pollfd){terminal, POLLIN, 0}, 1, PATIENCE_MILLISECONDS) > 0;
        count = ready ? read(terminal, seen + used, sizeof seen - used - 1) : 0;
    }
    if (part && !strstr(seen, part)) {
        (void)kill(process.id, SIGKILL);
        fail_msg("no '%s' in: %s", part, seen);
    }
}

static run_result finish_on_terminal(run_process process)
{
    const run_result result = run_finish(process);
    watch(process, NULL);
    assert_int_equal(close(terminal), 0);
    return result;
}

static void quick_work_shows_no_bar_and_notes_are_wrapped(void **state)
{
    (void)state;
    (void)scratch_write("d.csv", "x,y\n0,0\n1,1\n3,3\n");
    const run_process process = start_on_terminal(LIST("fit", "d.csv", "--model", "m"));
    assert_status(finish_on_terminal(process), 0);
    assert_memory_equal(seen, "warning [", 9);
    assert_contains(seen, "\r\n  ");
    assert_in_range(widest_line(seen), 40, TERMINAL_WIDTH + 1); /* With its carriage return. */
}

static void long_work_shows_the_time_left_and_ctrl_c_clears_it(void **state)
{
    (void)state;
    const run_process process = start_on_terminal(LIST("--trials", "20000", "--threads", "1"));
    watch(process, " left");
    assert_int_equal(kill(process.id, SIGINT), 0);
    assert_int_equal(finish_on_terminal(process).signal, SIGINT);
    assert_string_equal(strrchr(seen, '\r'), ERASED);
    assert_in_range(strcspn(seen + 1, "\033"), 30, TERMINAL_WIDTH - 1);
    assert_false(file_exists("results"));
}

static void a_signal_stops_the_work_inside_lapack(void **state)
{
    (void)state;
    (void)run_ok("--n", "10");
    const uint64_t before = fingerprint("results");
    const run_process process =
        start_on_terminal(LIST("--n", "4000", "--solver", "dsyevd", "--threads", "1"));
    watch(process, "%");
    assert_int_equal(kill(process.id, SIGTERM), 0);
    assert_int_equal(finish_on_terminal(process).signal, SIGTERM);
    assert_int_equal(fingerprint("results"), before);
}

/* The program waits for its data for as long as the test keeps the pipe empty. */
static void the_bar_ticks_in_silence_and_is_erased_at_the_end(void **state)
{
    (void)state;
    assert_int_equal(mkfifo(scratch_path("pipe"), 0600), 0);
    const run_process process =
        start_on_terminal(LIST("fit", "pipe", "--model", "m", "--sigma", "1"));
    watch(process, "so far");
    (void)sample_write("pipe", SAMPLE_SINC, 60, 1);
    const run_result result = finish_on_terminal(process);
    assert_status(result, 0);
    assert_string_equal(strrchr(seen, '\033') - 1, ERASED);
    assert_null(strchr(result.out, '\033'));
}

static void ignore_hangups(void)
{
    (void)signal(SIGHUP, SIG_IGN);
}

static void nohup_is_respected(void **state)
{
    (void)state;
    const char *rows = scratch_read(sample_write("d.csv", SAMPLE_SINC, 60, 1), NULL);
    assert_int_equal(mkfifo(scratch_path("pipe"), 0600), 0);
    const run_process process =
        run_start(&(run_setup){.prepare = ignore_hangups}, LIST("fit", "pipe", "--model", "m"));
    FILE *pipe = fopen(scratch_path("pipe"), "w");
    assert_int_equal(kill(process.id, SIGHUP), 0);
    fputs(rows, pipe);
    assert_int_equal(fclose(pipe), 0);
    const run_result result = run_finish(process);
    assert_status(result, 0);
    assert_null(strchr(result.err, '\r'));
}

static void a_signal_while_results_are_written_leaves_the_earlier_ones(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_SINC, 40, 1);
    (void)run_ok("analyze", "d.csv", "--out", "o", "--no-figures");
    const uint64_t before = fingerprint("o");
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        char script[64];
        (void)snprintf(script, sizeof script, "#!/bin/sh\nkill -%d $PPID\nexec sleep 60\n",
                       signals[i]);
        const run_setup setup = {.prepare = restore_signals,
                                 .environment = LIST(stand_in_for_gnuplot(script))};
        const run_result result =
            run_with(&setup, i == 0 ? LIST("plot", "o")
                                    : LIST("analyze", "d.csv", "--out", "o", "--sigma", "3"));
        assert_int_equal(result.signal, signals[i]);
        assert_string_equal(result.err, "");
        assert_int_equal(fingerprint("o"), before);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(quick_work_shows_no_bar_and_notes_are_wrapped),
        scratch_test(long_work_shows_the_time_left_and_ctrl_c_clears_it),
        scratch_test(a_signal_stops_the_work_inside_lapack),
        scratch_test(the_bar_ticks_in_silence_and_is_erased_at_the_end),
        scratch_test(nohup_is_respected),
        scratch_test(a_signal_while_results_are_written_leaves_the_earlier_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
