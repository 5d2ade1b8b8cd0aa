/* The public functions that take a caller's row-major arrays. */
#include "model/model.h"

#include <string.h>

const char *kpca_version(void)
{
    return KPCA_VERSION;
}

/* A row-major array is the transpose of a column-major one. */
static kpca_view transposed_view(const double *x, size_t rows, size_t cols)
{
    return (kpca_view){.data = x, .rows = cols, .cols = rows, .ld = cols};
}

static kpca_status read_inputs(kpca_matrix *inputs, const double *x, size_t rows, size_t cols,
                               kpca_error *err)
{
    const kpca_status status = kpca_matrix_transpose(inputs, transposed_view(x, rows, cols), err);
    if (status == KPCA_OK && !kpca_view_is_finite(kpca_view_of(inputs))) {
        return kpca_fail(err, KPCA_ERR_INPUT, "x holds a NaN or an infinity; leave those rows out");
    }
    return status;
}

/* Fields that an older caller does not know keep their defaults. */
static kpca_status read_options(kpca_options *options, const kpca_options *given, kpca_error *err)
{
    const size_t first_version_size = offsetof(kpca_options, seed) + sizeof given->seed;
    kpca_options_init(options, sizeof *options);
    if (!given) {
        return KPCA_OK;
    }
    if (given->size < first_version_size || given->size > sizeof *options) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "the options are not from kpca_options_init, or are from a later libkpca "
                         "than " KPCA_VERSION "; initialize them, or upgrade the library");
    }
    memcpy(options, given, given->size);
    return kpca_options_check(options, err);
}

static kpca_status fit_sample(kpca_sample train, const kpca_options *options, kpca_model **model,
                              kpca_error *err)
{
    kpca_runtime runtime;
    kpca_analysis analysis = {0};
    kpca_status status = kpca_runtime_begin(&runtime, (size_t)options->threads, err);
    if (status == KPCA_OK) {
        status = kpca_analyze(&analysis, train, (kpca_sample){0}, options, KPCA_TO_MODEL, &runtime,
                              NULL, err);
    }
    if (status == KPCA_OK) {
        status = kpca_model_from_analysis(model, &analysis, NULL, err);
    }
    kpca_analysis_free(&analysis);
    kpca_runtime_end(&runtime);
    return status;
}

kpca_status kpca_fit(const double *x, size_t rows, size_t cols, const double *y,
                     const kpca_options *options, kpca_model **model, kpca_error *err)
{
    if (model) {
        *model = NULL;
    }
    if (!x || !y || !model) {
        return kpca_fail(err, KPCA_ERR_USAGE, "kpca_fit needs x, y and model; one is NULL");
    }
    if (!kpca_view_is_finite(kpca_view_of_vector(y, rows))) {
        return kpca_fail(err, KPCA_ERR_INPUT, "y holds a NaN or an infinity; leave those rows out");
    }
    kpca_options settings;
    kpca_matrix inputs = {0};
    kpca_status status = read_options(&settings, options, err);
    if (status == KPCA_OK) {
        status = read_inputs(&inputs, x, rows, cols, err);
    }
    if (status == KPCA_OK) {
        status =
            fit_sample((kpca_sample){.x = kpca_view_of(&inputs), .y = y}, &settings, model, err);
    }
    kpca_matrix_free(&inputs);
    return status;
}

static kpca_status apply_to_array(const kpca_model *model, kpca_model_output output,
                                  const double *x, size_t rows, size_t cols, double *out,
                                  kpca_error *err)
{
    if (!model || (rows > 0 && (!x || !out))) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "the model, x and the output are needed; one is NULL");
    }
    if (cols != kpca_model_inputs(model)) {
        return kpca_fail(err, KPCA_ERR_INPUT, "x has %zu columns; give the model's %zu", cols,
                         kpca_model_inputs(model));
    }
    kpca_matrix inputs;
    kpca_matrix result = {0};
    kpca_status status = read_inputs(&inputs, x, rows, cols, err);
    if (status == KPCA_OK) {
        kpca_runtime runtime;
        status = kpca_runtime_begin(&runtime, rows < KPCA_VISIT_ROWS ? 1 : 0, err);
        if (status == KPCA_OK) {
            status = kpca_model_apply(model, output, kpca_view_of(&inputs), &runtime, &result, err);
        }
        kpca_runtime_end(&runtime);
    }
    kpca_view_transpose_to(kpca_view_of(&result), out, result.cols);
    kpca_matrix_free(&inputs);
    kpca_matrix_free(&result);
    return status;
}

kpca_status kpca_predict(const kpca_model *model, const double *x, size_t rows, size_t cols,
                         double *y, kpca_error *err)
{
    return apply_to_array(model, KPCA_PREDICTIONS, x, rows, cols, y, err);
}

kpca_status kpca_transform(const kpca_model *model, const double *x, size_t rows, size_t cols,
                           double *scores, kpca_error *err)
{
    return apply_to_array(model, KPCA_SCORES, x, rows, cols, scores, err);
}
