#include "api/data.h"

#include "api/arguments.h"
#include "base/statistics.h"

#include <math.h>

static kpca_status check_shape(const kpca_data *train, const kpca_options *options, kpca_error *err)
{
    if (!train->x || (train->targets > 0 && !train->y)) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "the data need x, and y if there are targets; one is NULL");
    }
    if (train->rows < 2 || train->cols < 1) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "there are %zu rows and %zu inputs; give at least 2 rows and 1 input",
                         train->rows, train->cols);
    }
    if (train->classes > 0 &&
        (train->targets != 1 || train->classes < 2 || train->classes > train->rows)) {
        return kpca_fail(
            err, KPCA_ERR_USAGE,
            "classes need one target, and from 2 classes to as many as there are rows");
    }
    if (options->kernel == KPCA_KERNEL_PRECOMPUTED && train->rows != train->cols) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "the precomputed kernel is not square but %zu x %zu; give one column for "
                         "each row",
                         train->rows, train->cols);
    }
    const kpca_solver_options solver = kpca_options_solver(options);
    return kpca_solver_check_size(&solver, options->kernel, train->rows, train->cols, err);
}

static kpca_status check_task(const kpca_data *train, const kpca_options *options, kpca_error *err)
{
    const struct {
        bool is_set;
        const char *name;
    } need_target[] = {{options->best, "best"},
                       {options->per_column, "per_column"},
                       {options->log_target, "log_target"},
                       {options->folds > 0, "folds"},
                       {options->estimator == KPCA_ESTIMATOR_RIDGE, "estimator=ridge"}};
    for (size_t k = 0; train->targets == 0 && k < sizeof need_target / sizeof *need_target; k++) {
        if (need_target[k].is_set) {
            return kpca_fail(err, KPCA_ERR_USAGE, "`%s` needs a target; give one, or leave it out",
                             need_target[k].name);
        }
    }
    if (options->log_target && train->classes > 0) {
        return kpca_fail(err, KPCA_ERR_USAGE, "classes have no logarithm; leave `log_target` out");
    }
    if (train->signal && (train->targets != 1 || train->classes > 2 || options->log_target)) {
        return kpca_fail(
            err, KPCA_ERR_USAGE,
            "`signal` belongs to one target that is fitted as it stands; leave it out");
    }
    return KPCA_OK;
}

static kpca_status check_inputs(const kpca_data *data, kpca_view x, const kpca_problem *problem,
                                kpca_error *err)
{
    for (size_t c = 0; c < x.cols; c++) {
        const double *column = kpca_view_column(x, c);
        for (size_t i = 0; i < x.rows; i++) {
            if (isinf(column[i]) || (isnan(column[i]) && !problem->options.impute)) {
                return kpca_fail(
                    err, KPCA_ERR_INPUT,
                    "x holds a NaN or an infinity, at %s %zu in '%s'; leave such rows out%s",
                    kpca_row_word(data->lines), kpca_line_of(data->lines, i),
                    kpca_input_of_column(problem->columns, c)->name,
                    isnan(column[i]) ? ", or fill them with `impute`" : "");
            }
        }
    }
    return KPCA_OK;
}

/* Class numbers stay below `class_limit`, which is 0 for numbers. */
static kpca_status check_targets(const kpca_data *data, kpca_view y, const kpca_problem *problem,
                                 size_t class_limit, kpca_error *err)
{
    if (!kpca_view_is_finite(y)) {
        return kpca_fail(err, KPCA_ERR_INPUT, "y holds a NaN or an infinity; leave those rows out");
    }
    if (class_limit > 0 && !kpca_view_holds_indices(y, class_limit)) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "y holds a value that is no class; number the classes from 0");
    }
    for (size_t k = 0; problem->targets.log && k < y.rows * y.cols; k++) {
        const double value = kpca_view_at(y, k % y.rows, k / y.rows);
        if (!(value > 0)) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "%s %zu has %g in '%s', which has no logarithm; add a constant to the "
                             "target, or leave `log_target` out",
                             kpca_row_word(data->lines), kpca_line_of(data->lines, k % y.rows),
                             value, kpca_target_name(problem->columns, k / y.rows));
        }
    }
    return KPCA_OK;
}

static kpca_status read_sample(kpca_sample *sample, kpca_arena *arena, const kpca_data *data,
                               const kpca_problem *problem, size_t class_limit, kpca_error *err)
{
    const kpca_targets targets = problem->targets;
    const kpca_view x = kpca_read_array(arena, data->x, data->rows, data->cols, data->column_major);
    const kpca_view y =
        kpca_read_array(arena, data->y, data->rows, targets.count, data->column_major);
    kpca_matrix coded = kpca_arena_matrix(arena, data->rows, kpca_target_columns(targets));
    kpca_status status =
        arena->failed ? kpca_out_of_memory(err) : check_inputs(data, x, problem, err);
    if (status == KPCA_OK) {
        status = check_targets(data, y, problem, class_limit, err);
    }
    if (status == KPCA_OK) {
        kpca_code_targets(targets, y, &coded);
        *sample = (kpca_sample){.x = x, .y = kpca_view_of(&coded)};
    }
    return status;
}

static kpca_status check_training_rows(const kpca_problem *problem, kpca_sample sample,
                                       kpca_arena *arena, kpca_error *err)
{
    const size_t n = sample.x.rows;
    for (size_t c = 0; c < sample.y.cols; c++) { /* Standard errors take fourth powers. */
        const double size = kpca_rms(kpca_view_column(sample.y, c), n, 0);
        if (!(size < 1e60) || (size > 0 && size < 1e-60)) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "the target's size, %.1g, is outside 1e-60 to 1e60; change its units",
                             size);
        }
    }
    if (sample.signal && !kpca_view_is_finite(kpca_view_of_vector(sample.signal, n))) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "the signal holds a NaN or an infinity; leave those rows out");
    }
    const size_t units = sample.groups ? kpca_group_rows(arena, sample.groups, n).count : n;
    if (arena->failed) {
        return kpca_out_of_memory(err);
    }
    if (units < 2) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "all rows are in one group, so none can be left out; check `groups`");
    }
    const size_t most_folds = units - (problem->options.ordered != 0);
    if ((size_t)problem->options.folds > most_folds) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%zu %s cannot fill %d folds; give `folds` of at most %zu", units,
                         sample.groups ? "groups" : "rows", problem->options.folds, most_folds);
    }
    return KPCA_OK;
}

static kpca_status take_training_rows(kpca_study *study, const kpca_data *train, kpca_error *err)
{
    kpca_problem *problem = &study->problem;
    kpca_arena scratch = {0};
    kpca_sample given = {0};
    kpca_status status = read_sample(&given, &scratch, train, problem, train->classes, err);
    given.signal = train->signal;
    given.groups = train->targets > 0 ? train->groups : NULL;
    given.square = problem->options.kernel == KPCA_KERNEL_PRECOMPUTED;
    if (status == KPCA_OK) {
        status = check_training_rows(problem, given, &scratch, err);
    }
    if (status == KPCA_OK) { /* A precomputed kernel's columns are tied to the rows' order. */
        study->order = given.square ? kpca_arena_range(&study->arena, train->rows)
                                    : kpca_sort_rows(&study->arena, given);
        status = kpca_arena_status(&study->arena, err);
    }
    if (status == KPCA_OK) {
        problem->sample = kpca_sample_gather(&study->arena, given, study->order, train->rows);
        status = kpca_arena_status(&study->arena, err);
    }
    study->lines = train->lines;
    kpca_arena_free(&scratch);
    return status;
}

static kpca_status take_test_rows(kpca_study *study, const kpca_data *test, kpca_error *err)
{
    const kpca_problem *problem = &study->problem;
    const size_t classes = problem->targets.classes;
    if (!test->x || (problem->targets.count > 0 && !test->y)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "the test rows need x and y; one is NULL");
    }
    if (test->cols != problem->sample.x.cols) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "the test rows have %zu columns; give the training rows' %zu", test->cols,
                         problem->sample.x.cols);
    }
    study->test_lines = test->lines;
    return read_sample(&study->test, &study->arena, test, problem, classes + (classes > 0), err);
}

kpca_status kpca_take_data(kpca_study *study, kpca_columns *columns, const kpca_data *train,
                           const kpca_data *test, kpca_error *err)
{
    kpca_problem *problem = &study->problem;
    *columns = (kpca_columns){0};
    problem->columns = columns;
    problem->targets =
        (kpca_targets){train->targets, train->classes, problem->options.log_target != 0};
    kpca_status status = check_task(train, &problem->options, err);
    if (status == KPCA_OK) {
        status = check_shape(train, &problem->options, err);
    }
    if (status == KPCA_OK) {
        status = kpca_columns_from_data(columns, train, err);
    }
    if (status == KPCA_OK) {
        status = take_training_rows(study, train, err);
    }
    return status == KPCA_OK && test && test->rows > 0 ? take_test_rows(study, test, err) : status;
}
