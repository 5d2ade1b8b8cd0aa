/* The public functions that fit a model. */
#include "api/arguments.h"
#include "api/data.h"
#include "api/report.h"
#include "base/memory.h"

#include <string.h>

void kpca_options_init(kpca_options *options, size_t size)
{
    const kpca_options defaults = {.size = size,
                                   .kernel = KPCA_KERNEL_GAUSSIAN,
                                   .solver = KPCA_SOLVER_AUTO,
                                   .estimator = KPCA_ESTIMATOR_TRUNCATE,
                                   .centered = 1,
                                   .standardize = 1,
                                   .degree = 3,
                                   .offset = 1,
                                   .components = -1,
                                   .memory = KPCA_DEFAULT_MEMORY,
                                   .seed = 1};
    memset(options, 0, size);
    memcpy(options, &defaults, kpca_min(size, sizeof defaults));
}

static kpca_status read_options(kpca_options *options, const kpca_options *given, kpca_error *err)
{
    kpca_options_init(options, sizeof *options);
    const kpca_status status =
        given ? kpca_read_struct(options, sizeof *options, KPCA_SIZE_THROUGH(kpca_options, seed),
                                 given, "kpca_options", err)
              : KPCA_OK;
    return status == KPCA_OK ? kpca_check_options(options, err) : status;
}

kpca_status kpca_options_check(const kpca_options *options, kpca_error *err)
{
    kpca_options full;
    return read_options(&full, options, err);
}

static kpca_status read_data(kpca_data *data, const kpca_data *given, kpca_error *err)
{
    *data = (kpca_data){0};
    return given ? kpca_read_struct(data, sizeof *data, KPCA_SIZE_THROUGH(kpca_data, metadata),
                                    given, "kpca_data", err)
                 : KPCA_OK;
}

static void fill_in_implied(kpca_options *options, kpca_depth depth)
{
    if (depth == KPCA_IN_FULL) {
        options->centered = 1;
        options->estimator = KPCA_ESTIMATOR_TRUNCATE;
    }
    if (options->best) {
        options->impute = 1;
        options->estimator = KPCA_ESTIMATOR_RIDGE;
    }
}

/* Moves the model and the columns out of a finished study. */
static kpca_status hand_over(kpca_model **model, kpca_study *study, kpca_columns *columns,
                             const char *metadata, kpca_error *err)
{
    char *copy = metadata ? kpca_duplicate_string(metadata) : NULL;
    *model = metadata && !copy ? NULL : kpca_duplicate(kpca_study_model(study), 1, sizeof **model);
    if (!*model) {
        free(copy);
        return kpca_out_of_memory(err);
    }
    (*model)->columns = *columns;
    (*model)->metadata = copy;
    study->fitted.regressor.model = (kpca_model){0};
    *columns = (kpca_columns){0};
    return KPCA_OK;
}

typedef struct {
    const kpca_data *train, *test;
    kpca_model **model;   /* NULL if it is not wanted. */
    kpca_report **report; /* NULL if it is not wanted. */
} call;

static kpca_status study_data(kpca_study *study, call given, const kpca_runtime *runtime,
                              kpca_error *err)
{
    kpca_data train;
    kpca_data test;
    kpca_columns columns = {0};
    kpca_status status = read_data(&train, given.train, err);
    if (status == KPCA_OK) {
        status = read_data(&test, given.test, err);
    }
    if (status == KPCA_OK) {
        status = kpca_take_data(study, &columns, &train, &test, err);
    }
    if (status == KPCA_OK) {
        status = kpca_study_run(study, runtime, err);
    }
    if (status == KPCA_OK && given.report) {
        status = kpca_report_of(given.report, study, runtime, err);
    }
    if (status == KPCA_OK && given.model) {
        status = hand_over(given.model, study, &columns, train.metadata, err);
    }
    kpca_study_free(study);
    kpca_columns_free(&columns);
    return status;
}

static kpca_status run(call given, const kpca_options *options, kpca_depth depth, kpca_error *err)
{
    if (given.model) {
        *given.model = NULL;
    }
    if (given.report) {
        *given.report = NULL;
    }
    const bool has_place = depth == KPCA_IN_FULL ? given.report != NULL : given.model != NULL;
    if (!given.train || !has_place) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "the data or the place for the result is NULL; give both");
    }
    kpca_study study = {.depth = depth};
    kpca_options *settings = &study.problem.options;
    kpca_status status = read_options(settings, options, err);
    if (status != KPCA_OK) {
        return status;
    }
    fill_in_implied(settings, depth);
    kpca_runtime runtime;
    status = kpca_runtime_begin(&runtime, (size_t)settings->threads, err);
    if (status == KPCA_OK) {
        runtime.progress = settings->progress;
        runtime.listener = settings->listener;
        status = study_data(&study, given, &runtime, err);
    }
    kpca_runtime_end(&runtime);
    if (status != KPCA_OK && given.report) {
        kpca_report_free(*given.report);
        *given.report = NULL;
    }
    return status;
}

kpca_status kpca_train(const kpca_data *train, const kpca_data *test, const kpca_options *options,
                       kpca_model **model, kpca_report **report, kpca_error *err)
{
    return run((call){train, test, model, report}, options,
               report ? KPCA_WITH_FINDINGS : KPCA_MODEL_ONLY, err);
}

kpca_status kpca_analyze(const kpca_data *train, const kpca_data *test, const kpca_options *options,
                         kpca_model **model, kpca_report **report, kpca_error *err)
{
    return run((call){train, test, model, report}, options, KPCA_IN_FULL, err);
}

kpca_status kpca_fit(const double *x, size_t rows, size_t cols, const double *y,
                     const kpca_options *options, kpca_model **model, kpca_error *err)
{
    const kpca_data data = {
        .size = sizeof data, .x = x, .rows = rows, .cols = cols, .y = y, .targets = 1};
    return kpca_train(&data, NULL, options, model, NULL, err);
}
