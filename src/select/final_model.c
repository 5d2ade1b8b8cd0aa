/* What a saved model has besides its predictor: the embedding, and the calibration. */
#include "select/fit.h"

#include "base/statistics.h"

#include <math.h>

static kpca_status keep_spectrum(kpca_model *model, const kpca_variant_result *result,
                                 kpca_error *err)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    model->missing_trace = spectrum->missing_trace;
    kpca_status status = kpca_matrix_copy(
        &model->eigenvalues, kpca_view_of_vector(spectrum->eigenvalues, spectrum->rank), err);
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&model->contributions, spectrum->rank, model->targets.count, err);
    }
    for (size_t t = 0; t < model->contributions.cols; t++) {
        for (size_t i = 0; i < spectrum->rank; i++) {
            kpca_column(&model->contributions, t)[i] = kpca_contribution(&result->projected, t, i);
        }
    }
    return status;
}

/* An exact solver's anchors are all the rows, which weigh alike in their mean. */
static kpca_status keep_mean_weights(kpca_model *model, const kpca_spectrum *spectrum,
                                     kpca_error *err)
{
    const size_t count = spectrum->basis.count;
    if (spectrum->variant != KPCA_CENTERED || !kpca_basis_has_anchors(&spectrum->basis.kernel)) {
        return KPCA_OK;
    }
    const kpca_status status = kpca_matrix_new(&model->mean_weights, count, 1, err);
    for (size_t j = 0; j < model->mean_weights.rows; j++) {
        model->mean_weights.data[j] =
            spectrum->mean_weights ? spectrum->mean_weights[j] : 1 / (double)count;
    }
    return status;
}

static kpca_status embed(kpca_model *model, const kpca_variant_result *result,
                         const kpca_options *options, kpca_error *err)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    model->components = kpca_kept_components(result, options);
    kpca_status status = keep_spectrum(model, result, err);
    if (status == KPCA_OK && !kpca_is_empty(&model->leaves.anchors)) {
        status = kpca_features_of(&model->features, spectrum, err);
    }
    if (status == KPCA_OK) {
        status = keep_mean_weights(model, spectrum, err);
    }
    if (status != KPCA_OK) {
        return status;
    }
    if (spectrum->rank == 0) { /* With no component at all, the one score is 0. */
        return kpca_matrix_new(&model->score_weights, spectrum->basis.count, 1, err);
    }
    return kpca_spectrum_expand_each(spectrum, result->score_factors,
                                     kpca_max(model->components, 1), &model->score_weights, err);
}

/* Of a standardized column, in the learned kernel's distances. */
static double learned_weight(const kpca_input_map *map, size_t column)
{
    double sum = 0;
    for (size_t k = 0; k < map->stretch.rows; k++) {
        const size_t source = (size_t)kpca_column(&map->stretch, KPCA_SOURCE)[k];
        const double share = kpca_is_empty(&map->axes) ? (double)(source == column)
                                                       : kpca_column(&map->axes, source)[column];
        const double factor = fmax(kpca_column(&map->stretch, KPCA_SMOOTH)[k],
                                   kpca_column(&map->stretch, KPCA_ROUGH)[k]);
        sum += share * share * factor * factor;
    }
    return sqrt(sum);
}

/* Each filled column's weight per sd in the kernel's distances. */
static double *find_metric(kpca_arena *arena, const kpca_candidate *candidate, size_t columns)
{
    const kpca_kernel *kernel = &candidate->kernel;
    double *metric = kpca_arena_doubles(arena, columns);
    for (size_t c = 0; metric && c < columns; c++) {
        if (kernel->type == KPCA_KERNEL_LEARNED) {
            metric[c] = learned_weight(&candidate->map, c);
        } else {
            const double sd = kpca_sd(kpca_column(&candidate->x, c), candidate->x.rows);
            metric[c] = kpca_kernel_has_width(kernel->type) ? sd / kernel->sigma : sd;
        }
    }
    return metric;
}

static kpca_status calibrate(kpca_model *model, const kpca_candidate *candidate,
                             const kpca_problem *problem, kpca_left_out_rows left_out,
                             const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_view x = problem->sample.x;
    const kpca_view y = problem->sample.y;
    kpca_arena arena = {0};
    kpca_matrix filled = {0};
    kpca_matrix missing_sd = {0};
    kpca_calibration_rows rows = {.metric = find_metric(&arena, candidate, model->map.scaling.rows),
                                  .units = left_out.units,
                                  .tuned =
                                      left_out.tuned_on ? (double)candidate->parameters + 1 : 0,
                                  .seed = problem->options.seed};
    if (model->targets.classes > 0) {
        model->sharpness = kpca_choose_sharpness(model->targets, y, left_out.predictions);
    } else {
        rows.y = y;
        rows.left_out = left_out.predictions;
    }
    rows.ranked = kpca_choose_ranked_rows(&arena, x, rows.left_out, rows.seed);
    const kpca_matrix ranked_x = kpca_arena_gather(&arena, x, rows.ranked.rows, rows.ranked.count);
    const kpca_runtime stage = kpca_runtime_stage(runtime, "calibrating");
    kpca_status status =
        arena.failed ? kpca_out_of_memory(err) : kpca_map_fill(&model->map, x, &filled, err);
    if (status == KPCA_OK && rows.y.cols > 0) {
        const kpca_runtime drawing = kpca_runtime_hold(&stage, 0);
        status = kpca_model_missing_sd(model, kpca_view_of(&ranked_x), &drawing, &missing_sd, err);
    }
    if (status == KPCA_OK) {
        rows.x = kpca_view_of(&filled);
        rows.missing_sd = kpca_view_of(&missing_sd);
        status = kpca_calibrate(&model->calibration, &rows, &stage, err);
    }
    kpca_matrix_free(&missing_sd);
    kpca_matrix_free(&filled);
    kpca_arena_free(&arena);
    return status;
}

kpca_status kpca_complete_model(kpca_fitted *fitted, const kpca_candidate *candidate,
                                const kpca_problem *problem, kpca_left_out_rows left_out,
                                const kpca_runtime *runtime, kpca_error *err)
{
    kpca_model *model = &fitted->regressor.model;
    const kpca_status status =
        embed(model, &fitted->pipeline.variants[model->variant], &problem->options, err);
    return status == KPCA_OK ? calibrate(model, candidate, problem, left_out, runtime, err)
                             : status;
}
