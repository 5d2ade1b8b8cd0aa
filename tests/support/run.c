#include "support/run.h"

#include "support/check.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_ARGUMENTS = 64,
    CANNOT_START = 127
};

static void redirect(int descriptor, const char *path, int flags)
{
    const int opened = open(path, flags | O_CLOEXEC, 0666);
    if (opened < 0 || dup2(opened, descriptor) < 0) {
        perror(path);
        _exit(CANNOT_START);
    }
}

static void become(const run_setup *setup, const run_process *process, const char *const *arguments)
{
    char *argv[MAX_ARGUMENTS + 2] = {strdup(setup->program)};
    for (size_t i = 0; arguments && arguments[i] && i < MAX_ARGUMENTS; i++) {
        argv[i + 1] = strdup(arguments[i]);
    }
    redirect(STDERR_FILENO, process->err_path, O_WRONLY);
    redirect(STDOUT_FILENO, setup->output_path ? setup->output_path : process->out_path,
             O_WRONLY | O_CREAT | O_TRUNC);
    redirect(STDIN_FILENO, setup->input_path ? setup->input_path : "/dev/null", O_RDONLY);
    for (size_t i = 0; setup->environment && setup->environment[i]; i++) {
        (void)putenv(strdup(setup->environment[i]));
    }
    if (setup->prepare) {
        setup->prepare();
    }
    if (chdir(setup->directory) == 0) {
        (void)execvp(setup->program, argv);
    }
    perror(setup->program);
    _exit(CANNOT_START);
}

run_process run_start(const run_setup *setup, const char *const *arguments)
{
    run_setup filled = setup ? *setup : (run_setup){0};
    filled.program = filled.program ? filled.program : getenv("KPCA_PROGRAM");
    filled.directory = filled.directory ? filled.directory : scratch_path(".");
    if (!filled.program) {
        print_error("set KPCA_PROGRAM to the binary's absolute path, as `make test` does\n");
        abort();
    }
    run_process process = {.out_path = scratch_write(".stdout", ""),
                           .err_path = scratch_write(".stderr", "")};
    process.id = fork();
    assert_true(process.id >= 0);
    if (process.id == 0) {
        become(&filled, &process, arguments);
    }
    return process;
}

run_result run_finish(run_process process)
{
    int ending = 0;
    assert_int_equal(waitpid(process.id, &ending, 0), process.id);
    return (run_result){.status = WIFEXITED(ending) ? WEXITSTATUS(ending) : -1,
                        .signal = WIFSIGNALED(ending) ? WTERMSIG(ending) : 0,
                        .out = scratch_read(process.out_path, NULL),
                        .err = scratch_read(process.err_path, NULL)};
}

run_result run_with(const run_setup *setup, const char *const *arguments)
{
    return run_finish(run_start(setup, arguments));
}

run_result check_status(run_result result, int status, const char *file, int line)
{
    if (result.status != status) {
        print_error("the exit status is %d (signal %d), not %d; stderr:\n%s\n", result.status,
                    result.signal, status, result.err);
        _fail(file, line);
    }
    return result;
}

/* A new reference, or NULL if there is no such value. */
static json_t *find_value(const char *json, const char *path)
{
    json_error_t error;
    json_t *root = json_loads(json, JSON_REJECT_DUPLICATES, &error);
    if (!root) {
        fail_msg("not JSON (%s):\n%s", error.text, json);
    }
    json_t *value = root;
    while (value && *path) {
        const size_t length = strcspn(path, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                     : json_object_getn(value, path, length);
        path += length + (path[length] == '.');
    }
    json_incref(value);
    json_decref(root);
    return value;
}

bool json_has(const char *json, const char *path)
{
    json_t *value = find_value(json, path);
    const bool found = value != NULL;
    json_decref(value);
    return found;
}

double json_number(const char *json, const char *path)
{
    json_t *value = find_value(json, path);
    double number = NAN;
    if (json_is_number(value)) {
        number = json_number_value(value);
    } else if (json_is_boolean(value)) {
        number = json_is_true(value);
    } else if (!json_is_null(value)) {
        fail_msg("no number at %s in:\n%s", path, json);
    }
    json_decref(value);
    return number;
}

const char *json_text(const char *json, const char *path)
{
    static char text[8192];
    json_t *value = find_value(json, path);
    if (!json_is_string(value)) {
        fail_msg("no string at %s in:\n%s", path, json);
    }
    (void)snprintf(text, sizeof text, "%s", json_string_value(value));
    json_decref(value);
    return text;
}

bool json_has_code(const char *json, const char *list, const char *code)
{
    assert_true(json_has(json, list));
    for (size_t i = 0;; i++) {
        char path[64];
        (void)snprintf(path, sizeof path, "%s.%zu.code", list, i);
        if (!json_has(json, path)) {
            return false;
        }
        if (strcmp(json_text(json, path), code) == 0) {
            return true;
        }
    }
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static size_t column_index(const char *csv, const char *column)
{
    const char *cell = csv;
    for (size_t index = 0;; index++) {
        const size_t length = strcspn(cell, ",\n");
        if (length == strlen(column) && strncmp(cell, column, length) == 0) {
            return index;
        }
        if (cell[length] != ',') {
            fail_msg("no column %s in:\n%.300s", column, csv);
        }
        cell += length + 1;
    }
}

static double cell_number(const char *line, size_t index)
{
    const char *cell = line;
    for (size_t i = 0; i < index; i++) {
        cell += strcspn(cell, ",\n");
        assert_int_equal(*cell++, ',');
    }
    const size_t length = strcspn(cell, ",\n");
    if (length == 0 || (length == 2 && strncmp(cell, "NA", 2) == 0)) {
        return NAN;
    }
    char *end = NULL;
    const double value = strtod(cell, &end);
    if (end != cell + length || !isfinite(value)) {
        fail_msg("'%.*s' is not a number", (int)length, cell);
    }
    return value;
}

size_t csv_rows(const char *csv)
{
    size_t rows = 0;
    for (const char *line = next_line(csv); *line; line = next_line(line)) {
        rows++;
    }
    return rows;
}

double csv_number(const char *csv, const char *column, size_t row)
{
    const char *line = next_line(csv);
    for (size_t i = 0; i < row; i++) {
        line = next_line(line);
    }
    if (!*line) {
        fail_msg("no row %zu in:\n%.300s", row, csv);
    }
    return cell_number(line, column_index(csv, column));
}

size_t csv_column(const char *csv, const char *column, double *values, size_t capacity)
{
    const size_t index = column_index(csv, column);
    size_t rows = 0;
    for (const char *line = next_line(csv); *line && rows < capacity; line = next_line(line)) {
        values[rows++] = cell_number(line, index);
    }
    return rows;
}
