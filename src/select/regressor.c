#include "select/regressor.h"

#include "regression/left_out.h"

#include <math.h>

kpca_status kpca_left_out_predictions(const kpca_projected *of, const kpca_setting *settings,
                                      const size_t *groups, size_t most,
                                      const kpca_runtime *runtime, kpca_matrix *predictions,
                                      kpca_error *err)
{
    *predictions = (kpca_matrix){0};
    kpca_arena arena = {0};
    const kpca_grouping all = kpca_group_rows(&arena, groups, of->y.rows);
    const kpca_grouping some = kpca_draw_groups(&arena, &all, most, 1);
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        status = kpca_matrix_new(predictions, of->y.rows, of->y.cols, err);
    }
    if (status == KPCA_OK) {
        kpca_set_constant(predictions->data, of->y.rows * of->y.cols, NAN);
        status = kpca_predict_left_out(of, settings, &some, *predictions, (kpca_matrix){0}, runtime,
                                       err);
    }
    kpca_arena_free(&arena);
    return status;
}

static kpca_status start(kpca_regressor *regressor, const kpca_input_map *map, kpca_targets targets,
                         size_t rows, kpca_error *err)
{
    *regressor = (kpca_regressor){.model = {.targets = targets, .training_rows = rows}};
    kpca_model *model = &regressor->model;
    regressor->targets =
        kpca_arena_alloc(&regressor->arena, targets.count, sizeof(kpca_target_fit));
    kpca_status status = kpca_arena_status(&regressor->arena, err);
    if (status == KPCA_OK) {
        status = kpca_map_copy(&model->map, map, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&model->rho, targets.count, 1, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&model->mean_factors, targets.count, 1, err);
    }
    kpca_set_constant(model->mean_factors.data, model->mean_factors.rows, 1);
    return status;
}

/* Sets the mean factors, and the leave-one-out errors in the targets' units. */
static void measure_left_out(kpca_regressor *regressor, kpca_view y, kpca_view left_out)
{
    const kpca_targets targets = regressor->model.targets;
    for (size_t t = 0; t < targets.count; t++) {
        const kpca_view coded = kpca_columns_of_target(targets, y, t);
        const kpca_view predicted = kpca_columns_of_target(targets, left_out, t);
        const double factor = kpca_mean_factor(targets, coded, predicted);
        regressor->model.mean_factors.data[t] = factor;
        regressor->targets[t].loo_error =
            kpca_measure_errors(targets, coded, predicted, factor).rmse;
    }
}

kpca_status kpca_regressor_of(kpca_regressor *regressor, const kpca_input_map *map,
                              const kpca_variant_result *result, kpca_estimator estimator,
                              const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_projected *of = &result->projected;
    const kpca_choices *choices = &result->choices[estimator];
    kpca_model *model = &regressor->model;
    kpca_status status = start(regressor, map, of->targets, of->spectrum->x.rows, err);
    model->variant = of->spectrum->variant;
    model->estimator = estimator;
    if (status == KPCA_OK) {
        status = kpca_features_of(&model->features, of->spectrum, err);
    }
    if (status != KPCA_OK || of->targets.count == 0) {
        return status;
    }
    for (size_t t = 0; t < of->targets.count; t++) {
        const kpca_setting setting = choices->settings[t];
        model->rho.data[t] = setting.rho;
        regressor->targets[t] =
            (kpca_target_fit){setting, kpca_effective_components(of->spectrum, setting),
                              choices->loo_errors[t], choices->criteria[t]};
    }
    status = kpca_weights_of(&model->weights, of, choices->settings, err);
    kpca_matrix left_out = {0};
    if (status == KPCA_OK && of->targets.log) {
        status = kpca_left_out_predictions(of, choices->settings, NULL, SIZE_MAX, runtime,
                                           &left_out, err);
    }
    if (status == KPCA_OK && of->targets.log) {
        measure_left_out(regressor, of->y, kpca_view_of(&left_out));
    }
    kpca_matrix_free(&left_out);
    return status;
}

kpca_status kpca_regressor_of_leaves(kpca_regressor *regressor, const kpca_input_map *map,
                                     const kpca_leaf_request *request, kpca_leaf_fit *fit,
                                     kpca_error *err)
{
    const kpca_view y = request->sample.y;
    const kpca_status status = start(regressor, map, request->targets, y.rows, err);
    if (status != KPCA_OK) {
        return status;
    }
    kpca_model *model = &regressor->model;
    model->variant = KPCA_CENTERED;
    model->estimator = KPCA_ESTIMATOR_RIDGE;
    model->features.basis.kernel = request->kernel;
    model->leaves = fit->leaves;
    fit->leaves = (kpca_leaves){0};
    measure_left_out(regressor, y, kpca_view_of(&fit->left_out));

    kpca_targets coded = request->targets;
    coded.log = false;
    const bool by_groups = request->sample.groups && !request->choose_by_rows;
    const kpca_view judged = kpca_view_of(by_groups ? &fit->group_left_out : &fit->left_out);
    for (size_t t = 0; t < coded.count; t++) {
        kpca_target_fit *target = &regressor->targets[t];
        model->rho.data[t] = fit->rho.data[t];
        target->setting =
            (kpca_setting){.estimator = KPCA_ESTIMATOR_RIDGE, .rho = fit->rho.data[t]};
        target->effective_components = NAN;
        target->criterion = kpca_measure_errors(coded, kpca_columns_of_target(coded, y, t),
                                                kpca_columns_of_target(coded, judged, t), 1)
                                .rmse;
    }
    return KPCA_OK;
}

void kpca_regressor_free(kpca_regressor *regressor)
{
    kpca_model_clear(&regressor->model);
    kpca_arena_free(&regressor->arena);
    *regressor = (kpca_regressor){0};
}
