#include "diagnose/verdicts.h"

#include "base/text.h"

#include <float.h>
#include <math.h>

void kpca_note_on_target(const kpca_judge *judge, kpca_severity severity, const char *code,
                         const char *format, ...)
{
    const kpca_problem *problem = &judge->study->problem;
    kpca_note note;
    va_list arguments;
    va_start(arguments, format);
    kpca_format_bounded(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    if (problem->targets.count < 2) {
        kpca_notes_add(judge->notes, severity, code, "%s", note.message);
        return;
    }
    const char *name = kpca_target_name(problem->columns, judge->target);
    const kpca_note *earlier = kpca_notes_find(judge->notes, code);
    if (earlier) {
        note = *earlier;
        kpca_notes_add(judge->notes, severity, code, "%s; likewise '%s'", note.message, name);
    } else {
        kpca_notes_add(judge->notes, severity, code, "for '%s', %s", name, note.message);
    }
}

void kpca_judge_solver(const kpca_spectrum *spectrum, kpca_solver_options asked, kpca_notes *notes)
{
    if (spectrum->missing_trace > KPCA_EXACT_TRACE) {
        kpca_notes_add(notes, KPCA_WARNING, "approximate",
                       "the kernel matrix was approximated at rank %zu, and %.2g of its trace is "
                       "missing; raise `rank` to get closer",
                       spectrum->count, spectrum->missing_trace);
    }
    if (spectrum->missed_rows > 0) {
        kpca_notes_add(
            notes, KPCA_WARNING, "rows_missed",
            "the low-rank approximation describes %zu of the %zu rows poorly, since they are "
            "unlike the rows that it was built on; raise `rank` or widen the kernel",
            spectrum->missed_rows, spectrum->x.rows);
    }
    if (spectrum->route == KPCA_ROUTE_SVD && asked.solver != KPCA_SOLVER_AUTO) {
        kpca_notes_add(notes, KPCA_NOTE, "solver_not_used",
                       "the linear kernel always takes the SVD of the data, so `solver=%s` was "
                       "not used",
                       kpca_solver_name(asked.solver));
    }
    if (spectrum->route != KPCA_ROUTE_LOW_RANK && asked.rank > 0) {
        kpca_notes_add(
            notes, KPCA_NOTE, "rank_not_used",
            "the %s solver is exact, so `rank` was not used; add `solver=low-rank` to approximate",
            kpca_route_name(spectrum->route));
    }
}

static const kpca_choices *truncation_of(const kpca_study *study)
{
    return &kpca_study_result(study)->choices[KPCA_ESTIMATOR_TRUNCATE];
}

static void judge_width(const kpca_study *study, kpca_notes *notes)
{
    const kpca_candidate *candidate = &study->candidate;
    const double sigma = candidate->kernel.sigma;
    const double median = candidate->median_distance;
    if (study->neighbours < KPCA_FEWEST_NEIGHBOURS) {
        kpca_notes_add(
            notes, KPCA_WARNING, "width_too_small",
            "the width %.3g is too small: the kernel finds most rows unlike all others, so they "
            "cannot inform each other; try a `sigma` nearer the median distance between rows, %.3g",
            sigma, median);
    }
    /* A very wide kernel loses components to rounding. That is harmless if the search chose the
     * width, and matters sooner if the fit uses all the components that are left. */
    const kpca_variant_result *centered = &study->fitted.pipeline.variants[KPCA_CENTERED];
    const kpca_spectrum *own = &kpca_study_result(study)->spectrum;
    const kpca_spectrum *spectrum = kpca_variant_ran(centered) ? &centered->spectrum : own;
    const bool cut_short = candidate->scan.count == 0 &&
                           spectrum->rank + 1 < candidate->repeats.distinct_inputs &&
                           spectrum->missing_trace <= KPCA_EXACT_TRACE;
    const bool wants_more = kpca_study_model(study)->components + 1 >= own->rank;
    if (cut_short && sigma > (wants_more ? 4 : 64) * median) {
        kpca_notes_add(notes, KPCA_WARNING, "width_too_large",
                       "the width %.3g is too large: past %zu centered components it leaves only "
                       "rounding error; try a `sigma` nearer the median distance, %.3g",
                       sigma, spectrum->rank, median);
    }
}

/* The RMSE of the coded target, measured as the expected error was; NaN if there is none such. */
static double honest_error(const kpca_judge *judge, kpca_measured who)
{
    const kpca_study *study = judge->study;
    const kpca_measurement *measurement = &study->assessment.measurement;
    if (measurement->source != KPCA_BY_LEAVE_ONE_OUT && measurement->predictions[who].rows > 0) {
        return kpca_left_out_rmse(study, who, judge->target);
    }
    static const size_t rivals[] = {[KPCA_OF_MODEL] = KPCA_RIVAL_OWN,
                                    [KPCA_OF_RIDGE] = KPCA_RIVAL_RIDGE,
                                    [KPCA_OF_LINEAR] = KPCA_RIVAL_LINEAR};
    const kpca_regressor *fit = study->rivals[rivals[who]].fit;
    return fit && measurement->folds == 0 ? fit->targets[judge->target].criterion : NAN;
}

/* On a linear target all wide kernels do equally well, so the widest may not win. Doing no better
 * than linear regression therefore gets the same note. */
static void judge_linearity(const kpca_judge *judge)
{
    const kpca_study *study = judge->study;
    const kpca_width_scan *scan = &study->candidate.scan;
    const kpca_regressor *linear = study->rivals[KPCA_RIVAL_LINEAR].fit;
    const kpca_curves *centered =
        &study->fitted.pipeline.variants[KPCA_CENTERED].curves[judge->target];
    if (scan->count == 0 || !study->signal[judge->target].found) {
        return;
    }
    const kpca_regressor *ridge = study->rivals[KPCA_RIVAL_RIDGE].fit;
    const bool ridge_is_far_ahead =
        linear && ridge &&
        ridge->targets[judge->target].criterion < 0.8 * linear->targets[judge->target].criterion;
    if (scan->widest[study->problem.options.estimator]) {
        kpca_note_on_target(judge, KPCA_NOTE, "widest_kernel",
                            "the widest kernel won, so the target is nearly linear, or a low "
                            "polynomial, in the inputs; try `kernel=linear`");
    } else if (linear && !study->problem.sample.groups && !ridge_is_far_ahead &&
               linear->targets[judge->target].criterion <= centered->dimension.upper_error) {
        kpca_note_on_target(
            judge, KPCA_NOTE, "widest_kernel",
            "linear regression, which is the limit of a very wide kernel, is within "
            "one standard error of the best fit, so the target is nearly linear; "
            "try `kernel=linear`");
    }
}

static bool splits_tie(const kpca_spectrum *spectrum, size_t d)
{
    if (d == 0 || d >= spectrum->rank) {
        return false;
    }
    const double *lambda = spectrum->eigenvalues;
    const double rounding = spectrum->route == KPCA_ROUTE_SVD ? 0 : 4 * DBL_EPSILON * lambda[0];
    return lambda[d - 1] - lambda[d] <= 1e-9 * lambda[d - 1] + rounding;
}

static void judge_tie(const kpca_judge *judge, size_t d)
{
    if (splits_tie(&kpca_study_result(judge->study)->spectrum, d)) {
        kpca_note_on_target(
            judge, KPCA_WARNING, "components_in_tie",
            "d = %zu splits a tie: eigenvalues %zu and %zu are equal, so which of "
            "their components is kept is arbitrary; choose `components` outside the "
            "tie%s",
            d, d, d + 1, judge->study->problem.targets.count > 0 ? ", or use ridge" : "");
    }
}

/* Whether the search stopped short matters only if more components would do clearly better. */
static void judge_cap(const kpca_judge *judge, size_t d)
{
    const kpca_variant_result *result = kpca_study_result(judge->study);
    const kpca_dimension *dimension = &result->curves[judge->target].dimension;
    const double error = truncation_of(judge->study)->criteria[judge->target];
    const size_t cap = kpca_search_cap(&result->spectrum);
    if (cap == result->spectrum.rank) {
        return;
    }
    const double clear_gain = d >= cap - cap / 10 ? dimension->upper_error - error : error / 2;
    if (dimension->error_past_cap < error - clear_gain ||
        (d == cap && isnan(dimension->error_past_cap))) {
        kpca_note_on_target(judge, KPCA_WARNING, "components_at_cap",
                            "at most %zu components, half the number of rows, are tried, and more "
                            "would fit clearly better. So the %zu chosen are too few, and the "
                            "noise is overstated; try more rows, `per_column` or `estimator=ridge`",
                            cap, d);
    } else if (d == cap) {
        kpca_note_on_target(judge, KPCA_NOTE, "cap_reached",
                            "%zu components, half the number of rows, are the most that are tried; "
                            "but more would not fit clearly better",
                            d);
    }
}

/* A d at which some row has a leverage of 1 is never chosen. That matters only if ridge, which has
 * no such limit, has under half the error. */
static bool judge_discards(const kpca_judge *judge, size_t d)
{
    const kpca_variant_result *result = kpca_study_result(judge->study);
    const size_t cap = kpca_search_cap(&result->spectrum);
    const size_t t = judge->target;
    size_t first = d;
    while (first <= cap && !isnan(result->curves[t].loo[first])) {
        first++;
    }
    const bool matters = first <= cap && result->choices[KPCA_ESTIMATOR_RIDGE].criteria[t] <
                                             truncation_of(judge->study)->criteria[t] / 2;
    if (matters) {
        kpca_note_on_target(
            judge, KPCA_WARNING, "leverage_one",
            "from %zu components on, some row is fitted by itself alone (a category or value that "
            "occurs once, or an isolated point), so leave-one-out cannot judge those fits, d = %zu "
            "is too low and the noise too high; give `components`, use ridge, or remove such rows",
            first, d);
    }
    return matters;
}

static void judge_dimension(const kpca_judge *judge)
{
    const kpca_study *study = judge->study;
    const size_t d = truncation_of(study)->settings[judge->target].components;
    judge_tie(judge, d);
    if (study->problem.options.components >= 0 || !study->signal[judge->target].found ||
        judge_discards(judge, d)) {
        return;
    }
    judge_cap(judge, d);
    const kpca_dimension *dimension = &kpca_study_result(study)->curves[judge->target].dimension;
    const size_t other = dimension->two_component;
    if (other > 0 && (2 * other < dimension->low || other > 2 * dimension->high)) {
        kpca_note_on_target(judge, KPCA_NOTE, "estimators_disagree",
                            "two estimates of how many components matter disagree (%zu by "
                            "leave-one-out, %zu by the two-component model), because the signal "
                            "fades slowly; for prediction, trust leave-one-out",
                            d, other);
    }
}

/* A rival is clearly better if its error is lower by 5%, and by a standard error. */
static void judge_rivals(const kpca_judge *judge)
{
    const kpca_study *study = judge->study;
    const size_t t = judge->target;
    if (!study->signal[t].found) {
        return;
    }
    const double standard_error = kpca_study_result(study)->curves[t].dimension.upper_error /
                                      truncation_of(study)->criteria[t] -
                                  1;
    const double error = honest_error(judge, KPCA_OF_MODEL);
    const double clearly_below = error * fmin(0.95, 1 - standard_error);
    const bool by_rows = study->assessment.measurement.source == KPCA_BY_LEAVE_ONE_OUT;
    const char *kind = by_rows ? "leave-one-out" : "cross-validated";
    const char *scale = study->problem.targets.log ? " of the logarithm" : "";
    if (honest_error(judge, KPCA_OF_RIDGE) < clearly_below) {
        kpca_note_on_target(judge, KPCA_NOTE, "ridge_better",
                            "ridge does clearly better than truncation (%s error%s %.4g against "
                            "%.4g); to predict, use fit `estimator=ridge`",
                            kind, scale, honest_error(judge, KPCA_OF_RIDGE), error);
    }
    if (honest_error(judge, KPCA_OF_LINEAR) < clearly_below) {
        kpca_note_on_target(judge, KPCA_NOTE, "linear_better",
                            "linear regression does clearly better (%s error%s %.4g against %.4g); "
                            "try `kernel=linear`",
                            kind, scale, honest_error(judge, KPCA_OF_LINEAR), error);
    }
}

static void judge_components(const kpca_study *study, kpca_notes *notes)
{
    const kpca_options *options = &study->problem.options;
    const size_t d = kpca_study_model(study)->components;
    if (options->components > (int64_t)d) {
        kpca_notes_add(notes, KPCA_NOTE, "components_above_rank",
                       "%lld components were asked for, but the numerical rank is %zu; using that",
                       (long long)options->components, d);
    }
    kpca_judge judge = {study, 0, notes};
    if (study->problem.targets.count == 0) {
        judge_tie(&judge, d);
    }
    for (; judge.target < study->problem.targets.count; judge.target++) {
        judge_linearity(&judge);
        if (options->estimator == KPCA_ESTIMATOR_TRUNCATE) {
            judge_dimension(&judge);
            judge_rivals(&judge);
        }
    }
}

kpca_status kpca_judge_study(const kpca_study *study, kpca_notes *notes, kpca_error *err)
{
    const kpca_status status = kpca_judge_data(study, notes, err);
    const kpca_spectrum *spectrum = &kpca_study_result(study)->spectrum;
    if (kpca_kernel_has_width(study->candidate.kernel.type)) {
        judge_width(study, notes);
    }
    judge_components(study, notes);
    if (!kpca_has_leaves(&study->fitted)) {
        kpca_judge_solver(spectrum, kpca_options_solver(&study->problem.options), notes);
    } else if (spectrum->missing_trace > KPCA_EXACT_TRACE && study->depth == KPCA_IN_FULL) {
        kpca_notes_add(notes, KPCA_NOTE, "approximate",
                       "the components are approximated at rank %zu, which `rank` raises; the "
                       "predictions do not depend on them",
                       spectrum->count);
    }
    return status;
}
