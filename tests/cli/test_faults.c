/* Full disks, closed pipes and outputs that are inputs: nothing is lost, and no success
 * is false. */
#include "support/outcome.h"
#include "support/sample_files.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static int with_a_model(void **state)
{
    const int status = scratch_setup(state);
    (void)sample_write("d.csv", SAMPLE_SINC, 200, 1);
    (void)run_ok("fit", "d.csv", "--model", "m", "--sigma", "1");
    return status;
}

static void a_full_disk_on_stdout_is_a_failure(void **state)
{
    (void)state;
    const char *const *const runs[] = {LIST("--help"),
                                       LIST("--version"),
                                       LIST("--n", "10"),
                                       LIST("analyze", "d.csv", "--sigma", "1", "--no-figures"),
                                       LIST("fit", "d.csv", "--sigma", "1", "--model", "m2"),
                                       LIST("predict", "m", "d.csv"),
                                       LIST("transform", "m", "d.csv")};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_refused(run_with(&(run_setup){.output_path = "/dev/full"}, runs[i]), 1,
                       "cannot write to standard output");
    }
}

static void write_to_a_closed_pipe(void)
{
    int ends[2];
    if (pipe(ends) == 0) {
        (void)dup2(ends[1], STDOUT_FILENO);
        (void)close(ends[0]);
    }
    (void)signal(SIGPIPE, SIG_DFL);
}

static void write_to_a_closed_pipe_ignoring_the_signal(void)
{
    write_to_a_closed_pipe();
    (void)signal(SIGPIPE, SIG_IGN);
}

static void close_stdout(void)
{
    (void)close(STDOUT_FILENO);
}

static void a_closed_pipe_is_no_success(void **state)
{
    (void)state;
    const char *const *predict = LIST("predict", "m", "d.csv");
    assert_int_equal(run_with(&(run_setup){.prepare = write_to_a_closed_pipe}, predict).signal,
                     SIGPIPE);
    assert_refused(
        run_with(&(run_setup){.prepare = write_to_a_closed_pipe_ignoring_the_signal}, predict), 1,
        "standard output");
    assert_refused(run_with(&(run_setup){.prepare = close_stdout}, predict), 1, "standard output");
}

static void limit_file_size(void)
{
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, 2000});
}

static void a_file_that_cannot_grow_leaves_the_earlier_ones(void **state)
{
    (void)state;
    (void)run_ok("--out", "kept/toy");
    (void)run_ok("analyze", "d.csv", "--out", "kept/data", "--no-figures", "--sigma", "1");
    (void)run_ok("fit", "d.csv", "--model", "kept/m", "--sigma", "1");
    const uint64_t before = fingerprint("kept");
    const char *const *const runs[] = {
        LIST("--out", "kept/toy", "--seed", "2"),
        LIST("analyze", "d.csv", "--out", "kept/data", "--no-figures", "--sigma", "2"),
        LIST("fit", "d.csv", "--model", "kept/m", "--sigma", "2"), LIST("predict", "m", "d.csv")};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const run_result result = run_with(&(run_setup){.prepare = limit_file_size}, runs[i]);
        assert_status(result, 1);
        assert_contains(result.err, "too large");
        assert_int_equal(fingerprint("kept"), before);
    }
}

static void append_to_the_data(void)
{
    (void)dup2(open(scratch_path("d.csv"), O_WRONLY | O_APPEND), STDOUT_FILENO);
}

static void no_output_overwrites_an_input(void **state)
{
    (void)state;
    const uint64_t before = fingerprint("d.csv");
    assert_int_equal(symlink("d.csv", scratch_path("link")), 0);
    (void)sample_write("other.csv", SAMPLE_SINC, 20, 2);
    assert_refused(run_kpca("fit", "d.csv", "--model", "link"), 1, "overwrite the input");
    assert_refused(run_kpca("fit", "other.csv", "--test", "d.csv", "--model", "./d.csv"), 1,
                   "overwrite the input");
    const run_setup piped = {.input_path = scratch_path("d.csv")};
    assert_refused(run_with(&piped, LIST("fit", "-", "--model", "d.csv")), 1,
                   "overwrite the input");
    assert_refused(
        run_with(&(run_setup){.prepare = append_to_the_data}, LIST("predict", "m", "d.csv")), 1,
        "standard output is the input");
    assert_int_equal(fingerprint("d.csv"), before);

    (void)run_ok("--n", "20");
    const uint64_t results = fingerprint("results");
    assert_refused(run_kpca("analyze", "results/errors.csv", "--out", "results"), 1, "errors.csv");
    assert_int_equal(fingerprint("results"), results);
}

/* The data do not exist, so a message about the output shows that it was checked first. */
static void an_unwritable_output_is_refused_before_any_work(void **state)
{
    (void)state;
    assert_refused(run_kpca("fit", "absent.csv", "--model", "nowhere/m"), 1, "nowhere/m");
    assert_refused(run_kpca("fit", "absent.csv", "--model", "."), 1, "regular file");
    assert_refused(run_kpca("analyze", "absent.csv", "--out", "m/below"), 1, "m/below");
}

static void a_model_replaces_no_table_and_no_read_only_model(void **state)
{
    (void)state;
    const uint64_t table = fingerprint("d.csv");
    assert_refused(run_kpca("fit", "absent.csv", "--model", "d.csv"), 1, "not a kpca-repro model");
    assert_int_equal(fingerprint("d.csv"), table);
    assert_int_equal(chmod(scratch_path("m"), 0444), 0);
    assert_refused(run_kpca("fit", "absent.csv", "--model", "m"), 1, "read-only");
}

static void bad_data_leave_the_earlier_model_and_no_folder(void **state)
{
    (void)state;
    const uint64_t before = fingerprint("m");
    (void)scratch_write("bad.csv", "x,y\n1,2\n2,3\n3,4,5\n4,6\n");
    assert_refused(run_kpca("fit", "bad.csv", "--model", "m"), 1, "line 4");
    assert_int_equal(fingerprint("m"), before);
    assert_refused(run_kpca("analyze", "bad.csv"), 1, "line 4");
    assert_false(file_exists("results/bad"));
    (void)scratch_write("word.csv", "x\n1\n2\nthree\n4\n");
    assert_refused(run_kpca("predict", "m", "word.csv"), 1, "line 4");
}

/* They often explain the failure. */
static void notes_are_printed_before_an_error(void **state)
{
    (void)state;
    const run_result result =
        run_kpca("fit", "absent.csv", "--model=m", "--kernel=linear", "--sigma=2");
    assert_refused(result, 1, "absent.csv");
    assert_contains(result.err, "warning [option_ignored]");
}

#define model_test(test) cmocka_unit_test_setup_teardown(test, with_a_model, scratch_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        model_test(a_full_disk_on_stdout_is_a_failure),
        model_test(a_closed_pipe_is_no_success),
        model_test(a_file_that_cannot_grow_leaves_the_earlier_ones),
        model_test(no_output_overwrites_an_input),
        model_test(an_unwritable_output_is_refused_before_any_work),
        model_test(a_model_replaces_no_table_and_no_read_only_model),
        model_test(bad_data_leave_the_earlier_model_and_no_folder),
        model_test(notes_are_printed_before_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
