#include "diagnose/explanation.h"

#include "base/statistics.h"

#include <math.h>

enum {
    BACKGROUND_ROWS = 40,
    QUANTILE_ROWS = 2000,
    LONGEST_BAND = 3
};

static bool is_long(const kpca_importance *importance, size_t band)
{
    return importance->starts[band + 1] - importance->starts[band] > LONGEST_BAND;
}

/* An input leads only if its rise is over a quarter of every long band's. */
static double least_leading_rise(const kpca_importance *importance, size_t target)
{
    double least = 0;
    for (size_t b = 0; b < importance->rise.rows; b++) {
        if (is_long(importance, b)) {
            least = fmax(least, kpca_column(&importance->rise, target)[b] / 4);
        }
    }
    return least;
}

size_t kpca_leading_inputs(const kpca_importance *importance, size_t target,
                           size_t inputs[KPCA_EFFECT_INPUTS])
{
    const double least = least_leading_rise(importance, target);
    kpca_ranked leading[KPCA_EFFECT_INPUTS];
    size_t count = 0;
    for (size_t b = 0; b < importance->rise.rows; b++) {
        const double rise = kpca_column(&importance->rise, target)[b];
        const size_t end = importance->starts[b + 1];
        if (!(rise > least) || is_long(importance, b)) {
            continue;
        }
        for (size_t input = importance->starts[b]; input < end; input++) {
            count =
                kpca_keep_largest(leading, count, KPCA_EFFECT_INPUTS, (kpca_ranked){input, rise});
        }
    }
    for (size_t k = 0; k < count; k++) {
        inputs[k] = leading[k].index;
    }
    return count;
}

/* An input's own values if they are few, or else even steps over all but its extremes. */
static void choose_points(kpca_effect *effect, double *values, size_t n)
{
    const size_t present = kpca_sort(values, n);
    if (kpca_count_values(values, present, KPCA_EFFECT_POINTS + 1) <= KPCA_EFFECT_POINTS) {
        for (size_t i = 0; i < present; i++) {
            if (i == 0 || values[i] > values[i - 1]) {
                effect->x[effect->points++] = values[i];
            }
        }
        return;
    }
    const double low = kpca_quantile(values, present, 0.02);
    const double high = kpca_quantile(values, present, 0.98);
    for (; effect->points < KPCA_EFFECT_POINTS; effect->points++) {
        effect->x[effect->points] =
            low + (high - low) * (double)effect->points / (KPCA_EFFECT_POINTS - 1);
    }
}

static void set_input(kpca_matrix *x, const kpca_input_span *input, double value)
{
    for (size_t c = 0; c < input->width; c++) {
        kpca_set_constant(kpca_column(x, input->first + c), x->rows,
                          input->kind == KPCA_INPUT_CATEGORY ? (double)((double)c == value)
                                                             : value);
    }
}

static void average_predictions(const kpca_effect *effect, size_t point, const kpca_model *model,
                                kpca_view predictions, size_t target, double *values)
{
    for (size_t i = 0; i < predictions.rows; i++) {
        if (model->targets.classes > 0) {
            kpca_class_probabilities(model->targets, model->sharpness, predictions, i, values, 1);
        } else {
            values[0] = kpca_decode_prediction(model->targets, kpca_view_at(predictions, i, target),
                                               model->mean_factors.data[target]);
        }
        for (size_t c = 0; c < effect->means.cols; c++) {
            kpca_column(&effect->means, c)[point] += values[c] / (double)predictions.rows;
        }
    }
}

kpca_status kpca_find_effect(kpca_effect *effect, kpca_arena *arena, const kpca_model *model,
                             const kpca_problem *problem, size_t target,
                             const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_input_span *input = &problem->columns->inputs[effect->input];
    const kpca_view all = problem->sample.x;
    const size_t outputs = kpca_max(model->targets.classes, 1);
    kpca_arena scratch = {0};
    const kpca_row_list listed = {kpca_arena_range(&scratch, all.rows), all.rows};
    const kpca_row_list many =
        kpca_draw_rows(&scratch, listed, QUANTILE_ROWS, problem->options.seed);
    const kpca_row_list few =
        kpca_draw_rows(&scratch, listed, BACKGROUND_ROWS, problem->options.seed);
    const kpca_matrix values =
        kpca_arena_gather(&scratch, kpca_view_cols(all, input->first, 1), many.rows, many.count);
    kpca_matrix x = kpca_arena_gather(&scratch, all, few.rows, few.count);
    double *outcome = kpca_arena_doubles(&scratch, outputs);
    kpca_status status = kpca_arena_status(&scratch, err);
    if (input->kind == KPCA_INPUT_CATEGORY) {
        for (; effect->points < kpca_min(input->width, KPCA_EFFECT_POINTS); effect->points++) {
            effect->x[effect->points] = (double)effect->points;
        }
    } else if (status == KPCA_OK) {
        choose_points(effect, values.data, values.rows);
    }
    effect->means = kpca_arena_matrix(arena, effect->points, outputs);
    status = status == KPCA_OK ? kpca_arena_status(arena, err) : status;
    for (size_t k = 0; status == KPCA_OK && k < effect->points; k++) {
        kpca_matrix predictions;
        set_input(&x, input, effect->x[k]);
        status = kpca_model_predict(model, kpca_view_of(&x), runtime, &predictions, NULL, err);
        if (status == KPCA_OK) {
            average_predictions(effect, k, model, kpca_view_of(&predictions), target, outcome);
        }
        kpca_matrix_free(&predictions);
    }
    kpca_arena_free(&scratch);
    return status;
}
