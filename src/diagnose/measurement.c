/* Predictions of the training rows while they are left out, by formula or by refits. */
#include "diagnose/assessment.h"

#include "base/statistics.h"
#include "regression/left_out.h"

#include <math.h>
#include <string.h>

enum {
    FORMULA_ROWS = 8192, /* Enough for the intervals; the sweep has the error over all rows. */
    COSTLY_RANK = 500,
    SCREENED_TWINS = 1024
};

void kpca_measurement_free(kpca_measurement *measurement)
{
    for (size_t m = 0; m < KPCA_MEASURED; m++) {
        kpca_matrix_free(&measurement->predictions[m]);
    }
}

kpca_status kpca_mean_left_out(kpca_matrix *predictions, kpca_view y, const size_t *units,
                               kpca_error *err)
{
    *predictions = (kpca_matrix){0};
    kpca_arena arena = {0};
    const kpca_grouping grouping = kpca_group_rows(&arena, units, y.rows);
    const kpca_status status =
        arena.failed ? kpca_out_of_memory(err) : kpca_matrix_new(predictions, y.rows, y.cols, err);
    for (size_t c = 0; c < predictions->cols; c++) {
        const double *column = kpca_view_column(y, c);
        const double mean = kpca_mean(column, y.rows);
        for (size_t g = 0; g < grouping.count; g++) {
            const size_t *rows = grouping.rows + grouping.starts[g];
            const size_t size = kpca_group_size(&grouping, g);
            double excess = 0;
            for (size_t k = 0; k < size; k++) {
                excess += column[rows[k]] - mean;
            }
            for (size_t k = 0; k < size; k++) {
                kpca_column(predictions, c)[rows[k]] = mean - excess / (double)(y.rows - size);
            }
        }
    }
    kpca_arena_free(&arena);
    return status;
}

static bool measures_rivals(const kpca_assessment_request *request)
{
    return request->with_rivals && request->problem->options.estimator == KPCA_ESTIMATOR_TRUNCATE;
}

/* The low-rank solver must compute each row's components again, in O(rank^2). */
static size_t affordable_rows(const kpca_spectrum *spectrum)
{
    const bool costly = spectrum->route == KPCA_ROUTE_LOW_RANK && spectrum->count > COSTLY_RANK &&
                        spectrum->x.rows > FORMULA_ROWS;
    return costly ? FORMULA_ROWS / 2 : FORMULA_ROWS;
}

kpca_status kpca_measure_by_formula(kpca_measurement *measurement,
                                    const kpca_assessment_request *request,
                                    const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_fitted *fitted = request->fitted;
    const kpca_problem *problem = request->problem;
    kpca_matrix *predictions = &measurement->predictions[KPCA_OF_MODEL];
    kpca_status status = KPCA_OK;
    if (kpca_has_leaves(fitted)) {
        const kpca_leaf_fit *leaves = &fitted->leaves;
        status = kpca_matrix_copy(
            predictions,
            kpca_view_of(measurement->units ? &leaves->group_left_out : &leaves->left_out), err);
    } else {
        const kpca_model *model = &fitted->regressor.model;
        const kpca_variant_result *result = &fitted->pipeline.variants[model->variant];
        const bool sample_will_do =
            !request->every_row && kpca_criterion_is_error(problem, measurement->units);
        status = kpca_left_out_predictions(
            &result->projected, result->choices[model->estimator].settings, measurement->units,
            sample_will_do ? affordable_rows(&result->spectrum) : SIZE_MAX, runtime, predictions,
            err);
        if (status == KPCA_OK && measurement->units && measures_rivals(request)) {
            status = kpca_left_out_predictions(&result->projected,
                                               result->choices[KPCA_ESTIMATOR_RIDGE].settings,
                                               measurement->units, SIZE_MAX, runtime,
                                               &measurement->predictions[KPCA_OF_RIDGE], err);
        }
    }
    return status == KPCA_OK ? kpca_mean_left_out(&measurement->predictions[KPCA_OF_MEAN],
                                                  problem->sample.y, measurement->units, err)
                             : status;
}

/* Some of the sets of twins, without the rows that stand alone. */
static kpca_grouping draw_twin_sets(kpca_arena *arena, const kpca_assessment_request *request)
{
    kpca_grouping sets =
        kpca_group_rows(arena, request->twins.groups, request->problem->sample.x.rows);
    const size_t groups = sets.count;
    sets.count = 0;
    size_t kept_rows = 0;
    for (size_t g = 0; !arena->failed && g < groups; g++) {
        const size_t first = sets.starts[g];
        const size_t size = kpca_group_size(&sets, g);
        if (size > 1) {
            memmove(sets.rows + kept_rows, sets.rows + first, size * sizeof *sets.rows);
            sets.starts[sets.count++] = kept_rows;
            kept_rows += size;
        }
    }
    if (arena->failed) {
        return (kpca_grouping){0};
    }
    sets.starts[sets.count] = kept_rows;
    return kpca_draw_groups(arena, &sets, SCREENED_TWINS, request->problem->options.seed);
}

/* Of one target, over some rows. */
static double mean_squared_error(const kpca_problem *problem, const kpca_matrix *predictions,
                                 const kpca_grouping *rows, size_t target)
{
    const kpca_view y = kpca_columns_of_target(problem->targets, problem->sample.y, target);
    const kpca_view predicted =
        kpca_columns_of_target(problem->targets, kpca_view_of(predictions), target);
    double sum = 0;
    for (size_t c = 0; c < y.cols; c++) {
        for (size_t k = 0; k < rows->count; k++) {
            const size_t i = rows->rows[k];
            sum += pow(kpca_view_at(y, i, c) - kpca_view_at(predicted, i, c), 2);
        }
    }
    return sum / (double)(rows->count * y.cols);
}

kpca_status kpca_screen_twins(bool *may_matter, const kpca_assessment_request *request,
                              const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_problem *problem = request->problem;
    const kpca_view y = problem->sample.y;
    *may_matter = true;
    if (y.rows <= FORMULA_ROWS || kpca_has_leaves(request->fitted)) {
        return KPCA_OK;
    }
    kpca_arena arena = {0};
    const kpca_grouping sets = draw_twin_sets(&arena, request);
    const size_t rows = arena.failed ? 0 : sets.starts[sets.count];
    const kpca_grouping singles = {rows, 1, sets.rows, kpca_arena_range(&arena, rows + 1)};
    const kpca_grouping *ways[] = {&singles, &sets};
    const kpca_matrix predictions[] = {kpca_arena_matrix(&arena, y.rows, y.cols),
                                       kpca_arena_matrix(&arena, y.rows, y.cols)};
    const kpca_regressor *regressor = &request->fitted->regressor;
    const kpca_variant_result *result =
        &request->fitted->pipeline.variants[regressor->model.variant];
    kpca_status status = kpca_arena_status(&arena, err);
    for (size_t w = 0; status == KPCA_OK && w < 2; w++) {
        status = kpca_predict_left_out(&result->projected,
                                       result->choices[regressor->model.estimator].settings,
                                       ways[w], predictions[w], (kpca_matrix){0}, runtime, err);
    }
    const double share = (double)request->twins.rows / (double)y.rows;
    *may_matter = false;
    for (size_t t = 0; status == KPCA_OK && t < problem->targets.count; t++) {
        const double rise = mean_squared_error(problem, &predictions[1], &singles, t) -
                            mean_squared_error(problem, &predictions[0], &singles, t);
        const double negligible = 0.1 * pow(regressor->targets[t].criterion, 2);
        *may_matter = *may_matter || !(share * rise < negligible);
    }
    kpca_arena_free(&arena);
    return status;
}

static kpca_status predict_held(const kpca_model *model, const kpca_refit *refit, kpca_matrix *all,
                                const kpca_task *task)
{
    kpca_matrix held;
    const kpca_status status =
        kpca_model_predict(model, refit->held_sample.x, task->runtime, &held, NULL, task->err);
    for (size_t c = 0; status == KPCA_OK && c < held.cols; c++) {
        for (size_t k = 0; k < held.rows; k++) {
            kpca_column(all, c)[refit->held.rows[k]] = kpca_column(&held, c)[k];
        }
    }
    kpca_matrix_free(&held);
    return status;
}

static kpca_status predict_by_rivals(kpca_matrix *predictions, const kpca_refit *refit,
                                     const kpca_task *task)
{
    const kpca_variant variant = refit->fitted.regressor.model.variant;
    kpca_regressor ridge;
    kpca_regressor linear = {0};
    kpca_status status =
        kpca_regressor_of(&ridge, &refit->candidate.map, &refit->fitted.pipeline.variants[variant],
                          KPCA_ESTIMATOR_RIDGE, task->runtime, task->err);
    if (status == KPCA_OK) {
        status = predict_held(&ridge.model, refit, &predictions[KPCA_OF_RIDGE], task);
    }
    if (status == KPCA_OK) {
        status = kpca_fit_linear(&linear, &refit->problem, task->runtime, task->err);
    }
    if (status == KPCA_OK && linear.targets) {
        status = predict_held(&linear.model, refit, &predictions[KPCA_OF_LINEAR], task);
    }
    kpca_regressor_free(&ridge);
    kpca_regressor_free(&linear);
    return status == KPCA_ERR_INPUT ? KPCA_OK : status; /* The fold's inputs may all be equal. */
}

/* Does nothing if `all` is empty. */
static void predict_mean(const kpca_refit *refit, kpca_matrix *all)
{
    const kpca_view y = refit->problem.sample.y;
    for (size_t c = 0; y.rows > 0 && c < all->cols; c++) {
        const double mean = kpca_mean(kpca_view_column(y, c), y.rows);
        for (size_t k = 0; k < refit->held.count; k++) {
            kpca_column(all, c)[refit->held.rows[k]] = mean;
        }
    }
}

static kpca_status predict_fold(void *state, const kpca_refit *refit, const kpca_task *task)
{
    kpca_matrix *predictions = state;
    predict_mean(refit, &predictions[KPCA_OF_MEAN]);
    if (!refit->usable) { /* Rows that allow no other fit predict their mean. */
        predict_mean(refit, &predictions[KPCA_OF_MODEL]);
        predict_mean(refit, &predictions[KPCA_OF_RIDGE]);
        return KPCA_OK;
    }
    const kpca_status status =
        predict_held(&refit->fitted.regressor.model, refit, &predictions[KPCA_OF_MODEL], task);
    return status == KPCA_OK && predictions[KPCA_OF_RIDGE].data
               ? predict_by_rivals(predictions, refit, task)
               : status;
}

kpca_status kpca_measure_by_folds(kpca_measurement *measurement, kpca_folds folds,
                                  const kpca_assessment_request *request,
                                  const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_problem *problem = request->problem;
    const kpca_view y = problem->sample.y;
    const bool rivals = measures_rivals(request);
    kpca_status status = KPCA_OK;
    for (size_t m = 0; status == KPCA_OK && m < (rivals ? KPCA_MEASURED : KPCA_OF_RIDGE); m++) {
        kpca_matrix *predictions = &measurement->predictions[m];
        status = kpca_matrix_new(predictions, y.rows, y.cols, err);
        kpca_set_constant(predictions->data, predictions->rows * predictions->cols, NAN);
    }
    measurement->folds = folds.count;
    const kpca_fold_plan plan = {.problem = problem,
                                 .chosen = measurement->chose_again ? NULL : request->candidate,
                                 .folds = folds,
                                 .with_ridge = rivals,
                                 .visit = predict_fold,
                                 .state = measurement->predictions};
    const kpca_runtime stage = kpca_runtime_stage(runtime, "refitting on folds");
    return status == KPCA_OK ? kpca_visit_folds(plan, &stage, err) : status;
}
