/* The fits that a study sets beside its model. */
#include "diagnose/study.h"

#include "base/statistics.h"

#include <math.h>

static kpca_status fit_ridge_at_own_width(kpca_study *study, const kpca_runtime *runtime,
                                          kpca_error *err)
{
    const kpca_candidate *candidate = &study->candidate;
    const kpca_width_scan *scan = &candidate->scan;
    kpca_rival *ridge = &study->rivals[KPCA_RIVAL_RIDGE];
    if (scan->count == 0 || scan->sigma[KPCA_ESTIMATOR_RIDGE] == candidate->kernel.sigma) {
        return KPCA_OK;
    }
    if (scan->ridge.targets) {
        ridge->fit = &scan->ridge;
        return KPCA_OK;
    }
    kpca_pipeline_request request = kpca_candidate_request(candidate, &study->problem);
    request.kernel.sigma = scan->sigma[KPCA_ESTIMATOR_RIDGE];
    request.variants[KPCA_CENTERED] = (kpca_variant_request){.wanted = true, .ridge = true};
    const kpca_runtime stage = kpca_runtime_stage(runtime, "fitting ridge");
    kpca_pipeline pipeline;
    bool too_large = false;
    kpca_status status = kpca_run_with_groups(&pipeline, request, &too_large, &stage, err);
    if (status == KPCA_OK) {
        ridge->fit = &ridge->owned_fit;
        status =
            kpca_regressor_of(&ridge->owned_fit, &candidate->map, &pipeline.variants[KPCA_CENTERED],
                              KPCA_ESTIMATOR_RIDGE, &stage, err);
    }
    kpca_pipeline_free(&pipeline);
    return status;
}

static kpca_status keep_gaussian(kpca_study *study, kpca_fitted *fitted, kpca_error *err)
{
    const kpca_variant_result *result = &fitted->pipeline.variants[KPCA_CENTERED];
    kpca_matrix *contributions = &study->gaussian_contributions;
    *contributions =
        kpca_arena_matrix(&study->arena, result->spectrum.rank, study->problem.targets.count);
    study->gaussian_noise = kpca_arena_doubles(&study->arena, study->problem.targets.count);
    for (size_t t = 0; !study->arena.failed && t < contributions->cols; t++) {
        study->gaussian_noise[t] = result->curves[t].noise.sd;
        for (size_t i = 0; i < contributions->rows; i++) {
            kpca_column(contributions, t)[i] = kpca_contribution(&result->projected, t, i);
        }
    }
    kpca_rival *gaussian = &study->rivals[KPCA_RIVAL_GAUSSIAN];
    gaussian->owned_fit = fitted->regressor;
    gaussian->fit = &gaussian->owned_fit;
    fitted->regressor = (kpca_regressor){0};
    return kpca_arena_status(&study->arena, err);
}

static kpca_status fit_gaussian(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_problem plain = study->problem;
    plain.options.best = 0;
    plain.options.estimator = KPCA_ESTIMATOR_TRUNCATE;
    const kpca_fit_extras extras = {0};
    kpca_candidate candidate;
    kpca_fitted fitted = {0};
    kpca_status status = kpca_candidate_start(&candidate, &plain, runtime, err);
    if (status == KPCA_OK) {
        status = kpca_candidate_choose(&candidate, &plain, false, runtime, err);
    }
    if (status == KPCA_OK) {
        status = kpca_fit_candidate(&fitted, &candidate, &plain, &extras, runtime, err);
    }
    if (status == KPCA_OK) {
        status = keep_gaussian(study, &fitted, err);
    }
    kpca_fitted_free(&fitted);
    kpca_candidate_free(&candidate);
    return status;
}

kpca_status kpca_fit_separate_rivals(kpca_study *study, const kpca_runtime *runtime,
                                     kpca_error *err)
{
    if (!kpca_study_is_judged(study)) {
        return KPCA_OK;
    }
    kpca_rival *linear = &study->rivals[KPCA_RIVAL_LINEAR];
    const kpca_runtime stage = kpca_runtime_stage(runtime, "fitting the baselines");
    const kpca_status status = kpca_fit_linear(&linear->owned_fit, &study->problem, &stage, err);
    linear->fit = linear->owned_fit.targets ? &linear->owned_fit : NULL;
    if (status != KPCA_OK || study->depth != KPCA_IN_FULL) {
        return status;
    }
    return study->problem.options.best ? fit_gaussian(study, runtime, err)
                                       : fit_ridge_at_own_width(study, runtime, err);
}

static kpca_status share_decomposition(kpca_study *study, kpca_rival *rival, kpca_variant variant,
                                       kpca_estimator estimator, const kpca_runtime *runtime,
                                       kpca_error *err)
{
    const kpca_model *own = kpca_study_model(study);
    const kpca_variant_result *result = &study->fitted.pipeline.variants[variant];
    if (rival->fit || !kpca_variant_ran(result)) {
        return KPCA_OK;
    }
    if (own->variant == variant && own->estimator == estimator) {
        rival->fit = &study->fitted.regressor;
        return KPCA_OK;
    }
    rival->fit = &rival->owned_fit;
    return kpca_regressor_of(&rival->owned_fit, &study->candidate.map, result, estimator, runtime,
                             err);
}

/* The model itself goes first, since one of the others is the same fit. */
static kpca_status predict_test_rows(kpca_study *study, const kpca_runtime *runtime,
                                     kpca_error *err)
{
    const kpca_rival *own = &study->rivals[KPCA_RIVAL_OWN];
    const kpca_runtime stage = kpca_runtime_stage(runtime, "predicting the test rows");
    kpca_status status = KPCA_OK;
    for (size_t r = KPCA_RIVALS; status == KPCA_OK && r-- > 0;) {
        kpca_rival *rival = &study->rivals[r];
        if (rival != own && rival->fit == own->fit) {
            rival->test = own->test;
        } else if (rival->fit) {
            status = kpca_model_predict(&rival->fit->model, study->test.x, &stage,
                                        &rival->owned_test, NULL, err);
            rival->test = kpca_view_of(&rival->owned_test);
        }
    }
    return status;
}

static kpca_errors errors_of_mean(kpca_targets targets, kpca_view coded, kpca_view means)
{
    return kpca_measure_errors(targets, coded, means, kpca_mean_factor(targets, coded, means));
}

static kpca_errors errors_on_test(const kpca_study *study, kpca_view predictions, size_t target,
                                  double mean_factor)
{
    const kpca_targets targets = study->problem.targets;
    if (predictions.rows == 0) {
        return kpca_no_errors();
    }
    const kpca_view y = kpca_columns_of_target(targets, study->test.y, target);
    const kpca_view predicted = kpca_columns_of_target(targets, predictions, target);
    return study->candidate.learned.log
               ? kpca_measure_against_raw(targets, y, predicted, mean_factor)
               : kpca_measure_errors(targets, y, predicted, mean_factor);
}

static kpca_status measure_mean(kpca_study *study, kpca_error *err)
{
    const kpca_targets targets = study->problem.targets;
    const kpca_view y = study->problem.sample.y;
    kpca_matrix left_out;
    kpca_matrix for_test = {0};
    kpca_status status = kpca_mean_left_out(&left_out, y, NULL, err);
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&for_test, study->test.x.rows, y.cols, err);
    }
    for (size_t c = 0; status == KPCA_OK && c < y.cols; c++) {
        kpca_set_constant(kpca_column(&for_test, c), for_test.rows,
                          kpca_mean(kpca_view_column(y, c), y.rows));
    }
    for (size_t t = 0; status == KPCA_OK && t < targets.count; t++) {
        const kpca_view coded = kpca_columns_of_target(targets, y, t);
        const kpca_view means = kpca_columns_of_target(targets, kpca_view_of(&left_out), t);
        study->mean[t] =
            (kpca_mean_baseline){errors_of_mean(targets, coded, means).rmse, kpca_no_errors()};
        if (for_test.rows > 0) {
            study->mean[t].test = errors_on_test(study, kpca_view_of(&for_test), t,
                                                 kpca_mean_factor(targets, coded, means));
        }
    }
    kpca_matrix_free(&left_out);
    kpca_matrix_free(&for_test);
    return status;
}

kpca_status kpca_compare_rivals(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    if (!kpca_study_is_judged(study)) {
        return KPCA_OK;
    }
    study->rivals[KPCA_RIVAL_OWN].fit = &study->fitted.regressor;
    kpca_status status =
        share_decomposition(study, &study->rivals[KPCA_RIVAL_RIDGE],
                            kpca_study_model(study)->variant, KPCA_ESTIMATOR_RIDGE, runtime, err);
    for (kpca_variant v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        status =
            share_decomposition(study, &study->rivals[v], v, KPCA_ESTIMATOR_TRUNCATE, runtime, err);
    }
    if (status == KPCA_OK && study->test.x.rows > 0) {
        status = predict_test_rows(study, runtime, err);
    }
    return status == KPCA_OK ? measure_mean(study, err) : status;
}

kpca_errors kpca_test_errors(const kpca_study *study, size_t rival, size_t target)
{
    const kpca_rival *of = &study->rivals[rival];
    return of->fit
               ? errors_on_test(study, of->test, target, of->fit->model.mean_factors.data[target])
               : kpca_no_errors();
}

double kpca_left_out_rmse(const kpca_study *study, kpca_measured who, size_t target)
{
    kpca_targets coded = study->problem.targets;
    coded.log = false;
    const kpca_view y = kpca_columns_of_target(coded, study->problem.sample.y, target);
    const kpca_view predicted =
        kpca_columns_of_target(coded, kpca_study_left_out(study, who), target);
    return kpca_measure_errors(coded, y, predicted, 1).rmse;
}

double kpca_error_of_mean(const kpca_study *study, size_t target)
{
    const kpca_targets targets = study->problem.targets;
    const kpca_view y = kpca_columns_of_target(targets, study->problem.sample.y, target);
    if (targets.classes == 0) {
        const kpca_view means = kpca_study_left_out(study, KPCA_OF_MEAN);
        return errors_of_mean(targets, y, kpca_columns_of_target(targets, means, target)).rmse;
    }
    /* A class's column has the mean 2 share - 1. One column stands for both of two classes. */
    double largest = -1;
    for (size_t c = 0; c < y.cols; c++) {
        const double mean = kpca_sum(kpca_view_column(y, c), y.rows) / (double)y.rows;
        largest = fmax(largest, y.cols == 1 ? fabs(mean) : mean);
    }
    return (1 - largest) / 2;
}
