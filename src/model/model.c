#include "model/model.h"

#include "base/memory.h"
#include "regression/ridge.h"

#include <math.h>

static kpca_status copy_scaling(kpca_scaling *copy, const kpca_scaling *scaling, kpca_error *err)
{
    *copy = (kpca_scaling){
        .count = scaling->count,
        .shift = kpca_duplicate(scaling->shift, scaling->count, sizeof *scaling->shift),
        .divisor = kpca_duplicate(scaling->divisor, scaling->count, sizeof *scaling->divisor)};
    return copy->shift && copy->divisor ? KPCA_OK : kpca_out_of_memory(err);
}

static kpca_status keep_spectrum(kpca_model *model, const kpca_variant_result *result,
                                 kpca_error *err)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    const size_t count = spectrum->basis.count;
    kpca_status status = kpca_basis_copy(&model->basis, &spectrum->basis, err);
    if (status == KPCA_OK) {
        status = spectrum->center
                     ? kpca_matrix_copy(&model->center,
                                        kpca_view_of_vector(spectrum->center, count), err)
                     : kpca_matrix_new(&model->center, count, 1, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&model->spectrum, spectrum->rank, 2, err);
    }
    for (size_t i = 0; i < model->spectrum.rows; i++) {
        kpca_column(&model->spectrum, 0)[i] = spectrum->eigenvalues[i];
        kpca_column(&model->spectrum, 1)[i] = fabs(result->z[i]);
    }
    return status;
}

/* With no component at all, the one score is 0. */
static kpca_status expand_scores(kpca_model *model, const kpca_variant_result *result,
                                 kpca_error *err)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    if (spectrum->rank == 0) {
        return kpca_matrix_new(&model->score_weights, spectrum->basis.count, 1, err);
    }
    return kpca_spectrum_expand_each(spectrum, result->score_factors, kpca_model_scores(model),
                                     &model->score_weights, err);
}

static kpca_status expand_fit(kpca_model *model, const kpca_variant_result *result, kpca_error *err)
{
    if (model->estimator == KPCA_ESTIMATOR_RIDGE) {
        model->rho = result->ridge.rho;
        return kpca_ridge_weights(&result->spectrum, result->z, model->rho, &model->weights, err);
    }
    return kpca_spectrum_expand_sum(&result->spectrum, result->z, model->components,
                                    &model->weights, err);
}

kpca_status kpca_model_from_analysis(kpca_model **model, const kpca_analysis *analysis,
                                     const char *metadata, kpca_error *err)
{
    *model = NULL;
    kpca_model *made = kpca_alloc(1, sizeof *made);
    if (!made) {
        return kpca_out_of_memory(err);
    }
    made->variant = kpca_options_variant(&analysis->options);
    const kpca_variant_result *result = &analysis->pipeline.variants[made->variant];
    made->estimator = analysis->options.estimator;
    made->components = result->components;
    made->intercept = result->intercept;
    made->missing_trace = result->spectrum.missing_trace;
    made->training_rows = analysis->n;

    made->metadata = metadata ? kpca_duplicate_string(metadata) : NULL;
    kpca_status status = made->metadata || !metadata ? KPCA_OK : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        status = copy_scaling(&made->scaling, &analysis->scaling, err);
    }
    if (status == KPCA_OK) {
        status = keep_spectrum(made, result, err);
    }
    if (status == KPCA_OK) {
        status = expand_fit(made, result, err);
    }
    if (status == KPCA_OK) {
        status = expand_scores(made, result, err);
    }
    if (status == KPCA_OK) {
        *model = made;
    } else {
        kpca_model_free(made);
    }
    return status;
}

void kpca_model_free(kpca_model *model)
{
    if (!model) {
        return;
    }
    free(model->metadata);
    kpca_scaling_free(&model->scaling);
    kpca_basis_free(&model->basis);
    kpca_matrix_free(&model->center);
    kpca_matrix_free(&model->weights);
    kpca_matrix_free(&model->score_weights);
    kpca_matrix_free(&model->spectrum);
    free(model);
}

kpca_status kpca_model_apply(const kpca_model *model, kpca_model_output output, kpca_view x,
                             const kpca_runtime *runtime, kpca_matrix *out, kpca_error *err)
{
    *out = (kpca_matrix){0};
    const kpca_matrix *weights = output == KPCA_SCORES ? &model->score_weights : &model->weights;
    kpca_matrix scaled;
    kpca_status status = kpca_scaling_apply(&model->scaling, x, &scaled, err);
    if (status == KPCA_OK) {
        status = kpca_basis_combine(&model->basis, model->center.data, kpca_view_of(weights),
                                    kpca_view_of(&scaled), runtime, out, err);
    }
    if (status == KPCA_OK && output == KPCA_PREDICTIONS) {
        kpca_add_constant(out->data, out->rows, model->intercept);
    }
    kpca_matrix_free(&scaled);
    return status;
}

size_t kpca_model_inputs(const kpca_model *model)
{
    return model->scaling.count;
}

size_t kpca_model_components(const kpca_model *model)
{
    return model->components;
}

size_t kpca_model_scores(const kpca_model *model)
{
    return kpca_max(model->components, 1);
}

double kpca_model_sigma(const kpca_model *model)
{
    return model->basis.kernel.sigma;
}

double kpca_model_missing_trace(const kpca_model *model)
{
    return model->missing_trace;
}

const double *kpca_model_eigenvalues(const kpca_model *model, size_t *count)
{
    *count = model->spectrum.rows;
    return kpca_column(&model->spectrum, 0);
}

const double *kpca_model_contributions(const kpca_model *model, size_t *count)
{
    *count = model->spectrum.rows;
    return kpca_column(&model->spectrum, 1);
}
