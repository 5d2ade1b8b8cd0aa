#include "model/model.h"

#include "base/memory.h"

#include <math.h>

void kpca_model_clear(kpca_model *model)
{
    kpca_columns_free(&model->columns);
    free(model->metadata);
    kpca_map_free(&model->map);
    kpca_features_free(&model->features);
    kpca_matrix_free(&model->score_weights);
    kpca_matrix_free(&model->mean_weights);
    kpca_matrix_free(&model->eigenvalues);
    kpca_matrix_free(&model->contributions);
    kpca_matrix_free(&model->rho);
    kpca_weights_free(&model->weights);
    kpca_leaves_free(&model->leaves);
    kpca_matrix_free(&model->mean_factors);
    kpca_calibration_free(&model->calibration);
    *model = (kpca_model){0};
}

typedef struct {
    const kpca_input_map *map;
    const kpca_basis *basis;
    const double *center;
    const kpca_weights *weights;
    const kpca_leaves *leaves; /* If not NULL, these predict with the basis's kernel. */
} predictor;

static kpca_status predict(predictor by, kpca_view x, const kpca_runtime *runtime, kpca_matrix *out,
                           kpca_matrix *spreads, kpca_error *err)
{
    *out = (kpca_matrix){0};
    kpca_arena arena = {0};
    kpca_matrix mapped = {0};
    const kpca_known_levels known = kpca_replace_unseen(&arena, by.map, x);
    kpca_status status =
        arena.failed ? kpca_out_of_memory(err) : kpca_map_apply(by.map, known.x, &mapped, err);
    if (status == KPCA_OK) {
        const kpca_view rows = kpca_view_of(&mapped);
        status = by.leaves
                     ? kpca_leaves_predict(by.leaves, &by.basis->kernel, rows, runtime, out, err)
                     : kpca_weights_apply(by.weights, by.basis, by.center, rows, runtime, out, err);
    }
    if (status == KPCA_OK) {
        kpca_average_versions(&known, out, spreads);
    }
    kpca_matrix_free(&mapped);
    kpca_arena_free(&arena);
    return status;
}

kpca_status kpca_model_predict(const kpca_model *model, kpca_view x, const kpca_runtime *runtime,
                               kpca_matrix *out, kpca_matrix *spreads, kpca_error *err)
{
    const predictor by = {&model->map, &model->features.basis, model->features.center.data,
                          &model->weights,
                          kpca_is_empty(&model->leaves.anchors) ? NULL : &model->leaves};
    return predict(by, x, runtime, out, spreads, err);
}

kpca_status kpca_predict_with(const kpca_input_map *map, const kpca_basis *basis,
                              const double *center, const kpca_weights *weights, kpca_view x,
                              const kpca_runtime *runtime, kpca_matrix *out, kpca_error *err)
{
    return predict((predictor){map, basis, center, weights, NULL}, x, runtime, out, NULL, err);
}

kpca_status kpca_model_project(const kpca_model *model, kpca_view x, const kpca_runtime *runtime,
                               kpca_matrix *scores, kpca_error *err)
{
    *scores = (kpca_matrix){0};
    kpca_matrix mapped;
    kpca_status status = kpca_map_apply(&model->map, x, &mapped, err);
    if (status == KPCA_OK) {
        status = kpca_basis_combine(&model->features.basis, model->features.center.data,
                                    kpca_view_of(&model->score_weights), kpca_view_of(&mapped),
                                    runtime, scores, err);
    }
    kpca_matrix_free(&mapped);
    return status;
}

static kpca_status locate(const kpca_model *model, kpca_view x, const size_t *units,
                          kpca_position_use use, kpca_positions *positions, kpca_arena *arena,
                          const kpca_runtime *runtime, kpca_error *err)
{
    kpca_matrix filled;
    kpca_status status = kpca_map_fill(&model->map, x, &filled, err);
    if (status == KPCA_OK) {
        status = kpca_find_positions(positions, arena, &model->calibration, kpca_view_of(&filled),
                                     units, use, runtime, err);
    }
    kpca_matrix_free(&filled);
    return status;
}

kpca_status kpca_model_intervals(const kpca_model *model, const kpca_interval_request *request,
                                 const kpca_runtime *runtime, kpca_matrix ends[2], kpca_error *err)
{
    const kpca_view x = request->x;
    const kpca_view predictions = request->predictions;
    ends[0] = ends[1] = (kpca_matrix){0};
    kpca_arena arena = {0};
    kpca_positions positions;
    kpca_status status =
        locate(model, x, request->units, KPCA_FOR_INTERVALS, &positions, &arena, runtime, err);
    for (size_t side = 0; status == KPCA_OK && side < 2; side++) {
        status = kpca_matrix_new(&ends[side], x.rows, predictions.cols, err);
    }
    for (size_t t = 0; status == KPCA_OK && t < predictions.cols; t++) {
        for (size_t i = 0; i < x.rows; i++) {
            const double middle = kpca_view_at(predictions, i, t);
            const double spread = request->spreads.data ? kpca_view_at(request->spreads, i, t) : 0;
            const kpca_interval found =
                kpca_interval_at(&model->calibration, &positions, i, t, middle, request->level);
            /* On a log scale the mean is not the middle, and must still lie inside. */
            const double mean =
                kpca_decode_prediction(model->targets, middle, model->mean_factors.data[t]);
            kpca_column(&ends[0], t)[i] =
                fmin(mean, kpca_decode_prediction(model->targets, found.lower - spread, 1));
            kpca_column(&ends[1], t)[i] =
                fmax(mean, kpca_decode_prediction(model->targets, found.upper + spread, 1));
        }
    }
    kpca_arena_free(&arena);
    return status;
}

kpca_status kpca_model_novelty(const kpca_model *model, kpca_view x, const kpca_runtime *runtime,
                               double *p_values, kpca_error *err)
{
    kpca_arena arena = {0};
    kpca_positions positions;
    const kpca_status status =
        locate(model, x, NULL, KPCA_FOR_NOVELTY, &positions, &arena, runtime, err);
    const double least = 1 / (double)(model->calibration.novelty.rows + 1);
    for (size_t i = 0; status == KPCA_OK && i < x.rows; i++) {
        const bool outside = kpca_find_outside(&model->map, model->training_rows, x, i) != SIZE_MAX;
        p_values[i] = outside ? least : kpca_novelty_p_value(&model->calibration, &positions, i);
    }
    kpca_arena_free(&arena);
    return status;
}
