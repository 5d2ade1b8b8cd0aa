/* Fails the allocations of each command in turn. The program runs inside this process, so that a
 * sanitizer's report at exit covers every run. */
#include "cli/cli.h"
#include "support/failing_allocations.h"
#include "support/outcome.h"
#include "support/sample_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int status;
    size_t allocations;
    char out[1 << 14], err[1 << 12];
} outcome;

/* Sends a descriptor to memory, and returns a copy of what it was. */
static int capture(int descriptor)
{
    const int former = dup(descriptor);
    const int memory = memfd_create("captured", 0);
    assert_true(former >= 0 && dup2(memory, descriptor) >= 0 && close(memory) == 0);
    return former;
}

static void release(int descriptor, int former, char *text, size_t size)
{
    const ssize_t length = pread(descriptor, text, size, 0);
    assert_true(dup2(former, descriptor) >= 0 && close(former) == 0);
    assert_in_range(length, 0, size - 1);
    text[length] = '\0';
}

static void run_here(const char *const *arguments, allocation_range failing, outcome *result)
{
    const char *argv[32] = {"kpca-repro", "--threads=1"};
    int argc = 2;
    while (*arguments) {
        argv[argc++] = *arguments++;
    }
    const int out = capture(STDOUT_FILENO);
    const int err = capture(STDERR_FILENO);
    allocations_start(failing);
    result->status = kpca_cli_run(argc, argv);
    result->allocations = allocations_stop();
    release(STDERR_FILENO, err, result->err, sizeof result->err);
    release(STDOUT_FILENO, out, result->out, sizeof result->out);
}

static uint64_t run_unharmed(const char *const *arguments, outcome *result)
{
    run_here(arguments, (allocation_range){0}, result);
    if (result->status != 0) {
        fail_msg("%s", result->err);
    }
    return fingerprint("kept");
}

static bool is_clean_failure(const outcome *result)
{
    const char *message = after_notes(result->err);
    const char *newline = strchr(message, '\n');
    return result->status == 1 && strstr(message, "memory") && newline && newline[1] == '\0';
}

/* `earlier` leaves the files in the folder `kept` that a failure must spare. */
static void sweep(const char *const *earlier, const char *const *arguments)
{
    static outcome right;
    static outcome harmed;
    (void)run_unharmed(earlier, &harmed);
    survey_next_run();
    const uint64_t right_files = run_unharmed(arguments, &right);
    uint64_t earlier_files = run_unharmed(earlier, &harmed);

    size_t failures = 0;
    const size_t total = planned_failures();
    for (size_t i = 0; i < total; i++) {
        const allocation_range failing = planned_failure(i);
        run_here(arguments, failing, &harmed);
        const uint64_t files = fingerprint("kept");
        const bool succeeded = harmed.status == 0 && files == right_files &&
                               strcmp(harmed.out, right.out) == 0 &&
                               strcmp(harmed.err, right.err) == 0;
        if (!succeeded && !(is_clean_failure(&harmed) && files == earlier_files)) {
            fail_msg("allocation %zu of %zu: status %d, earlier files %s\n%s%s", failing.first,
                     right.allocations, harmed.status, files == earlier_files ? "whole" : "gone",
                     harmed.out, harmed.err);
        }
        failures += !succeeded;
        earlier_files = succeeded ? run_unharmed(earlier, &harmed) : earlier_files;
    }
    assert_true(failures > total / 2);
}

#define EARLIER_EXPERIMENT LIST("--out=kept", "--n=3")
#define EARLIER_ANALYSIS LIST("analyze", "sinc.csv", "--out=kept", "--no-figures", "--sigma=3")
#define EARLIER_MODEL LIST("fit", "sinc.csv", "--model=kept/m", "--sigma=3")

static void the_experiment(void **state)
{
    (void)state;
    sweep(EARLIER_EXPERIMENT, LIST("--out=kept", "--n=8", "--trials=2"));
    sweep(EARLIER_EXPERIMENT, LIST("--out=kept", "--n=8", "--kernel=linear", "--json"));
    sweep(EARLIER_EXPERIMENT, LIST("--out=kept", "--n=8", "--solver=low-rank", "--rank=5"));
    sweep(EARLIER_EXPERIMENT, LIST("--out=kept", "--n=8", "--sweep=noise=0,1"));
}

static void analyze(void **state)
{
    (void)state;
    sweep(EARLIER_ANALYSIS, LIST("analyze", "sinc.csv", "--out=kept", "--no-figures", "--folds=2"));
    sweep(EARLIER_ANALYSIS, LIST("analyze", "mixed.csv", "--out=kept", "--no-figures", "--signal=g",
                                 "--holdout=0.2", "--sigma=2", "--solver=tridiagonal", "--json"));
}

static void fit(void **state)
{
    (void)state;
    sweep(EARLIER_MODEL,
          LIST("fit", "classes.csv", "--model=kept/m", "--sigma=per-column", "--folds=2"));
    sweep(EARLIER_MODEL, LIST("fit", "mixed.csv", "--model=kept/m", "--test=mixed.csv", "--sigma=2",
                              "--estimator=ridge", "--solver=low-rank", "--json"));
    sweep(EARLIER_MODEL, LIST("fit", "kernel.csv", "--model=kept/m", "--kernel=precomputed"));
}

static void predict_and_transform(void **state)
{
    (void)state;
    sweep(LIST("fit", "classes.csv", "--model=kept/m"), LIST("predict", "kept/m", "classes.csv"));
    sweep(LIST("fit", "mixed.csv", "--model=kept/m"), LIST("transform", "kept/m", "mixed.csv"));
}

static void any_target(void **state)
{
    (void)state;
    const char *const *several =
        LIST("fit", "mixed.csv", "--model=kept/m", "--targets=g,y", "--sigma=2", "--impute");
    sweep(EARLIER_MODEL, several);
    sweep(several, LIST("predict", "kept/m", "mixed.csv", "--interval=0.5", "--novelty"));
    sweep(EARLIER_MODEL, LIST("fit", "sinc.csv", "--model=kept/m", "--best", "--folds=2"));
    const char *const *classes =
        LIST("fit", "mixed.csv", "--model=kept/m", "--target=kind", "--sigma=2");
    sweep(classes, LIST("predict", "kept/m", "mixed.csv", "--probabilities"));
    sweep(LIST("fit", "mixed.csv", "--model=kept/m", "--no-target"),
          LIST("denoise", "kept/m", "mixed.csv"));
    sweep(EARLIER_ANALYSIS, LIST("analyze", "mixed.csv", "--out=kept", "--no-figures",
                                 "--no-target", "--color=kind"));
    sweep(EARLIER_MODEL, LIST("fit", "mixed.csv", "--model=kept/m", "--group=junk", "--holdout=0.2",
                              "--folds=2", "--sigma=2"));
}

static void filter(void **state)
{
    (void)state;
    (void)sample_write("stream.csv", SAMPLE_MIXED, 36, 1); /* Past the first rebuild. */
    const char *const *earlier = LIST("filter", "sinc.csv", "--out=kept", "--no-figures");
    sweep(earlier, LIST("filter", "stream.csv", "--out=kept", "--no-figures", "--atoms=4"));
    sweep(earlier, LIST("filter", "sinc.csv", "--series", "--horizon=2", "--algorithm=krls-t"));
}

static void formats(void **state)
{
    (void)state;
    const char *const files[][2] = {
        {"@relation r\n@attribute c {a,b}\n@attribute x real\n@attribute y real\n@outputs y\n"
         "@data\na,1,2\n{1 3, 2 5}\nb,4,9\n",
         "--missing=-9,ND"},
        {"Pit two\n2\nx\ny\n1 2\n3 5\n4 9\n", "--encoding=cp1251"},
        {"x\ty\nc\tc\n\tclass\n1\t2\n3\t5\n4\t9\n", "--quiet"},
        {"2 1:1 2:3 #a\n5 1:3\n9 2:4\n", "--quiet"},
        {"x,1,3,4\ny,2,5,9\n", "--transpose"}};
    (void)scratch_write("plain.csv", "x,y\n1,2\n3,5\n4,9\n");
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        (void)scratch_write("format.txt", files[k][0]);
        const char *const *fit =
            LIST("fit", "format.txt", "--model=kept/m", "--kernel=linear", files[k][1]);
        sweep(LIST("fit", "plain.csv", "--model=kept/m", "--kernel=linear"), fit);
        sweep(fit, LIST("predict", "kept/m", "format.txt", "--keep=1", files[k][1]));
    }
}

/* Thousands of real drawings would take many minutes, so a script writes each file's ending. */
static void figures(void **state)
{
    (void)state;
    const char *path = stand_in_for_gnuplot("#!/bin/sh\n"
                                            "printf 'IEND\\256B`\\202' >\"${3%.gp}.png\"\n"
                                            "echo '<svg></svg>' >\"${3%.gp}.svg\"\n"
                                            "echo %%EOF >\"${3%.gp}.pdf\"\n");
    assert_int_equal(setenv("PATH", path + strlen("PATH="), 1), 0);
    sweep(EARLIER_ANALYSIS, LIST("analyze", "sinc.csv", "--out=kept", "--sigma=1"));
    sweep(LIST("plot", "kept"), LIST("plot", "kept"));
    assert_true(file_exists("kept/contributions.pdf"));
}

/* With its quotes, the name just fills a buffer of Jansson's, which must then grow. */
static void a_model_with_a_long_name(void **state)
{
    (void)state;
    char table[128];
    (void)snprintf(table, sizeof table, "x%061d,y\n1,2\n2,3\n4,9\n", 0);
    (void)scratch_write("long.csv", table);
    forget_surveyed_stacks();
    sweep(LIST("fit", "long.csv", "--model=kept/m"), LIST("predict", "kept/m", "long.csv"));
}

static void help(void **state)
{
    (void)state;
    sweep(LIST("--version"), LIST("analyze", "--help"));
}

static int setup(void **state)
{
    if (scratch_setup(state) != 0 || chdir(scratch_path(".")) != 0) {
        return -1;
    }
    (void)sample_write("sinc.csv", SAMPLE_SINC, 12, 1);
    (void)sample_write("mixed.csv", SAMPLE_MIXED, 12, 1);
    (void)sample_write("classes.csv", SAMPLE_CLASSES, 12, 1);
    (void)scratch_write("kernel.csv", "2,1,0,4\n1,2,1,7\n0,1,2,13\n");
    return mkdir("kept", 0777);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_experiment),
        cmocka_unit_test(analyze),
        cmocka_unit_test(fit),
        cmocka_unit_test(predict_and_transform),
        cmocka_unit_test(any_target),
        cmocka_unit_test(filter),
        cmocka_unit_test(formats),
        cmocka_unit_test(figures),
        cmocka_unit_test(a_model_with_a_long_name),
        cmocka_unit_test(help),
    };
    return cmocka_run_group_tests(tests, setup, scratch_teardown);
}
