/* The tables with a row for each training row, in the caller's order, and the fitted curve. */
#include "diagnose/tables.h"

#include "base/statistics.h"
#include "regression/left_out.h"

#include <math.h>

enum {
    SHOWN_SCORES = 2,
    CURVE_POINTS = 400,
    INTERVAL_ROWS = 5000 /* More cannot be told apart in a figure. */
};

static const double shown_level = 0.9;

typedef struct {
    kpca_tables *tables;
    const kpca_study *study;
    const kpca_runtime *runtime;
    kpca_arena arena;
    size_t n;
    size_t *sorted_at; /* Where each of the caller's rows stands among the sorted ones. */
} row_work;

/* Row k of one target's columns: in the target's units, or a class number. */
static double decode(const kpca_model *model, kpca_view coded, size_t target, size_t k,
                     bool predicted)
{
    const kpca_view own = kpca_columns_of_target(model->targets, coded, target);
    if (model->targets.classes > 0) {
        return isnan(own.data[k]) ? NAN : (double)kpca_predicted_class(own, k);
    }
    return kpca_decode_prediction(model->targets, own.data[k],
                                  predicted ? model->mean_factors.data[target] : 1);
}

/* The same, but two classes keep their scores, which are -1 and +1 for the target itself. */
static double show(const kpca_model *model, kpca_view coded, size_t target, size_t k,
                   bool predicted)
{
    return model->targets.classes == 2 ? coded.data[k] : decode(model, coded, target, k, predicted);
}

/* fit = y - (1 - h) (y - left out); a row with a leverage of 1 is fitted exactly. */
static kpca_status fit_by_formula(row_work *work, kpca_matrix fit, kpca_matrix left_out,
                                  kpca_matrix leverages, kpca_error *err)
{
    const kpca_variant_result *result = kpca_study_result(work->study);
    const kpca_view y = result->projected.y;
    const kpca_grouping singles = kpca_group_rows(&work->arena, NULL, work->n);
    const kpca_setting *settings =
        result->choices[kpca_study_model(work->study)->estimator].settings;
    const kpca_status status = work->arena.failed
                                   ? kpca_out_of_memory(err)
                                   : kpca_predict_left_out(&result->projected, settings, &singles,
                                                           left_out, leverages, work->runtime, err);
    for (size_t c = 0; status == KPCA_OK && c < y.cols; c++) {
        const double *h = kpca_column(&leverages, c / kpca_target_width(result->projected.targets));
        for (size_t k = 0; k < y.rows; k++) {
            const double residual = kpca_view_at(y, k, c) - kpca_column(&left_out, c)[k];
            kpca_column(&fit, c)[k] =
                kpca_view_at(y, k, c) - (isnan(residual) ? 0 : (1 - h[k]) * residual);
        }
    }
    return status;
}

static kpca_status add_fitted(row_work *work, kpca_error *err)
{
    const kpca_study *study = work->study;
    const kpca_model *model = kpca_study_model(study);
    const kpca_view y = study->problem.sample.y;
    const size_t targets = model->targets.count;
    kpca_matrix fit = study->fitted.leaves.fitted;
    kpca_matrix left_out = study->fitted.leaves.left_out;
    const kpca_matrix leverages = kpca_arena_matrix(&work->arena, work->n, targets);
    kpca_set_constant(leverages.data, leverages.rows * leverages.cols, NAN);
    kpca_status status = kpca_arena_status(&work->arena, err);
    if (!kpca_has_leaves(&study->fitted)) {
        fit = kpca_arena_matrix(&work->arena, work->n, y.cols);
        left_out = kpca_arena_matrix(&work->arena, work->n, y.cols);
        status = fit_by_formula(work, fit, left_out, leverages, err);
    }
    kpca_table_writer table =
        kpca_new_table(work->tables, "fitted", "line,target,fit,loo_residual,leverage",
                       work->n * targets, targets);
    for (size_t j = 0; status == KPCA_OK && j < work->n * targets; j++) {
        const size_t t = j / work->n;
        const size_t k = work->sorted_at[j % work->n];
        const double target = show(model, y, t, k, false);
        const double residual = target - show(model, kpca_view_of(&left_out), t, k, true);
        kpca_add_row(&table, t,
                     (double[]){(double)kpca_study_line(study, k), target,
                                show(model, kpca_view_of(&fit), t, k, true),
                                model->targets.classes > 2 ? NAN : residual,
                                kpca_column(&leverages, t)[k]});
    }
    return status;
}

static bool has_intervals(const kpca_model *model)
{
    return model->targets.classes == 0 && !kpca_is_empty(&model->calibration.residuals) &&
           kpca_check_level(&model->calibration, shown_level, NULL) == KPCA_OK;
}

/* Writes the ends around the listed rows' predictions, and leaves NaN elsewhere. */
static kpca_status find_intervals(row_work *work, kpca_view x, kpca_view predictions,
                                  kpca_row_list rows, const size_t *units, kpca_matrix ends[2],
                                  kpca_error *err)
{
    const kpca_model *model = kpca_study_model(work->study);
    for (size_t side = 0; side < 2; side++) {
        ends[side] = kpca_arena_matrix(&work->arena, x.rows, model->targets.count);
        kpca_set_constant(ends[side].data, ends[side].rows * ends[side].cols, NAN);
    }
    const kpca_matrix some_x = kpca_arena_gather(&work->arena, x, rows.rows, rows.count);
    const kpca_matrix middles = kpca_arena_gather(&work->arena, predictions, rows.rows, rows.count);
    if (work->arena.failed || !has_intervals(model)) {
        return kpca_arena_status(&work->arena, err);
    }
    kpca_matrix found[2];
    const kpca_interval_request request = {.x = kpca_view_of(&some_x),
                                           .predictions = kpca_view_of(&middles),
                                           .units = units,
                                           .level = shown_level};
    const kpca_status status = kpca_model_intervals(model, &request, work->runtime, found, err);
    for (size_t side = 0; side < 2; side++) {
        for (size_t j = 0; status == KPCA_OK && j < rows.count * predictions.cols; j++) {
            kpca_column(&ends[side], j / rows.count)[rows.rows[j % rows.count]] =
                found[side].data[j];
        }
        kpca_matrix_free(&found[side]);
    }
    return status;
}

static kpca_status add_left_out(row_work *work, kpca_error *err)
{
    const kpca_study *study = work->study;
    const kpca_model *model = kpca_study_model(study);
    const kpca_sample sample = study->problem.sample;
    const kpca_view predictions = kpca_study_left_out(study, KPCA_OF_MODEL);
    const size_t targets = model->targets.count;
    const kpca_row_list drawn =
        kpca_draw_rows(&work->arena, kpca_finite_rows(&work->arena, predictions), INTERVAL_ROWS, 1);
    kpca_matrix ends[2];
    const size_t *units = kpca_units_of(&work->arena, study->assessment.measurement.units, drawn);
    const kpca_status status = find_intervals(work, sample.x, predictions, drawn, units, ends, err);
    kpca_table_writer table = kpca_new_table(
        work->tables, "left_out", "line,target,prediction,lower,upper", work->n * targets, targets);
    for (size_t j = 0; status == KPCA_OK && j < work->n * targets; j++) {
        const size_t t = j / work->n;
        const size_t k = work->sorted_at[j % work->n];
        kpca_add_row(&table, t,
                     (double[]){(double)kpca_study_line(study, k),
                                decode(model, sample.y, t, k, false),
                                decode(model, predictions, t, k, true), kpca_column(&ends[0], t)[k],
                                kpca_column(&ends[1], t)[k]});
    }
    return status;
}

typedef struct {
    const double *factors;
    double *scores; /* n x SHOWN_SCORES */
    size_t n;
} score_visit;

static void keep_scores(void *state, const kpca_block *block)
{
    const score_visit *visit = state;
    for (size_t i = 0; i < block->q.cols; i++) {
        for (size_t j = 0; j < block->q.rows; j++) {
            visit->scores[block->first + j + i * visit->n] =
                visit->factors[i] * kpca_view_at(block->q, j, i);
        }
    }
}

static kpca_status find_scores(row_work *work, kpca_variant variant, double *scores,
                               kpca_error *err)
{
    const kpca_variant_result *result = &work->study->fitted.pipeline.variants[variant];
    const size_t count = kpca_min(SHOWN_SCORES, result->signed_scores);
    score_visit visit = {result->score_factors, scores, work->n};
    kpca_set_constant(scores, work->n * SHOWN_SCORES, NAN);
    return count > 0 ? kpca_spectrum_visit(&result->spectrum, count, keep_scores, &visit,
                                           work->runtime, err)
                     : KPCA_OK;
}

static kpca_status add_scores(row_work *work, kpca_error *err)
{
    const kpca_study *study = work->study;
    const kpca_model *model = kpca_study_model(study);
    const size_t n = work->n;
    const size_t targets = model->targets.count;
    double *centered = kpca_arena_doubles(&work->arena, n * SHOWN_SCORES);
    double *uncentered = kpca_arena_doubles(&work->arena, targets > 0 ? 0 : n * SHOWN_SCORES);
    kpca_status status = work->arena.failed ? kpca_out_of_memory(err)
                                            : find_scores(work, KPCA_CENTERED, centered, err);
    if (status == KPCA_OK && targets == 0) {
        status = find_scores(work, KPCA_UNCENTERED, uncentered, err);
    }
    const size_t rows = n * kpca_max(targets, 1);
    kpca_table_writer table = kpca_new_table(
        work->tables, "component_scores",
        targets > 0 ? "line,target,pc1,pc2" : "line,pc1,pc2,uncentered_pc1,uncentered_pc2", rows,
        targets);
    for (size_t j = 0; status == KPCA_OK && j < rows; j++) {
        const size_t k = work->sorted_at[j % n];
        const double line = (double)kpca_study_line(study, k);
        if (targets > 0) {
            const double target = show(model, study->problem.sample.y, j / n, k, false);
            kpca_add_row(&table, j / n, (double[]){line, target, centered[k], centered[n + k]});
        } else {
            kpca_add_row(
                &table, 0,
                (double[]){line, centered[k], centered[n + k], uncentered[k], uncentered[n + k]});
        }
    }
    return status;
}

static void write_curve(row_work *work, const double *grid, kpca_view fit,
                        const kpca_matrix ends[2])
{
    const kpca_model *model = kpca_study_model(work->study);
    const kpca_sample sample = work->study->problem.sample;
    const size_t targets = model->targets.count;
    kpca_table_writer curve = kpca_new_table(work->tables, "fitted_curve", "x,fit,lower,upper",
                                             CURVE_POINTS * targets, targets);
    kpca_table_writer points =
        kpca_new_table(work->tables, "curve_rows", "x,target", work->n * targets, targets);
    for (size_t t = 0; t < targets; t++) {
        for (size_t k = 0; k < CURVE_POINTS; k++) {
            kpca_add_row(&curve, t,
                         (double[]){grid[k], show(model, fit, t, k, true),
                                    kpca_column(&ends[0], t)[k], kpca_column(&ends[1], t)[k]});
        }
        for (size_t i = 0; i < work->n; i++) {
            const size_t k = work->sorted_at[i];
            kpca_add_row(&points, t,
                         (double[]){sample.x.data[k], show(model, sample.y, t, k, false)});
        }
    }
}

/* For a single input: the fit on an even grid, and the rows. */
static kpca_status add_curve(row_work *work, kpca_error *err)
{
    double low = 0;
    double high = 0;
    kpca_extremes(work->study->problem.sample.x.data, work->n, &low, &high);
    double grid[CURVE_POINTS];
    for (size_t k = 0; k < CURVE_POINTS; k++) {
        grid[k] = low + (high - low) * ((double)k / (CURVE_POINTS - 1));
    }
    const kpca_view x = kpca_view_of_vector(grid, CURVE_POINTS);
    const kpca_row_list all = {kpca_arena_range(&work->arena, CURVE_POINTS), CURVE_POINTS};
    kpca_matrix fit = {0};
    kpca_matrix ends[2];
    kpca_status status = work->arena.failed ? kpca_out_of_memory(err)
                                            : kpca_model_predict(kpca_study_model(work->study), x,
                                                                 work->runtime, &fit, NULL, err);
    if (status == KPCA_OK) {
        status = find_intervals(work, x, kpca_view_of(&fit), all, NULL, ends, err);
    }
    if (status == KPCA_OK) {
        write_curve(work, grid, kpca_view_of(&fit), ends);
    }
    kpca_matrix_free(&fit);
    return status;
}

kpca_status kpca_tabulate_rows(kpca_tables *tables, const kpca_study *study,
                               const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_view x = study->problem.sample.x;
    const bool has_targets = study->problem.targets.count > 0;
    row_work work = {.tables = tables, .study = study, .runtime = runtime, .n = x.rows};
    work.sorted_at = kpca_arena_indices(&work.arena, x.rows);
    for (size_t k = 0; work.sorted_at && k < x.rows; k++) {
        work.sorted_at[study->order[k]] = k;
    }
    kpca_status status = work.arena.failed ? kpca_out_of_memory(err) : add_scores(&work, err);
    if (status == KPCA_OK && has_targets) {
        status = add_fitted(&work, err);
    }
    if (status == KPCA_OK && has_targets) {
        status = add_left_out(&work, err);
    }
    if (status == KPCA_OK && has_targets && x.cols == 1) {
        status = add_curve(&work, err);
    }
    kpca_arena_free(&work.arena);
    return status;
}
