/* A results folder is replaced as a whole, whatever goes wrong. */
#include "report/folder.h"
#include "support/outcome.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int __real_renameat(int from, const char *name, int to, const char *new_name);
int __real_unlinkat(int directory, const char *name, int flags);
int __wrap_renameat(int from, const char *name, int to, const char *new_name);
int __wrap_unlinkat(int directory, const char *name, int flags);

static int steps_to_fault; /* Changes to the folder until one fails; 0 for never. */
static bool fault_kills;

static bool faults(void)
{
    if (steps_to_fault == 0 || --steps_to_fault > 0) {
        return false;
    }
    if (fault_kills) {
        (void)raise(SIGKILL);
    }
    errno = EIO;
    return true;
}

int __wrap_renameat(int from, const char *name, int to, const char *new_name)
{
    return faults() ? -1 : __real_renameat(from, name, to, new_name);
}

int __wrap_unlinkat(int directory, const char *name, int flags)
{
    return faults() ? -1 : __real_unlinkat(directory, name, flags);
}

static kpca_experiment earlier, later;
static kpca_destination destination;
static kpca_error error;

static kpca_status write_run(const kpca_experiment *experiment)
{
    const kpca_runtime runtime = kpca_runtime_new(1);
    return kpca_write_results(&destination, &kpca_experiment_outputs, experiment, NULL, &runtime,
                              &error);
}

static uint64_t folder_after(const kpca_experiment *experiment)
{
    assert_ok(write_run(experiment));
    return fingerprint("out");
}

static int run_both(void **state)
{
    (void)state;
    const kpca_runtime runtime = kpca_runtime_new(1);
    kpca_experiment_options options = kpca_experiment_defaults();
    options.n = 12;
    const kpca_status status = kpca_experiment_run(&later, &options, &runtime, NULL, NULL);
    options.n = 5;
    options.trials = 2;
    return status || kpca_experiment_run(&earlier, &options, &runtime, NULL, NULL);
}

static int free_both(void **state)
{
    (void)state;
    kpca_experiment_free(&earlier);
    kpca_experiment_free(&later);
    return 0;
}

static int setup(void **state)
{
    const int failed = scratch_setup(state);
    destination = (kpca_destination){.directory = scratch_path("out")};
    return failed;
}

#define folder_test(test) cmocka_unit_test_setup_teardown(test, setup, scratch_teardown)

/* Whether the later run got through before the fault. */
static bool write_until_fault(int steps)
{
    const pid_t child = fork();
    if (child == 0) {
        steps_to_fault = steps;
        const kpca_status status = write_run(&later);
        _exit(status == KPCA_OK ? 0 : 1);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status == 0;
}

/* Each of these tables has n rows, or n + 1, and the runs differ in n. */
static void assert_not_mixed(void)
{
    size_t present = 0;
    size_t of_later = 0;
    const char *const *names = LIST("out/train.csv", "out/test.csv", "out/train_truth.csv",
                                    "out/spectrum.csv", "out/contributions.csv", "out/errors.csv");
    for (; *names; names++) {
        present += file_exists(*names);
        of_later += file_exists(*names) && csv_rows(file_text(*names)) >= later.options.n;
    }
    assert_true(of_later == 0 || (of_later == present && !file_exists("out/trials.csv")));
    assert_true(present == 6 || !file_exists("out/summary.json"));
}

static void sweep_faults(bool kills)
{
    fault_kills = kills;
    const uint64_t later_files = folder_after(&later);
    const uint64_t earlier_files = folder_after(&earlier);
    int undone = 0;
    int completed = 0;
    while (!write_until_fault(undone + completed + 1)) {
        assert_not_mixed();
        assert_ok(kpca_destination_check(&destination, &kpca_experiment_outputs, &error));
        if (completed == 0 && fingerprint("out") == earlier_files) {
            undone++;
        } else {
            assert_true(fingerprint("out") == later_files);
            completed++;
        }
        assert_true(folder_after(&earlier) == earlier_files);
    }
    assert_true(undone >= 10 && completed >= 10);
    assert_true(fingerprint("out") == later_files);
}

static void after_a_kill_at_any_step_one_whole_run_remains(void **state)
{
    (void)state;
    sweep_faults(true);
}

static void after_a_failure_at_any_step_one_whole_run_remains(void **state)
{
    (void)state;
    sweep_faults(false);
}

static void a_file_that_cannot_grow_changes_nothing(void **state)
{
    (void)state;
    const uint64_t earlier_files = folder_after(&earlier);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);

    /* The first limit stops a table, the second only the summary. */
    for (rlim_t bytes = 100; bytes <= 2600; bytes += 2500) {
        (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max});
        const kpca_status status = write_run(&later);
        (void)setrlimit(RLIMIT_FSIZE, &usual);
        assert_int_equal(status, KPCA_ERR_IO);
        assert_contains(error.message, bytes == 100 ? "out/train.csv: " : "out/summary.json: ");
        assert_true(fingerprint("out") == earlier_files);
    }
}

static void an_interruption_changes_nothing(void **state)
{
    (void)state;
    static const volatile sig_atomic_t interrupted = 1;
    const uint64_t earlier_files = folder_after(&earlier);
    destination.interrupted = &interrupted;
    assert_int_equal(write_run(&later), KPCA_ERR_IO);
    assert_contains(error.message, "interrupted");
    assert_true(fingerprint("out") == earlier_files);
}

static void a_second_run_waits_for_the_first(void **state)
{
    (void)state;
    const uint64_t earlier_files = folder_after(&earlier);
    kpca_folder folder;
    assert_ok(kpca_folder_open(&folder, &destination, &error));
    const run_process second = run_start(NULL, LIST("--out=out", "--n=9"));
    (void)poll(NULL, 0, 300);
    assert_true(fingerprint("out") == earlier_files);
    kpca_folder_close(&folder);
    assert_status(run_finish(second), 0);
    assert_int_equal(csv_rows(file_text("out/train.csv")), 9);
}

static void the_check_leaves_nothing_and_refuses_a_file(void **state)
{
    (void)state;
    destination.directory = scratch_path("out/a//b/");
    assert_ok(kpca_destination_check(&destination, &kpca_experiment_outputs, &error));
    assert_false(file_exists("out"));
    assert_ok(write_run(&later));

    destination.directory = scratch_path("out/a/b/train.csv/c");
    assert_int_equal(kpca_destination_check(&destination, &kpca_experiment_outputs, &error),
                     KPCA_ERR_IO);
    assert_int_equal(write_run(&later), KPCA_ERR_IO);
    assert_contains(error.message, strerror(ENOTDIR));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(after_a_kill_at_any_step_one_whole_run_remains),
        folder_test(after_a_failure_at_any_step_one_whole_run_remains),
        folder_test(a_file_that_cannot_grow_changes_nothing),
        folder_test(an_interruption_changes_nothing),
        folder_test(a_second_run_waits_for_the_first),
        folder_test(the_check_leaves_nothing_and_refuses_a_file),
    };
    return cmocka_run_group_tests(tests, run_both, free_both);
}
