/* A model's intervals and novelty, for rows in the table's units. */
#include "base/statistics.h"
#include "model/model.h"

#include <math.h>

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

static kpca_status predict_draw(const kpca_model *model, kpca_view x, size_t draw,
                                const kpca_runtime *runtime, kpca_matrix *out, kpca_error *err)
{
    const kpca_runtime part = kpca_runtime_part(runtime, (double)draw / (KPCA_DRAWS + 1),
                                                (double)(draw + 1) / (KPCA_DRAWS + 1));
    kpca_matrix filled;
    kpca_status status = kpca_matrix_copy(&filled, x, err);
    if (status == KPCA_OK) {
        status = kpca_fill_missing(&model->map, draw, &filled, err);
    }
    if (status == KPCA_OK) {
        status = kpca_model_predict(model, kpca_view_of(&filled), &part, out, NULL, err);
    }
    kpca_matrix_free(&filled);
    return status;
}

kpca_status kpca_model_missing_sd(const kpca_model *model, kpca_view x, const kpca_runtime *runtime,
                                  kpca_matrix *out, kpca_error *err)
{
    kpca_arena arena = {0};
    size_t *rows = kpca_arena_indices(&arena, x.rows);
    size_t count = 0;
    for (size_t i = 0; rows && i < x.rows; i++) {
        rows[count] = i;
        count += !kpca_view_is_finite(kpca_view_rows(x, i, 1));
    }
    const kpca_matrix incomplete = kpca_arena_gather(&arena, x, rows, count);
    *out = (kpca_matrix){0};
    kpca_status status = arena.failed ? kpca_out_of_memory(err)
                                      : kpca_matrix_new(out, x.rows, model->targets.count, err);
    kpca_matrix expected = {0};
    if (status == KPCA_OK && count > 0) {
        status = predict_draw(model, kpca_view_of(&incomplete), 0, runtime, &expected, err);
    }
    for (size_t draw = 1; status == KPCA_OK && count > 0 && draw <= KPCA_DRAWS; draw++) {
        kpca_matrix drawn = {0};
        status = predict_draw(model, kpca_view_of(&incomplete), draw, runtime, &drawn, err);
        for (size_t k = 0; k < drawn.rows * drawn.cols; k++) {
            double *sd = &kpca_column(out, k / count)[rows[k % count]];
            *sd = hypot(*sd, (drawn.data[k] - expected.data[k]) / sqrt(KPCA_DRAWS));
        }
        kpca_matrix_free(&drawn);
    }
    kpca_matrix_free(&expected);
    kpca_arena_free(&arena);
    return status;
}

static void write_ends(const kpca_model *model, const kpca_interval_request *request,
                       const kpca_positions *positions, kpca_view missing_sd, kpca_matrix ends[2])
{
    const double sds = kpca_normal_half_width(request->level);
    for (size_t t = 0; t < request->predictions.cols; t++) {
        for (size_t i = 0; i < request->x.rows; i++) {
            const kpca_prediction middle = {i, t, kpca_view_at(request->predictions, i, t),
                                            sds * kpca_view_at(missing_sd, i, t)};
            const double spread = request->spreads.data ? kpca_view_at(request->spreads, i, t) : 0;
            const kpca_interval found =
                kpca_interval_at(&model->calibration, positions, middle, request->level);
            /* On a log scale the mean is not the middle, and must still lie inside. */
            const double mean =
                kpca_decode_prediction(model->targets, middle.value, model->mean_factors.data[t]);
            kpca_column(&ends[0], t)[i] =
                fmin(mean, kpca_decode_prediction(model->targets, found.lower - spread, 1));
            kpca_column(&ends[1], t)[i] =
                fmax(mean, kpca_decode_prediction(model->targets, found.upper + spread, 1));
        }
    }
}

kpca_status kpca_model_intervals(const kpca_model *model, const kpca_interval_request *request,
                                 const kpca_runtime *runtime, kpca_matrix ends[2], kpca_error *err)
{
    const kpca_view x = request->x;
    const kpca_runtime drawing = kpca_runtime_part(runtime, 0, 0.5);
    const kpca_runtime locating = kpca_runtime_part(runtime, 0.5, 1);
    ends[0] = ends[1] = (kpca_matrix){0};
    kpca_arena arena = {0};
    kpca_positions positions;
    kpca_matrix missing_sd;
    kpca_status status = kpca_model_missing_sd(model, x, &drawing, &missing_sd, err);
    if (status == KPCA_OK) {
        status = locate(model, x, request->units, KPCA_FOR_INTERVALS, &positions, &arena, &locating,
                        err);
    }
    for (size_t side = 0; status == KPCA_OK && side < 2; side++) {
        status = kpca_matrix_new(&ends[side], x.rows, request->predictions.cols, err);
    }
    if (status == KPCA_OK) {
        write_ends(model, request, &positions, kpca_view_of(&missing_sd), ends);
    }
    kpca_matrix_free(&missing_sd);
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
