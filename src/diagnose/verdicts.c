#include "analysis/verdicts.h"

#include <float.h>
#include <math.h>

void kpca_judge_solver(const kpca_spectrum *spectrum, kpca_solver_options asked, kpca_notes *notes)
{
    if (spectrum->missing_trace > KPCA_EXACT_TRACE) {
        kpca_notes_add(notes, KPCA_WARNING, "approximate",
                       "the kernel matrix was approximated at rank %zu, and %.2g of its trace is "
                       "missing; raise --rank to get closer",
                       spectrum->count, spectrum->missing_trace);
    }
    if (spectrum->missed_rows > 0) {
        kpca_notes_add(notes, KPCA_WARNING, "rows_missed",
                       "%zu of %zu rows are unlike every pivot row, so the low-rank components "
                       "hardly see them; raise --rank or widen the kernel",
                       spectrum->missed_rows, spectrum->x.rows);
    }
    if (spectrum->route == KPCA_ROUTE_SVD && asked.solver != KPCA_SOLVER_AUTO) {
        kpca_notes_add(notes, KPCA_NOTE, "solver_not_used",
                       "the linear kernel always takes the SVD of the data, so --solver %s was "
                       "not used",
                       kpca_solver_name(asked.solver));
    }
    if (spectrum->route != KPCA_ROUTE_LOW_RANK && asked.rank > 0) {
        kpca_notes_add(
            notes, KPCA_NOTE, "rank_not_used",
            "the %s solver is exact, so --rank was not used; add --solver low-rank to approximate",
            kpca_route_name(spectrum->route));
    }
}

static void judge_data(const kpca_analysis *analysis, kpca_notes *notes)
{
    if (!analysis->signal.found) {
        const bool one_kernel = analysis->scan.count == 0;
        kpca_notes_add(notes, KPCA_WARNING, "no_signal",
                       "no signal found: shuffled targets are fitted as well as the real one "
                       "(p = %.2g), so the components chosen mean nothing; check --target, or try "
                       "%s",
                       analysis->signal.p_value,
                       one_kernel ? "another kernel, --sigma auto or more rows"
                                  : "other inputs or more rows");
    }
    if (20 * analysis->duplicate_rows > analysis->n) {
        kpca_notes_add(notes, KPCA_WARNING, "duplicate_rows",
                       "%zu of %zu rows are duplicates: a row left out still has its twin in the "
                       "fit, which flatters the leave-one-out error; remove the copies, or judge "
                       "by --test on separate rows",
                       analysis->duplicate_rows, analysis->n);
    }
}

static void judge_width(const kpca_analysis *analysis, const kpca_variant_result *result,
                        kpca_notes *notes)
{
    const double sigma = analysis->kernel.sigma;
    const double median = analysis->median_distance;
    if (analysis->neighbours < 0.01) {
        kpca_notes_add(notes, KPCA_WARNING, "width_too_small",
                       "the width %.3g is too small: most rows see no neighbour, so the kernel "
                       "matrix is nearly the identity; try a --sigma nearer the median distance, "
                       "%.3g",
                       sigma, median);
    }
    /* Past the rank there is only rounding error. A width that the scan chose lost nothing by it.
     */
    const kpca_spectrum *centered = &analysis->pipeline.variants[KPCA_CENTERED].spectrum;
    const bool cut_short = analysis->scan.count == 0 &&
                           centered->rank + 1 < analysis->distinct_inputs &&
                           centered->missing_trace <= KPCA_EXACT_TRACE;
    const bool wants_more = result->components + 1 >= result->spectrum.rank;
    if (cut_short && sigma > (wants_more ? 4 : 64) * median) {
        kpca_notes_add(notes, KPCA_WARNING, "width_too_large",
                       "the width %.3g is too large: past %zu centered components it leaves only "
                       "rounding error; try a --sigma nearer the median distance, %.3g",
                       sigma, centered->rank, median);
    }
}

/* On a linear target chance decides among the wide kernels, so being no better than linear
 * regression counts like the widest one winning. */
static void judge_linearity(const kpca_analysis *analysis, kpca_notes *notes)
{
    const kpca_variant_result *centered = &analysis->pipeline.variants[KPCA_CENTERED];
    if (analysis->scan.count == 0 || !analysis->signal.found) {
        return;
    }
    if (analysis->widest_kernel) {
        kpca_notes_add(notes, KPCA_NOTE, "widest_kernel",
                       "the widest kernel won, so the target is nearly linear, or a low "
                       "polynomial, in the inputs; try --kernel linear");
    } else if (analysis->linear.loo_error <= centered->loo_upper) {
        kpca_notes_add(notes, KPCA_NOTE, "widest_kernel",
                       "the limit of the widest kernel, linear regression, is within one standard "
                       "error of the best, so the target is nearly linear; try --kernel linear");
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

/* Whether the search stopped short matters only if more components would do clearly better. */
static void judge_cap(const kpca_variant_result *result, kpca_notes *notes)
{
    const size_t d = result->components;
    if (result->cap == result->spectrum.rank) {
        return;
    }
    const bool near_cap = d >= result->cap - result->cap / 10;
    const double clear_gain =
        near_cap ? result->loo_upper - result->loo_error : result->loo_error / 2;
    if (result->loo_beyond_cap < result->loo_error - clear_gain ||
        (d == result->cap && isnan(result->loo_beyond_cap))) {
        kpca_notes_add(notes, KPCA_WARNING, "components_at_cap",
                       "the search stops at its cap of n/2 = %zu components and the signal goes on "
                       "past it, so d = %zu is too low and the noise too high; try more rows, "
                       "--sigma per-column or ridge",
                       result->cap, d);
    } else if (d == result->cap) {
        kpca_notes_add(notes, KPCA_NOTE, "cap_reached",
                       "d = %zu is the search's cap of n/2, but more components would not do "
                       "clearly better",
                       d);
    }
}

/* Fits discarded for a leverage of 1 matter only if ridge, which has no such limit, is far ahead.
 */
static bool judge_discards(const kpca_variant_result *result, kpca_notes *notes)
{
    size_t first = result->components;
    while (first <= result->cap && !isnan(result->loo[first])) {
        first++;
    }
    const bool matters = first <= result->cap && result->ridge.loo_error < result->loo_error / 2;
    if (matters) {
        kpca_notes_add(
            notes, KPCA_WARNING, "leverage_one",
            "from %zu components on, some row is fitted by itself alone (a category or value that "
            "occurs once, or an isolated point), so leave-one-out cannot judge those fits, d = %zu "
            "is too low and the noise too high; give --components, use ridge, or remove such rows",
            first, result->components);
    }
    return matters;
}

static void judge_dimension(const kpca_analysis *analysis, const kpca_variant_result *result,
                            kpca_notes *notes)
{
    const size_t d = result->components;
    const int64_t asked = analysis->options.components;
    if (asked > (int64_t)d) {
        kpca_notes_add(notes, KPCA_NOTE, "components_above_rank",
                       "%lld components were asked for, but the numerical rank is %zu; using that",
                       (long long)asked, d);
    }
    if (analysis->options.estimator == KPCA_ESTIMATOR_RIDGE) {
        return;
    }
    if (splits_tie(&result->spectrum, d)) {
        kpca_notes_add(notes, KPCA_WARNING, "components_in_tie",
                       "d = %zu splits a tie: eigenvalues %zu and %zu are equal, so which of their "
                       "components is kept is arbitrary; choose --components outside the tie, or "
                       "use ridge",
                       d, d, d + 1);
    }
    if (asked >= 0 || !analysis->signal.found || judge_discards(result, notes)) {
        return;
    }
    judge_cap(result, notes);
    const size_t other = result->components_two_component;
    if (other > 0 && (2 * other < result->components_low || other > 2 * result->components_high)) {
        kpca_notes_add(notes, KPCA_NOTE, "estimators_disagree",
                       "the estimators disagree (d = %zu by leave-one-out, %zu by the "
                       "two-component model): the signal fades slowly, with no sharp end; for "
                       "prediction trust leave-one-out",
                       d, other);
    }
}

/* Clearly: by 5% and by a standard error. */
static void judge_rivals(const kpca_analysis *analysis, const kpca_variant_result *result,
                         kpca_notes *notes)
{
    const double error = result->loo_error;
    const double clearly_below = fmin(0.95 * error, error - (result->loo_upper - error));
    if (!analysis->signal.found || analysis->options.estimator == KPCA_ESTIMATOR_RIDGE) {
        return;
    }
    if (analysis->ridge.loo_error < clearly_below) {
        kpca_notes_add(notes, KPCA_NOTE, "ridge_better",
                       "ridge does clearly better than truncation (leave-one-out error %.4g "
                       "against %.4g); to predict, use fit --estimator ridge",
                       analysis->ridge.loo_error, error);
    }
    if (analysis->linear.loo_error < clearly_below) {
        kpca_notes_add(notes, KPCA_NOTE, "linear_better",
                       "linear regression does clearly better (leave-one-out error %.4g against "
                       "%.4g); try --kernel linear",
                       analysis->linear.loo_error, error);
    }
}

void kpca_judge_analysis(const kpca_analysis *analysis, kpca_notes *notes)
{
    const kpca_variant_result *result =
        &analysis->pipeline.variants[kpca_options_variant(&analysis->options)];
    judge_data(analysis, notes);
    if (kpca_kernel_has_width(analysis->kernel.type)) {
        judge_width(analysis, result, notes);
    }
    judge_linearity(analysis, notes);
    judge_dimension(analysis, result, notes);
    judge_rivals(analysis, result, notes);
    kpca_judge_solver(&result->spectrum, kpca_options_solver(&analysis->options), notes);
}
