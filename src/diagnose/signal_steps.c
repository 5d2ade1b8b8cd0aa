/* The steps of a study that decide whether its targets have any signal. */
#include "diagnose/study.h"

#include "base/statistics.h"

#include <math.h>

enum {
    FEWEST_UNITS = 10 /* For the normal approximation to the mean gain. */
};

static const double least_gain = 0.1; /* Of the mean's squared error. */

/* On a candidate that is not yet tuned to the target, which would make noise look like signal. */
static kpca_status shuffle_targets(const kpca_study *study, const kpca_candidate *untuned,
                                   kpca_signal_verdict *verdicts, const kpca_runtime *runtime,
                                   kpca_error *err)
{
    const kpca_problem *problem = &study->problem;
    kpca_signal_request request = {.geometry = untuned->geometry,
                                   .observations = untuned->repeats.observations,
                                   .targets = problem->targets,
                                   .within_groups = !study->twins.groups,
                                   .scan = kpca_width_is_open(&problem->options),
                                   .memory = (double)problem->options.memory,
                                   .seed = problem->options.seed};
    /* Exact copies are already out of the observations. */
    const size_t extra_twins = study->twins.rows - study->twins.sets;
    if (study->twins.groups) {
        const bool beyond_copies =
            extra_twins > problem->sample.x.rows - request.observations.count;
        request.geometry.sample.groups = beyond_copies ? study->twins.groups : NULL;
    }
    const kpca_runtime stage = kpca_runtime_stage(runtime, "testing for signal");
    return kpca_test_signal(verdicts, &request, &stage, err);
}

kpca_status kpca_test_study_signal(kpca_study *study, const kpca_runtime *runtime, kpca_error *err)
{
    return kpca_study_is_judged(study) && !study->problem.options.best
               ? shuffle_targets(study, &study->candidate, study->signal, runtime, err)
               : KPCA_OK;
}

/* The one-sided p-value of "the model beats the mean on rows left out", from the gain of each unit.
 * Only the gain beyond `least_gain` counts. */
static double p_value_against_mean(const kpca_study *study, const kpca_grouping *units,
                                   size_t target, double *gains)
{
    const kpca_targets targets = study->problem.targets;
    const kpca_view y = kpca_columns_of_target(targets, study->problem.sample.y, target);
    const kpca_view model =
        kpca_columns_of_target(targets, kpca_study_left_out(study, KPCA_OF_MODEL), target);
    const kpca_view mean =
        kpca_columns_of_target(targets, kpca_study_left_out(study, KPCA_OF_MEAN), target);
    size_t count = 0;
    for (size_t g = 0; g < units->count; g++) {
        gains[count] = 0;
        for (size_t k = units->starts[g]; k < units->starts[g + 1]; k++) {
            for (size_t c = 0, i = units->rows[k]; c < y.cols; c++) {
                gains[count] +=
                    (1 - least_gain) * pow(kpca_view_at(y, i, c) - kpca_view_at(mean, i, c), 2) -
                    pow(kpca_view_at(y, i, c) - kpca_view_at(model, i, c), 2);
            }
        }
        count += isnan(gains[count]) ? 0 : 1;
    }
    if (count < FEWEST_UNITS) {
        return 1;
    }
    const double z = kpca_mean(gains, count) / kpca_sd(gains, count) * sqrt((double)count - 1);
    return z > 0 ? 0.5 * erfc(z / sqrt(2)) : 1;
}

/* The shuffling test uses one width for all inputs, so it can miss what learned widths find. Under
 * `best` it runs only if it is still needed. */
kpca_status kpca_credit_learned_widths(kpca_study *study, const kpca_runtime *runtime,
                                       kpca_error *err)
{
    const double level = 0.005; /* Also the least p-value that the shuffling test can give. */
    const kpca_problem *problem = &study->problem;
    const size_t n = problem->sample.x.rows;
    if (!kpca_study_is_judged(study) || !(problem->options.best || problem->options.per_column)) {
        return KPCA_OK;
    }
    kpca_arena arena = {0};
    const kpca_grouping units = kpca_group_rows(&arena, study->assessment.measurement.units, n);
    double *gains = kpca_arena_doubles(&arena, n);
    bool *beats_mean = kpca_arena_alloc(&arena, problem->targets.count, sizeof *beats_mean);
    kpca_status status = kpca_arena_status(&arena, err);
    bool all_do = true;
    for (size_t t = 0; status == KPCA_OK && t < problem->targets.count; t++) {
        beats_mean[t] = p_value_against_mean(study, &units, t, gains) <= level;
        all_do = all_do && beats_mean[t];
    }
    kpca_candidate untuned = {0};
    if (status == KPCA_OK && problem->options.best && !all_do) {
        status = kpca_candidate_start(&untuned, problem, runtime, err);
        status = status == KPCA_OK ? shuffle_targets(study, &untuned, study->signal, runtime, err)
                                   : status;
    }
    for (size_t t = 0; status == KPCA_OK && t < problem->targets.count; t++) {
        if (beats_mean[t]) {
            study->signal[t] = (kpca_signal_verdict){true, level};
        }
    }
    kpca_candidate_free(&untuned);
    kpca_arena_free(&arena);
    return status;
}
