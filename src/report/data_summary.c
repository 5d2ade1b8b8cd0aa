#include "report/summary.h"

#include <math.h>

static void add_error_rate(kpca_json object, const kpca_data_run *run, double rate)
{
    if (kpca_coding_classifies(&run->dataset->coding)) {
        kpca_json_number(object, "test_error_rate", rate);
    }
}

static void add_variant(kpca_json root, const kpca_data_run *run, kpca_variant variant)
{
    const kpca_variant_result *result = &run->analysis->pipeline.variants[variant];
    if (result->spectrum.x.rows == 0) { /* `fit` on a large table. */
        kpca_json_string(root, kpca_variant_name(variant), NULL);
        return;
    }
    const kpca_json object = kpca_summary_variant(root, &run->analysis->pipeline, variant);
    add_error_rate(object, run, result->test_error_rate);
    if (variant == KPCA_UNCENTERED) {
        kpca_json_count(object, "demeaned_components", result->demeaned_components);
        kpca_json_number(object, "demeaned_loo_error", result->demeaned_loo_error);
    }
}

static void add_ridge(kpca_json object, const kpca_data_run *run)
{
    const kpca_ridge_result *ridge = &run->analysis->ridge;
    kpca_json_number(object, "sigma", run->analysis->ridge_sigma);
    kpca_json_number(object, "rho", ridge->rho);
    kpca_json_number(object, "effective_components", ridge->effective_components);
    kpca_json_number(object, "loo_error", ridge->loo_error);
    kpca_json_number(object, "test_error", ridge->test_error);
    add_error_rate(object, run, ridge->test_error_rate);
}

static void add_baseline(kpca_json object, const kpca_data_run *run, const kpca_baseline *baseline)
{
    kpca_json_number(object, "loo_error", baseline->loo_error);
    kpca_json_number(object, "test_error", baseline->test_error);
    add_error_rate(object, run, baseline->test_error_rate);
}

/* A category's columns are named input=level, and a name that is taken gets a mark. */
static void add_column_widths(kpca_json widths, const kpca_data_run *run)
{
    for (size_t j = 0; j < run->analysis->p; j++) {
        const char *level = NULL;
        const kpca_coded_column *column = kpca_coding_source(&run->dataset->coding, j, &level);
        kpca_text name = {0};
        kpca_text_printf(&name, "%s%s%s", column->name, level ? "=" : "", level ? level : "");
        while (!name.failed && json_object_get(widths.value, name.data)) {
            kpca_text_printf(&name, " #%zu", column->position + 1);
        }
        if (name.failed) {
            *widths.failed = true;
        } else {
            kpca_json_number(widths, name.data, run->analysis->column_widths[j]);
        }
        kpca_text_free(&name);
    }
}

static void add_column(kpca_json object, const kpca_coded_column *column)
{
    kpca_json_string(object, "name", column->name);
    kpca_json_string(object, "kind", kpca_column_kind_name(column->kind));
    if (column->unit) {
        kpca_json_string(object, "unit", column->unit);
    }
    if (column->kind == KPCA_COLUMN_CATEGORY) {
        const kpca_json levels = kpca_json_array(object, "levels");
        for (size_t i = 0; i < column->level_count; i++) {
            kpca_json_string(levels, NULL, column->levels[i]);
        }
    }
}

static void add_what_was_read(kpca_json data, const kpca_data_run *run)
{
    const kpca_coding *coding = &run->dataset->coding;
    kpca_json_string(data, "file", run->source->path);
    kpca_json_count(data, "rows", run->dataset->file_rows);
    kpca_json_count(data, "duplicate_rows", run->analysis->duplicate_rows);
    add_column(kpca_json_object(data, "target"), coding->targets);
    const kpca_json inputs = kpca_json_array(data, "inputs");
    for (size_t j = 0; j < coding->input_count; j++) {
        add_column(kpca_json_object(inputs, NULL), &coding->inputs[j]);
    }
}

static void add_character(kpca_json settings, const char *key, char character)
{
    const char string[] = {character, '\0'};
    kpca_json_string(settings, key, character ? string : NULL);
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
                                                        : kpca_date_order_name(dialect->dates));
    kpca_json_count(settings, "skip", dialect->skip);
    kpca_json_string(settings, "encoding", dialect->encoding);
    kpca_json_string(settings, "missing", dialect->missing);
    kpca_json_flag(settings, "transpose", dialect->transpose);
}

static void add_source_settings(kpca_json settings, const kpca_dataset_options *source)
{
    static const char *const tasks[] = {[KPCA_TASK_AUTO] = "auto",
                                        [KPCA_TASK_REGRESS] = "regress",
                                        [KPCA_TASK_CLASSIFY] = "classify"};
    kpca_json_string(settings, "data", source->path);
    kpca_json_string(settings, "target", source->target);
    kpca_json_string(settings, "signal", source->signal);
    kpca_json_string(settings, "columns", source->columns);
    kpca_json_string(settings, "ignore", source->ignore);
    kpca_json_string(settings, "categorical", source->categorical);
    kpca_json_string(settings, "task", tasks[source->task]);
    kpca_json_string(settings, "test", source->test_path);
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
    const kpca_options *options = &run->analysis->options;
    const kpca_solver_options solver = kpca_options_solver(options);
    add_source_settings(settings, run->source);
    add_kernel_settings(settings, options);
    kpca_json_number(settings, "components",
                     options->components >= 0 ? (double)options->components : NAN);
    if (run->model_path) {
        kpca_json_flag(settings, "uncentered", !options->centered);
        kpca_json_string(settings, "estimator", kpca_estimator_name(options->estimator));
        kpca_json_nonzero(settings, "ridge", options->rho);
    }
    kpca_summary_solver_settings(settings, &solver);
}

json_t *kpca_data_tree(const kpca_data_run *run, const kpca_notes *notes)
{
    const kpca_analysis *analysis = run->analysis;
    bool failed = false;
    const kpca_json root = kpca_json_root(&failed);

    kpca_summary_head(root, run->model_path ? "fit" : "analyze", &analysis->kernel,
                      &analysis->pipeline, analysis->n_test);
    kpca_json_string(root, "error_measure", "rmse");
    kpca_json_string(root, "task",
                     kpca_coding_classifies(&run->dataset->coding) ? "classify" : "regress");
    kpca_json_flag(root, "signal", analysis->signal.found);
    kpca_json_number(root, "signal_p_value", analysis->signal.p_value);
    kpca_json_nonzero(root, "median_distance", analysis->median_distance);
    if (analysis->column_widths) {
        add_column_widths(kpca_json_object(root, "column_widths"), run);
    }
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        add_variant(root, run, v);
    }
    add_ridge(kpca_json_object(root, "ridge"), run);
    add_baseline(kpca_json_object(root, "linear"), run, &analysis->linear);
    add_baseline(kpca_json_object(root, "mean"), run, &analysis->mean);
    if (run->model_path) {
        kpca_json_string(root, "model", run->model_path);
    } else {
        kpca_json_string(root, "fit_command", run->fit_command);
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
