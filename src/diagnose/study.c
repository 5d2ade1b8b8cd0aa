#include "diagnose/study.h"

#include "select/log_target.h"

#include <math.h>

enum {
    COMPARED_ROWS = 10000 /* Past this, a fit spares the variant that it does not use. */
};

static bool has_targets(const kpca_study *study)
{
    return study->problem.targets.count > 0;
}

static kpca_status start(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_problem *problem = &study->problem;
    const size_t targets = problem->targets.count;
    study->neighbours = NAN;
    study->signal = kpca_arena_alloc(&study->arena, targets, sizeof *study->signal);
    study->mean = kpca_arena_alloc(&study->arena, targets, sizeof *study->mean);
    if (targets > 0) {
        study->time = kpca_find_time_order(&study->arena, problem, study->order);
    }
    return study->arena.failed ? kpca_out_of_memory(err)
                               : kpca_candidate_start(&study->candidate, problem, runtime, err);
}

/* Twins only change how a plain fit is judged. `best` also treats them as groups in its choices, if
 * over half of the rows have one. */
static kpca_status find_twins(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_problem *problem = &study->problem;
    if (!has_targets(study) || problem->sample.groups || problem->sample.square) {
        return KPCA_OK;
    }
    const kpca_geometry *geometry = &study->candidate.geometry;
    const kpca_view squares = geometry->kernel.from_distances ? geometry->sample.x : (kpca_view){0};
    const kpca_runtime stage = kpca_runtime_stage(runtime, "looking for repeated rows");
    const kpca_status status =
        kpca_find_twins(&study->twins, &study->arena,
                        kpca_candidate_sample(&study->candidate, problem), squares, &stage, err);
    if (problem->options.best && 2 * study->twins.rows > problem->sample.x.rows) {
        problem->sample.groups = study->twins.groups;
    }
    return status;
}

static kpca_status choose(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_problem *problem = &study->problem;
    const kpca_learned_kernel *learned = &study->candidate.learned;
    problem->scope.try_log =
        problem->targets.classes == 0 && !problem->targets.log && !problem->sample.signal;
    const kpca_status status = kpca_candidate_choose(&study->candidate, problem,
                                                     study->depth == KPCA_IN_FULL, runtime, err);
    /* Folds that nobody asked for learn the widths again, but keep the view. */
    problem->scope =
        (kpca_kernel_scope){.one_view = problem->options.folds == 0, .view = learned->view};
    if (status == KPCA_OK && learned->log) {
        problem->targets.log = true;
        problem->sample.y = kpca_logarithms(&study->arena, problem->sample.y);
        return kpca_arena_status(&study->arena, err);
    }
    return status;
}

static kpca_status fit(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_problem *problem = &study->problem;
    const bool in_full = study->depth == KPCA_IN_FULL;
    const bool judged = kpca_study_is_judged(study);
    const bool compared =
        judged && !problem->options.best && problem->sample.x.rows <= COMPARED_ROWS;
    kpca_fit_extras extras = {
        .embedding = true,
        .in_full = in_full,
        .variants = {[KPCA_CENTERED] = judged || in_full,
                     [KPCA_UNCENTERED] = compared || in_full || !problem->options.centered},
        .ridge = judged,
        .twins = study->twins.groups};
    if (in_full) {
        extras.test_x = study->test.x;
        extras.test_y = study->test.y;
    }
    if (in_full && study->candidate.learned.log) { /* The curve is on the fitted scale. */
        extras.test_y = kpca_logarithms(&study->arena, study->test.y);
        if (study->arena.failed) {
            return kpca_out_of_memory(err);
        }
        extras.test_x.rows = kpca_view_is_finite(extras.test_y) ? extras.test_x.rows : 0;
    }
    return kpca_fit_candidate(&study->fitted, &study->candidate, problem, &extras, runtime, err);
}

static kpca_status assess(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_assessment_request request = {.problem = &study->problem,
                                             .candidate = &study->candidate,
                                             .fitted = &study->fitted,
                                             .twins = study->twins,
                                             .time = study->time,
                                             .with_rivals = kpca_study_is_judged(study),
                                             .every_row = study->depth == KPCA_IN_FULL};
    const kpca_status status =
        has_targets(study) ? kpca_assess(&study->assessment, &request, runtime, err) : KPCA_OK;
    const kpca_measurement *measurement = &study->assessment.measurement;
    const kpca_left_out_rows left_out = {kpca_study_left_out(study, KPCA_OF_MODEL),
                                         measurement->units, !measurement->chose_again};
    return status == KPCA_OK ? kpca_complete_model(&study->fitted, &study->candidate,
                                                   &study->problem, left_out, runtime, err)
                             : status;
}

static kpca_status count_neighbours(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    (void)runtime;
    const kpca_candidate *candidate = &study->candidate;
    return study->depth != KPCA_MODEL_ONLY && kpca_kernel_has_width(candidate->kernel.type)
               ? kpca_median_neighbours(&candidate->kernel, kpca_view_of(&candidate->x),
                                        &study->neighbours, err)
               : KPCA_OK;
}

static kpca_status explain(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    if (study->depth != KPCA_IN_FULL || !has_targets(study) || study->problem.sample.square) {
        return KPCA_OK;
    }
    const kpca_measurement *measurement = &study->assessment.measurement;
    const kpca_importance_request request = {
        .problem = &study->problem,
        .chosen =
            measurement->chose_again && study->candidate.parameters > 1 ? NULL : &study->candidate,
        .map = &study->candidate.map,
        .units = measurement->units};
    const kpca_runtime stage = kpca_runtime_stage(runtime, "shuffling each input");
    return kpca_measure_importance(&study->importance, &request, &stage, err);
}

/* The identities need every component, which the study's own decomposition may have dropped. */
static kpca_status check_identities(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    const double *signal = study->problem.sample.signal;
    if (study->depth != KPCA_IN_FULL || !signal) {
        return KPCA_OK;
    }
    kpca_pipeline_request request = kpca_candidate_request(&study->candidate, &study->problem);
    request.train.groups = NULL;
    request.variants[KPCA_CENTERED].wanted = request.variants[KPCA_UNCENTERED].wanted = true;
    request.to_rank = true;
    const kpca_runtime stage = kpca_runtime_stage(runtime, "checking the identities");
    kpca_pipeline pipeline;
    const kpca_variant_result *uncentered = &pipeline.variants[KPCA_UNCENTERED];
    kpca_status status = kpca_pipeline_run(&pipeline, &request, &stage, err);
    double *weights = kpca_arena_doubles(&study->arena, uncentered->spectrum.basis.count);
    status = status == KPCA_OK ? kpca_arena_status(&study->arena, err) : status;
    if (status == KPCA_OK) {
        kpca_spectrum_expand_sum(&uncentered->spectrum, uncentered->signal,
                                 uncentered->spectrum.rank, weights);
        status = kpca_check_identities(&study->identities, &pipeline, signal, weights, &stage, err);
    }
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        study->identity_counts[v] = pipeline.variants[v].spectrum.count;
    }
    kpca_pipeline_free(&pipeline);
    return status;
}

static kpca_status (*const steps[])(kpca_study *, const kpca_runtime *, kpca_error *) = {
    start,
    find_twins,
    kpca_test_study_signal,
    choose,
    kpca_fit_separate_rivals,
    check_identities,
    fit,
    assess,
    kpca_credit_learned_widths,
    kpca_compare_rivals,
    count_neighbours,
    explain,
};

kpca_status kpca_study_run(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t i = 0; status == KPCA_OK && i < sizeof steps / sizeof *steps; i++) {
        status = steps[i](study, runtime, err);
        if (status == KPCA_OK && kpca_is_cancelled(runtime)) {
            status = kpca_cancelled(err);
        }
    }
    return status;
}

void kpca_study_free(kpca_study *study)
{
    for (size_t r = 0; r < KPCA_RIVALS; r++) {
        kpca_regressor_free(&study->rivals[r].owned_fit);
        kpca_matrix_free(&study->rivals[r].owned_test);
    }
    kpca_identities_free(&study->identities);
    kpca_arena_free(&study->importance.arena);
    kpca_assessment_free(&study->assessment);
    kpca_fitted_free(&study->fitted);
    kpca_candidate_free(&study->candidate);
    kpca_arena_free(&study->arena);
}
