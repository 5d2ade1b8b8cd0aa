#include "model/model.h"

#include "base/memory.h"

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

kpca_status kpca_model_predict(const kpca_model *model, kpca_view x, const kpca_runtime *runtime,
                               kpca_matrix *out, kpca_matrix *spreads, kpca_error *err)
{
    const kpca_basis *basis = &model->features.basis;
    *out = (kpca_matrix){0};
    kpca_arena arena = {0};
    kpca_matrix mapped = {0};
    const kpca_known_levels known = kpca_replace_unseen(&arena, &model->map, x);
    kpca_status status =
        arena.failed ? kpca_out_of_memory(err) : kpca_map_apply(&model->map, known.x, &mapped, err);
    if (status == KPCA_OK) {
        const kpca_view rows = kpca_view_of(&mapped);
        status = kpca_is_empty(&model->leaves.anchors)
                     ? kpca_weights_apply(&model->weights, basis, model->features.center.data, rows,
                                          runtime, out, err)
                     : kpca_leaves_predict(&model->leaves, &basis->kernel, rows, runtime, out, err);
    }
    if (status == KPCA_OK) {
        kpca_average_versions(&known, out, spreads);
    }
    kpca_matrix_free(&mapped);
    kpca_arena_free(&arena);
    return status;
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
