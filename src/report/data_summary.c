/* The summary of `analyze` and `fit`: the library's report, and what only the program knows. */
#include "base/json_text.h"
#include "report/summary.h"
#include "select/options.h"

#include <math.h>
#include <string.h>

/* Leaves out what the program states elsewhere. */
static void add_report(kpca_json root, const kpca_data_run *run)
{
    const char *text = kpca_report_json(run->report);
    json_t *report = NULL;
    if (kpca_json_read(&report, text, strlen(text), 0, NULL) != KPCA_OK || !report) {
        *root.failed = true;
        return;
    }
    (void)json_object_del(report, "duplicate_rows");
    (void)json_object_del(report, "warnings");
    (void)json_object_del(report, "notes");
    *root.failed = json_object_update(root.value, report) != 0 || *root.failed;
    json_decref(report);
}

/* A script that asks for --targets finds them under "targets", even if it names only one. */
static void list_sole_target(kpca_json root, const char *name)
{
    static const char *const keys[] = {
        "signal",
        "signal_p_value",
        "expected_error",
        "expected_error_by",
        "expected_mae",
        "expected_r2",
        "mean_expected_error",
        "test_error",
        "test_mae",
        "test_r2",
        "uncentered",
        "centered",
        "ridge",
        "linear",
        "mean",
        "best",
        "importance",
        "worst_rows",
        "gaussian",
    };
    const kpca_json target = kpca_json_object(kpca_json_object(root, "targets"), name);
    for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++) {
        json_t *value = json_object_get(root.value, keys[i]);
        if (value) {
            (void)kpca_json_add(target, keys[i], json_incref(value));
        }
    }
}

static void add_column(kpca_json object, const kpca_coded_column *column)
{
    kpca_json_string(object, "name", column->name);
    kpca_json_string(object, "kind", kpca_column_kind_names[column->kind]);
    if (column->unit) {
        kpca_json_string(object, "unit", column->unit);
    }
    if (column->kind == KPCA_INPUT_CATEGORY) {
        const kpca_json levels = kpca_json_array(object, "levels");
        for (size_t i = 0; i < column->level_count; i++) {
            kpca_json_string(levels, NULL, column->levels[i]);
        }
    }
}

static void add_what_was_read(kpca_json data, const kpca_data_run *run)
{
    const kpca_coding *coding = &run->dataset->coding;
    kpca_json_bytes(data, "file", run->source->path);
    kpca_json_count(data, "rows", run->dataset->file_rows);
    kpca_json_count(data, "columns", coding->file_columns);
    kpca_json_count(data, "duplicate_rows",
                    (uint64_t)fmax(kpca_report_number(run->report, "duplicate_rows"), 0));
    if (coding->target_count == 1) {
        add_column(kpca_json_object(data, "target"), coding->targets);
    } else {
        kpca_json_string(data, "target", NULL);
    }
    const kpca_json targets = kpca_json_array(data, "targets");
    for (size_t t = 0; t < coding->target_count; t++) {
        add_column(kpca_json_object(targets, NULL), &coding->targets[t]);
    }
    if (run->dataset->color.name) {
        add_column(kpca_json_object(data, "color"), &run->dataset->color);
    }
    const kpca_json inputs = kpca_json_array(data, "inputs");
    for (size_t j = 0; j < coding->input_count; j++) {
        add_column(kpca_json_object(inputs, NULL), &coding->inputs[j]);
    }
}

static void add_character(kpca_json settings, const char *key, char character)
{
    const char string[] = {character, '\0'};
    kpca_json_bytes(settings, key, character ? string : NULL);
}

static void add_dialect_settings(kpca_json settings, const kpca_dialect *dialect)
{
    add_character(settings, "delimiter", dialect->delimiter);
    add_character(settings, "decimal", dialect->decimal);
    if (dialect->header == KPCA_HEADER_GUESS) {
        kpca_json_string(settings, "header", NULL);
    } else {
        kpca_json_flag(settings, "header", dialect->header == KPCA_HEADER_YES);
    }
    kpca_json_string(settings, "date_order",
                     dialect->dates == KPCA_DATES_GUESS ? NULL
                                                        : kpca_date_order_names[dialect->dates]);
    kpca_json_count(settings, "skip", dialect->skip);
    kpca_json_bytes(settings, "encoding", dialect->encoding);
    kpca_json_bytes(settings, "missing", dialect->missing);
    kpca_json_flag(settings, "transpose", dialect->transpose);
}

static void add_source_settings(kpca_json settings, const kpca_dataset_options *source)
{
    static const char *const tasks[] = {[KPCA_TASK_AUTO] = "auto",
                                        [KPCA_TASK_REGRESS] = "regress",
                                        [KPCA_TASK_CLASSIFY] = "classify"};
    kpca_json_bytes(settings, "data", source->path);
    kpca_json_bytes(settings, "target", source->target);
    kpca_json_bytes(settings, "targets", source->targets);
    kpca_json_flag(settings, "no_target", source->no_target);
    kpca_json_bytes(settings, "color", source->color);
    kpca_json_bytes(settings, "group", source->group);
    kpca_json_bytes(settings, "signal", source->signal);
    kpca_json_bytes(settings, "columns", source->columns);
    kpca_json_bytes(settings, "ignore", source->ignore);
    kpca_json_bytes(settings, "categorical", source->categorical);
    kpca_json_string(settings, "task", tasks[source->task]);
    kpca_json_bytes(settings, "test", source->test_path);
    kpca_json_nonzero(settings, "holdout", source->holdout);
    kpca_json_flag(settings, "ordered", source->ordered);
    add_dialect_settings(settings, &source->dialect);
}

static void add_kernel_settings(kpca_json settings, const kpca_options *options)
{
    const bool polynomial = options->kernel == KPCA_KERNEL_POLYNOMIAL;
    kpca_json_string(settings, "kernel", kpca_kernel_name(options->kernel));
    if (!kpca_kernel_has_width(options->kernel)) {
        kpca_json_string(settings, "sigma", NULL);
    } else if (options->sigma > 0) {
        kpca_json_number(settings, "sigma", options->sigma);
    } else {
        kpca_json_string(settings, "sigma", options->per_column ? "per-column" : "auto");
    }
    kpca_json_number(settings, "degree", polynomial ? (double)options->degree : NAN);
    kpca_json_number(settings, "offset", polynomial ? options->offset : NAN);
    kpca_json_flag(settings, "standardize", options->standardize);
}

static void add_settings(kpca_json settings, const kpca_data_run *run)
{
    const kpca_options *options = run->options;
    const kpca_solver_options solver = kpca_options_solver(options);
    add_source_settings(settings, run->source);
    add_kernel_settings(settings, options);
    kpca_json_number(settings, "components",
                     options->components >= 0 ? (double)options->components : NAN);
    kpca_json_flag(settings, "best", options->best);
    kpca_json_flag(settings, "impute", options->impute || options->best);
    kpca_json_flag(settings, "log_target", options->log_target);
    kpca_json_nonzero(settings, "folds", options->folds);
    if (run->model_path) {
        kpca_json_flag(settings, "uncentered", !options->centered);
        kpca_json_string(settings, "estimator", kpca_estimator_of(options->estimator)->name);
        kpca_json_nonzero(settings, "ridge", options->rho);
    }
    kpca_summary_solver_settings(settings, &solver);
}

json_t *kpca_data_tree(const kpca_data_run *run, const kpca_notes *notes)
{
    const kpca_coding *coding = &run->dataset->coding;
    bool failed = false;
    const kpca_json root = kpca_summary_start(&failed, run->model_path ? "fit" : "analyze");
    add_report(root, run);
    if (run->source->targets && coding->target_count == 1) {
        list_sole_target(root, coding->targets->name);
    }
    if (run->model_path) {
        kpca_json_bytes(root, "model", run->model_path);
    } else {
        kpca_json_bytes(root, "fit_command", run->fit_command);
    }
    add_what_was_read(kpca_json_object(root, "data"), run);
    add_settings(kpca_json_object(root, "settings"), run);
    return kpca_summary_finish(root, notes);
}

kpca_status kpca_data_summary(const kpca_data_run *run, const kpca_notes *notes, kpca_text *json,
                              kpca_error *err)
{
    json_t *tree = kpca_data_tree(run, notes);
    const kpca_status status = kpca_summary_print(tree, json, err);
    json_decref(tree);
    return status;
}
