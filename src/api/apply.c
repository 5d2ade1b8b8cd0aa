/* The public functions that apply a model to new rows. */
#include "api/arguments.h"
#include "model/model.h"

#include <math.h>

/* ---- Whether a model can answer a query. ---- */

static kpca_status cannot(const char *reason, kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_INPUT, "%s", reason);
}

static kpca_status was_not_kept(const kpca_model *model, const char *what, kpca_error *err)
{
    if (kpca_is_empty(&model->map.summary)) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "this model is from an earlier release, which kept nothing for %s; fit "
                         "it again",
                         what);
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "this model has nothing for %s, because no row could be left out of its fit; "
                     "fit it again with fewer `components`, or on more rows",
                     what);
}

static kpca_status check_predictions(const kpca_model *model, const kpca_query *query,
                                     kpca_error *err)
{
    const bool about_classes = query->labels || query->probabilities;
    if (model->targets.count == 0 && (query->predictions || query->lower || about_classes)) {
        return cannot("this model has no target, so it predicts nothing; use it to transform or "
                      "denoise rows, or fit a model with a target",
                      err);
    }
    if (about_classes && model->targets.classes == 0) {
        return cannot("this model predicts numbers, so it has no classes or `probabilities`; ask "
                      "for an `interval` instead",
                      err);
    }
    if (query->probabilities && !(model->sharpness > 0)) {
        return was_not_kept(model, "`probabilities`", err);
    }
    return KPCA_OK;
}

static kpca_status check_intervals(const kpca_model *model, const kpca_query *query,
                                   kpca_error *err)
{
    if (!query->lower || !query->upper) {
        return kpca_fail(err, KPCA_ERR_USAGE, "an interval has two ends; give lower and upper");
    }
    if (!(query->level > 0 && query->level < 1)) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "the interval's level is %g; give one between 0 and 1, such as 0.9",
                         query->level);
    }
    if (model->targets.classes > 0) {
        return cannot("this model predicts classes, which have no `interval`; ask for "
                      "`probabilities` instead",
                      err);
    }
    return kpca_is_empty(&model->calibration.reference)
               ? was_not_kept(model, "intervals", err)
               : kpca_check_level(&model->calibration, query->level, err);
}

static kpca_status check_denoising(const kpca_model *model, kpca_error *err)
{
    const kpca_kernel_type kernel = model->features.basis.kernel.type;
    if (kernel == KPCA_KERNEL_PRECOMPUTED) {
        return cannot("a precomputed kernel has no inputs to denoise; fit on the inputs themselves",
                      err);
    }
    if (kernel == KPCA_KERNEL_LEARNED) {
        return cannot(
            "a kernel learned by `best` keeps only what bears on the target, so it cannot "
            "denoise the inputs; fit a model without `best`",
            err);
    }
    const bool has_mean = kernel == KPCA_KERNEL_LINEAR || model->variant == KPCA_UNCENTERED ||
                          !kpca_is_empty(&model->mean_weights);
    return has_mean ? KPCA_OK : was_not_kept(model, "denoising", err);
}

static kpca_status check_query(const kpca_model *model, const kpca_query *query, kpca_error *err)
{
    if (query->rows > 0 && !query->x) {
        return kpca_fail(err, KPCA_ERR_USAGE, "x is NULL; give the rows");
    }
    if (query->threads < 0) {
        return kpca_fail(err, KPCA_ERR_USAGE, "`threads` is negative; give 0 or more");
    }
    if (query->cols != kpca_model_inputs(model)) {
        return kpca_fail(err, KPCA_ERR_INPUT, "x has %zu columns; give the model's %zu",
                         query->cols, kpca_model_inputs(model));
    }
    kpca_status status = check_predictions(model, query, err);
    if (status == KPCA_OK && (query->lower || query->upper)) {
        status = check_intervals(model, query, err);
    }
    if (status == KPCA_OK && query->novelty && kpca_is_empty(&model->calibration.reference)) {
        status = was_not_kept(model, "`novelty`", err);
    }
    return status == KPCA_OK && query->denoised ? check_denoising(model, err) : status;
}

static kpca_status check_values(const kpca_model *model, kpca_view x, kpca_error *err)
{
    for (size_t c = 0; c < x.cols; c++) {
        for (size_t i = 0; i < x.rows; i++) {
            const double value = kpca_view_at(x, i, c);
            if (isinf(value) || (isnan(value) && !model->map.imputes)) {
                return kpca_fail(err, KPCA_ERR_INPUT,
                                 "x holds %s in row %zu, input '%s'; leave that row out%s",
                                 isinf(value) ? "an infinity" : "a NaN", i,
                                 kpca_input_of_column(&model->columns, c)->name,
                                 isinf(value) ? "" : ", or fit with `impute`");
            }
        }
    }
    return KPCA_OK;
}

/* ---- The answers. ---- */

typedef struct {
    const kpca_model *model;
    const kpca_query *query;
    kpca_view x;
} request;

static void write_output(const request *asked, const kpca_matrix *values, double *out)
{
    kpca_write_array(kpca_view_of(values), asked->query->column_major, out);
}

static void write_classes(const request *asked, kpca_view scores)
{
    const kpca_query *query = asked->query;
    const kpca_targets targets = asked->model->targets;
    const size_t row_step = query->column_major ? 1 : targets.classes;
    const size_t class_step = query->column_major ? query->rows : 1;
    for (size_t i = 0; query->labels && i < query->rows; i++) {
        query->labels[i] = kpca_predicted_class(scores, i);
    }
    for (size_t i = 0; query->probabilities && i < query->rows; i++) {
        kpca_class_probabilities(targets, asked->model->sharpness, scores, i,
                                 query->probabilities + i * row_step, class_step);
    }
}

static void decode_predictions(const kpca_model *model, kpca_matrix *predictions)
{
    for (size_t t = 0; t < model->targets.count; t++) {
        double *column = kpca_column(predictions, t);
        for (size_t i = 0; i < predictions->rows; i++) {
            column[i] =
                kpca_decode_prediction(model->targets, column[i], model->mean_factors.data[t]);
        }
    }
}

static kpca_status give_predictions(const request *asked, const kpca_runtime *runtime,
                                    kpca_error *err)
{
    const kpca_model *model = asked->model;
    const kpca_query *query = asked->query;
    const kpca_runtime predicting = kpca_runtime_part(runtime, 0, query->lower ? 0.7 : 1);
    const kpca_runtime bounding = kpca_runtime_part(runtime, 0.7, 1);
    kpca_matrix predictions = {0};
    kpca_matrix spreads = {0};
    kpca_matrix ends[2] = {{0}};
    kpca_status status =
        query->lower ? kpca_matrix_new(&spreads, query->rows, model->targets.count, err) : KPCA_OK;
    if (status == KPCA_OK) {
        status = kpca_model_predict(model, asked->x, &predicting, &predictions,
                                    query->lower ? &spreads : NULL, err);
    }
    if (status == KPCA_OK && query->lower) {
        const kpca_interval_request around = {.x = asked->x,
                                              .predictions = kpca_view_of(&predictions),
                                              .spreads = kpca_view_of(&spreads),
                                              .level = query->level};
        status = kpca_model_intervals(model, &around, &bounding, ends, err);
    }
    if (status == KPCA_OK && query->lower) {
        write_output(asked, &ends[0], query->lower);
        write_output(asked, &ends[1], query->upper);
    }
    if (status == KPCA_OK) {
        write_classes(asked, kpca_view_of(&predictions));
    }
    if (status == KPCA_OK && query->predictions) {
        decode_predictions(model, &predictions);
        write_output(asked, &predictions, query->predictions);
    }
    kpca_matrix_free(&predictions);
    kpca_matrix_free(&spreads);
    kpca_matrix_free(&ends[0]);
    kpca_matrix_free(&ends[1]);
    return status;
}

static kpca_status give_novelty(const request *asked, const kpca_runtime *runtime, kpca_error *err)
{
    return kpca_model_novelty(asked->model, asked->x, runtime, asked->query->novelty, err);
}

static kpca_status give_scores(const request *asked, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_matrix scores;
    const kpca_status status = kpca_model_project(asked->model, asked->x, runtime, &scores, err);
    if (status == KPCA_OK) {
        write_output(asked, &scores, asked->query->scores);
    }
    kpca_matrix_free(&scores);
    return status;
}

static kpca_status give_denoised(const request *asked, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_matrix rows;
    const kpca_status status = kpca_model_denoise(asked->model, asked->x, runtime, &rows, err);
    if (status == KPCA_OK) {
        write_output(asked, &rows, asked->query->denoised);
    }
    kpca_matrix_free(&rows);
    return status;
}

static void give_outside(const request *asked)
{
    const kpca_model *model = asked->model;
    const kpca_input_span *first = model->columns.inputs;
    for (size_t i = 0; i < asked->x.rows; i++) {
        const size_t c = kpca_find_outside(&model->map, model->training_rows, asked->x, i);
        asked->query->outside[i] =
            c == SIZE_MAX ? 0 : (size_t)(kpca_input_of_column(&model->columns, c) - first) + 1;
    }
}

static kpca_status answer(const request *asked, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_query *query = asked->query;
    const struct {
        bool wanted;
        const char *stage;
        kpca_status (*give)(const request *asked, const kpca_runtime *runtime, kpca_error *err);
    } steps[] = {
        {query->predictions || query->labels || query->probabilities || query->lower, "predicting",
         give_predictions},
        {query->novelty != NULL, "measuring novelty", give_novelty},
        {query->scores != NULL, "projecting", give_scores},
        {query->denoised != NULL, "denoising", give_denoised},
    };
    kpca_status status = KPCA_OK;
    for (size_t k = 0; status == KPCA_OK && k < sizeof steps / sizeof *steps; k++) {
        if (steps[k].wanted) {
            const kpca_runtime stage = kpca_runtime_stage(runtime, steps[k].stage);
            status = steps[k].give(asked, &stage, err);
        }
    }
    if (status == KPCA_OK && query->outside) {
        give_outside(asked);
    }
    return status;
}

static kpca_status run(const request *asked, kpca_error *err)
{
    /* Starting threads would cost a few predictions more than it saves. */
    const kpca_query *query = asked->query;
    const bool brief = query->rows < KPCA_VISIT_ROWS && !query->denoised;
    kpca_runtime runtime;
    kpca_status status = kpca_runtime_begin(&runtime, brief ? 1 : (size_t)query->threads, err);
    if (status == KPCA_OK) {
        runtime.progress = query->progress;
        runtime.listener = query->listener;
        status = answer(asked, &runtime, err);
    }
    kpca_runtime_end(&runtime);
    return status;
}

kpca_status kpca_apply(const kpca_model *model, const kpca_query *query, kpca_error *err)
{
    if (!model || !query) {
        return kpca_fail(err, KPCA_ERR_USAGE, "the model and the query are needed; one is NULL");
    }
    kpca_query known = {0};
    kpca_status status = kpca_read_struct(
        &known, sizeof known, KPCA_SIZE_THROUGH(kpca_query, listener), query, "kpca_query", err);
    if (status == KPCA_OK) {
        status = check_query(model, &known, err);
    }
    if (status != KPCA_OK || known.rows == 0) {
        return status;
    }
    kpca_arena arena = {0};
    const request asked = {
        model, &known,
        kpca_read_array(&arena, known.x, known.rows, known.cols, known.column_major)};
    status = arena.failed ? kpca_out_of_memory(err) : check_values(model, asked.x, err);
    if (status == KPCA_OK) {
        status = run(&asked, err);
    }
    kpca_arena_free(&arena);
    return status;
}

static kpca_status missing_argument(kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_USAGE, "the model, x and the output are needed; one is NULL");
}

kpca_status kpca_predict(const kpca_model *model, const double *x, size_t rows, size_t cols,
                         double *y, kpca_error *err)
{
    if (!model || (rows > 0 && (!x || !y))) {
        return missing_argument(err);
    }
    if (kpca_model_outputs(model) > 1) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "this model predicts %zu numbers for each row; use kpca_apply",
                         kpca_model_outputs(model));
    }
    kpca_query query = {.size = sizeof query, .x = x, .rows = rows, .cols = cols};
    query.predictions = y;
    return kpca_apply(model, &query, err);
}

kpca_status kpca_transform(const kpca_model *model, const double *x, size_t rows, size_t cols,
                           double *scores, kpca_error *err)
{
    if (!model || (rows > 0 && (!x || !scores))) {
        return missing_argument(err);
    }
    kpca_query query = {.size = sizeof query, .x = x, .rows = rows, .cols = cols};
    query.scores = scores;
    return kpca_apply(model, &query, err);
}
