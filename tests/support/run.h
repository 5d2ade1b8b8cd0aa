/* Runs a program, without a shell, and reads what it wrote. Needs the scratch fixtures; any
 * failure here fails the test. */
#ifndef KPCA_TESTS_RUN_H
#define KPCA_TESTS_RUN_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* A NULL-terminated list of strings. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Zero is each field's default. */
typedef struct {
    const char *program;            /* $KPCA_PROGRAM; a name without a slash is sought in PATH. */
    const char *directory;          /* The scratch folder. */
    const char *input_path;         /* Stdin: /dev/null. */
    const char *output_path;        /* Stdout: captured. */
    const char *const *environment; /* A LIST of "NAME=value" to set. */
    void (*prepare)(void);          /* Called in the child, last before the program starts. */
} run_setup;

/* The texts live until the teardown. */
typedef struct {
    int status; /* -1 if a signal ended it. */
    int signal; /* 0 if it exited. */
    const char *out, *err;
} run_result;

/* `arguments` is a LIST without the program's name, or NULL. setup may be NULL. */
run_result run_with(const run_setup *setup, const char *const *arguments);

#define run_kpca(...) run_with(NULL, LIST(__VA_ARGS__))

/* The same, and fails the test, showing stderr, unless the exit status is 0. */
#define run_ok(...) check_status(run_kpca(__VA_ARGS__), 0, __FILE__, __LINE__)
#define assert_status(result, status) (void)check_status(result, status, __FILE__, __LINE__)

run_result check_status(run_result result, int status, const char *file, int line);

/* run_with in two halves, for a test that signals the process meanwhile. */
typedef struct {
    pid_t id;
    const char *out_path, *err_path;
} run_process;

run_process run_start(const run_setup *setup, const char *const *arguments);
run_result run_finish(run_process process);

/* Values in a JSON text, by a path such as "centered.loo_error" or "column_widths.0". */
bool json_has(const char *json, const char *path);
double json_number(const char *json, const char *path); /* null is NaN; true and false 1 and 0. */
const char *json_text(const char *json, const char *path); /* Valid until the next call. */

/* Whether a summary's list, "warnings" or "notes", holds the code. */
bool json_has_code(const char *json, const char *list, const char *code);

/* Numbers in a CSV text that has a header and no quoted fields. An empty cell or NA is NaN. */
size_t csv_rows(const char *csv);
double csv_number(const char *csv, const char *column, size_t row); /* Rows count from 0. */

/* Reads the column's first rows, at most `capacity`, and returns how many. */
size_t csv_column(const char *csv, const char *column, double *values, size_t capacity);

#endif
