#include "diagnose/assessment.h"

#include "base/statistics.h"

#include <math.h>

enum {
    /* With fewer rows or groups, the least of many left-out errors is too low. Truncation needs
     * more, since its error is more ragged in d than ridge's is in rho. */
    FEW_UNITS = 100,
    FEW_UNITS_FOR_TRUNCATION = 150,
    ROWS_PER_PARAMETER = 10, /* The same holds with fewer rows than this for each learned width. */
    AFFORDABLE_ROWS = 1000,  /* For making every choice again without being asked. */
    FEWEST_FOLDS = 5,
    MANY_ROWS = 2000 /* Past this, two blocks are predicted forward, not five. */
};

/* How much larger an error must be before the simpler figure is given up. */
static const double twins_ratio = 1.1;
static const double refit_ratio = 1.25;
static const double forward_ratio = 1.5;

/* An error over this multiple of the noise makes truncation's formula suspect. */
static const double noise_ratio = 1.2;

static const double least_useful_r2 = 0.1;

static const double affordable_products = 1e8; /* n^2 p, for the distances of one fit. */

const char *kpca_error_source_name(kpca_error_source source)
{
    static const char *const names[] = {[KPCA_BY_LEAVE_ONE_OUT] = "leave-one-out",
                                        [KPCA_BY_GROUPS] = "groups",
                                        [KPCA_BY_FOLDS] = "folds",
                                        [KPCA_BY_FORWARD] = "forward"};
    return names[source];
}

kpca_errors kpca_errors_of(const kpca_model *model, kpca_view y, kpca_view predictions,
                           size_t target)
{
    if (predictions.rows == 0) {
        return kpca_no_errors();
    }
    return kpca_measure_errors(model->targets, kpca_columns_of_target(model->targets, y, target),
                               kpca_columns_of_target(model->targets, predictions, target),
                               model->mean_factors.data[target]);
}

/* The largest ratio over the targets of b's coded RMSE to a's, on the rows that both predict. */
static double error_ratio(const kpca_problem *problem, const kpca_measurement *a,
                          const kpca_measurement *b)
{
    const kpca_view y = problem->sample.y;
    const size_t width = kpca_target_width(problem->targets);
    double largest = 0;
    for (size_t first = 0; first < y.cols; first += width) {
        double sums[2] = {0};
        for (size_t k = 0; k < y.rows * width; k++) {
            const double truth = kpca_view_at(y, k % y.rows, first + k / y.rows);
            const double by_a = kpca_column(&a->predictions[KPCA_OF_MODEL], first)[k] - truth;
            const double by_b = kpca_column(&b->predictions[KPCA_OF_MODEL], first)[k] - truth;
            if (!isnan(by_a) && !isnan(by_b)) {
                sums[0] += by_a * by_a;
                sums[1] += by_b * by_b;
            }
        }
        largest = fmax(largest, sqrt(sums[1] / sums[0]));
    }
    return largest;
}

static size_t predicted_rows(const kpca_measurement *measurement)
{
    const kpca_view predictions = kpca_view_of(&measurement->predictions[KPCA_OF_MODEL]);
    size_t count = 0;
    for (size_t i = 0; i < predictions.rows; i++) {
        count += kpca_view_is_finite(kpca_view_rows(predictions, i, 1));
    }
    return count;
}

/* Leaves one of the two in `kept`, and frees the other. */
static void keep_one(kpca_measurement *kept, kpca_measurement *other, bool take_other)
{
    kpca_measurement_free(take_other ? kept : other);
    if (take_other) {
        *kept = *other;
    }
}

/* Twins matter if leaving them out raises the error, or if the formula fails for over a tenth of
 * the rows, which means that nothing but their twins predicts them. */
static kpca_status weigh_twins(kpca_assessment *assessment, const kpca_assessment_request *request,
                               const kpca_runtime *runtime, kpca_error *err)
{
    bool may_matter = false;
    kpca_status status = kpca_screen_twins(&may_matter, request, runtime, err);
    if (status != KPCA_OK || !may_matter) {
        return status;
    }
    kpca_measurement *by_rows = &assessment->measurement;
    kpca_measurement by_twins = {.source = KPCA_BY_GROUPS, .units = request->twins.groups};
    status = kpca_measure_by_formula(&by_twins, request, runtime, err);
    const size_t n = request->problem->sample.x.rows;
    assessment->twins_matter =
        status == KPCA_OK && (error_ratio(request->problem, by_rows, &by_twins) > twins_ratio ||
                              10 * (n - predicted_rows(&by_twins)) > n);
    keep_one(by_rows, &by_twins, assessment->twins_matter);
    return status;
}

/* Whether the formula's error was made small by choices on the same rows, or by components that saw
 * the row left out. Ridge with a given kernel has neither fault. */
static bool choices_flatter(const kpca_assessment_request *request, size_t units)
{
    const kpca_problem *problem = request->problem;
    const size_t parameters = request->candidate->parameters;
    const bool truncates = problem->options.estimator == KPCA_ESTIMATOR_TRUNCATE;
    const bool is_exact = parameters == 0 && !truncates;
    const size_t few = truncates && parameters > 0 ? FEW_UNITS_FOR_TRUNCATION : FEW_UNITS;
    return !is_exact && problem->sample.x.rows <= AFFORDABLE_ROWS &&
           (units < few || problem->sample.x.rows < ROWS_PER_PARAMETER * parameters);
}

static bool formula_fails(const kpca_assessment_request *request, const kpca_measurement *formula)
{
    const kpca_regressor *regressor = &request->fitted->regressor;
    bool fails = request->fitted->groups_too_large && !kpca_has_leaves(request->fitted);
    for (size_t t = 0; t < request->problem->targets.count; t++) {
        fails = fails || isnan(regressor->targets[t].criterion);
    }
    /* Truncation's components would still have seen the whole group. That matters little for the
     * odd pair of twins. */
    const size_t n = request->problem->sample.x.rows;
    const bool by_twins = formula->units != request->problem->sample.groups;
    const bool mostly_grouped = by_twins ? 2 * request->twins.rows > n : formula->units != NULL;
    return fails || (mostly_grouped && regressor->model.estimator == KPCA_ESTIMATOR_TRUNCATE) ||
           (by_twins && predicted_rows(formula) < n);
}

/* More folds learn from more of the rows, and so overstate the error less. */
static size_t affordable_folds(const kpca_problem *problem)
{
    static const struct {
        size_t rows;           /* Up to so many. */
        size_t plain, learned; /* The folds, without and with learned widths. */
    } counts[] = {{30, 30, 25},  {60, 20, 25}, {100, 20, 10},
                  {150, 10, 10}, {500, 10, 5}, {SIZE_MAX, 5, 5}};
    size_t k = 0;
    while (problem->sample.x.rows > counts[k].rows) {
        k++;
    }
    return problem->options.best || problem->options.per_column ? counts[k].learned
                                                                : counts[k].plain;
}

/* An error well above the noise comes from rows of high leverage. Truncation's components were
 * shaped by those very rows, so its formula is least reliable there. */
static bool leverage_dominates(const kpca_assessment_request *request)
{
    const kpca_problem *problem = request->problem;
    const kpca_regressor *regressor = &request->fitted->regressor;
    if (regressor->model.estimator != KPCA_ESTIMATOR_TRUNCATE || problem->targets.classes > 0) {
        return false;
    }
    const kpca_curves *curves = request->fitted->pipeline.variants[regressor->model.variant].curves;
    bool dominates = false;
    for (size_t t = 0; t < problem->targets.count; t++) {
        dominates = dominates || regressor->targets[t].criterion > noise_ratio * curves[t].noise.sd;
    }
    return dominates;
}

/* Replaces the measurement by refits on `count` random folds. */
static kpca_status refit(kpca_measurement *measurement, size_t count, bool choose_again,
                         const kpca_assessment_request *request, const kpca_runtime *runtime,
                         kpca_error *err)
{
    const size_t *units = measurement->units;
    const bool by_groups = units && request->problem->options.folds == 0;
    kpca_measurement_free(measurement);
    *measurement = (kpca_measurement){.source = by_groups ? KPCA_BY_GROUPS : KPCA_BY_FOLDS,
                                      .units = units,
                                      .chose_again = choose_again};
    kpca_arena arena = {0};
    const kpca_folds folds = kpca_random_folds(&arena, request->problem, units, count);
    const kpca_status status =
        arena.failed ? kpca_out_of_memory(err)
                     : kpca_measure_by_folds(measurement, folds, request, runtime, err);
    kpca_arena_free(&arena);
    return status;
}

/* Refits that keep the chosen kernel cost little, and show whether the formula is too low. If it
 * is, every choice is made again, unless the inputs are so many that those refits must do. */
static kpca_status check_formula(kpca_measurement *measurement,
                                 const kpca_assessment_request *request,
                                 const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_view x = request->problem->sample.x;
    const bool costly = (double)x.rows * (double)x.rows * (double)x.cols > affordable_products;
    const size_t count = costly ? FEWEST_FOLDS : affordable_folds(request->problem);
    kpca_assessment_request model_alone = *request;
    model_alone.with_rivals = false;
    kpca_measurement quick = {.units = measurement->units};
    const kpca_status status = refit(&quick, count, false, &model_alone, runtime, err);
    const bool flatters =
        status == KPCA_OK && error_ratio(request->problem, measurement, &quick) > refit_ratio;
    keep_one(measurement, &quick, flatters);
    return flatters && !costly ? refit(measurement, count, true, request, runtime, err) : status;
}

/* Replaces the measurement by refits, if they were asked for or the formula cannot be trusted. */
static kpca_status refit_if_needed(kpca_assessment *assessment,
                                   const kpca_assessment_request *request,
                                   const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_problem *problem = request->problem;
    const size_t n = problem->sample.x.rows;
    const size_t asked = (size_t)problem->options.folds;
    kpca_measurement *measurement = &assessment->measurement;
    const size_t *units = measurement->units;
    const size_t unit_count = units ? kpca_group_rows(&assessment->arena, units, n).count : n;
    if (assessment->arena.failed) {
        return kpca_out_of_memory(err);
    }
    const bool choose_again = asked > 0 || choices_flatter(request, unit_count);
    if (choose_again || formula_fails(request, measurement)) {
        const size_t count = asked > 0 ? asked : affordable_folds(problem);
        return refit(measurement, count, choose_again, request, runtime, err);
    }
    return n <= AFFORDABLE_ROWS && leverage_dominates(request)
               ? check_formula(measurement, request, runtime, err)
               : KPCA_OK;
}

static void find_errors(kpca_assessment *assessment, const kpca_assessment_request *request)
{
    const kpca_measurement *measurement = &assessment->measurement;
    const kpca_regressor *regressor = &request->fitted->regressor;
    const kpca_problem *problem = request->problem;
    const kpca_view y = problem->sample.y;
    /* The predictions may be of a sample, but the criterion covers every row. */
    const bool from_criterion =
        measurement->folds == 0 && kpca_criterion_is_error(problem, measurement->units);
    for (size_t t = 0; t < problem->targets.count; t++) {
        kpca_errors *errors = &assessment->errors[t];
        *errors = kpca_errors_of(&regressor->model, y,
                                 kpca_view_of(&measurement->predictions[KPCA_OF_MODEL]), t);
        if (from_criterion) {
            errors->rmse = regressor->targets[t].criterion;
            errors->r2 = 1 - pow(errors->rmse / kpca_sd(kpca_view_column(y, t), y.rows), 2);
        }
    }
}

/* Keeps each target's error both ways, for the warning. Returns whether the forward one is the one
 * to expect. It is if there is a date. A drifting input may only mean that the rows are sorted by
 * place, so then it is only if the model explains almost nothing going forward. */
static bool compare_with_forward(kpca_assessment *assessment, const kpca_measurement *forward,
                                 const kpca_assessment_request *request)
{
    const kpca_problem *problem = request->problem;
    bool expect_forward = request->time.input->kind == KPCA_INPUT_DATE;
    find_errors(assessment, request);
    for (size_t t = 0; t < problem->targets.count; t++) {
        const kpca_errors errors =
            kpca_errors_of(&request->fitted->regressor.model, problem->sample.y,
                           kpca_view_of(&forward->predictions[KPCA_OF_MODEL]), t);
        assessment->order_errors[t] = (kpca_order_errors){
            .at_random = kpca_headline_error(problem->targets, assessment->errors[t]),
            .forward = kpca_headline_error(problem->targets, errors)};
        expect_forward = expect_forward || !(errors.r2 > least_useful_r2);
    }
    return expect_forward;
}

static kpca_status measure_forward(kpca_assessment *assessment,
                                   const kpca_assessment_request *request,
                                   const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_problem *problem = request->problem;
    const size_t n = problem->sample.x.rows;
    const size_t asked = (size_t)problem->options.folds;
    const bool declared = problem->options.ordered;
    kpca_measurement forward = {.source = KPCA_BY_FORWARD,
                                .units = assessment->measurement.units,
                                .chose_again = asked > 0 || choices_flatter(request, n)};
    const size_t usual_count = n > MANY_ROWS ? 2 : 5;
    const kpca_folds folds = kpca_forward_folds(&assessment->arena, request->time.times, n,
                                                forward.units, asked ? asked : usual_count);
    const kpca_status status = assessment->arena.failed
                                   ? kpca_out_of_memory(err)
                                   : kpca_measure_by_folds(&forward, folds, request, runtime, err);
    const bool is_far_worse =
        status == KPCA_OK && !declared &&
        error_ratio(problem, &assessment->measurement, &forward) > forward_ratio;
    const bool expect_forward =
        declared || (is_far_worse && compare_with_forward(assessment, &forward, request));
    keep_one(&assessment->measurement, &forward, expect_forward);
    return status;
}

kpca_status kpca_assess(kpca_assessment *assessment, const kpca_assessment_request *request,
                        const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_problem *problem = request->problem;
    const size_t *groups = problem->sample.groups;
    const size_t targets = problem->targets.count;
    *assessment = (kpca_assessment){
        .measurement = {.source = groups ? KPCA_BY_GROUPS : KPCA_BY_LEAVE_ONE_OUT, .units = groups},
        .twins_matter = groups && groups == request->twins.groups};
    assessment->errors = kpca_arena_alloc(&assessment->arena, targets, sizeof(kpca_errors));
    assessment->order_errors =
        kpca_arena_alloc(&assessment->arena, targets, sizeof(kpca_order_errors));

    const kpca_runtime stage = kpca_runtime_stage(runtime, "measuring the error");
    kpca_status status = kpca_arena_status(&assessment->arena, err);
    if (status == KPCA_OK &&
        (!request->fitted->groups_too_large || kpca_has_leaves(request->fitted))) {
        status = kpca_measure_by_formula(&assessment->measurement, request, &stage, err);
    }
    if (status == KPCA_OK && !groups && request->twins.groups) {
        status = weigh_twins(assessment, request, &stage, err);
    }
    if (status == KPCA_OK && !problem->options.ordered) {
        status = refit_if_needed(assessment, request, runtime, err);
    }
    if (status == KPCA_OK && request->time.times) {
        status = measure_forward(assessment, request, runtime, err);
    }
    if (status == KPCA_OK) {
        find_errors(assessment, request);
    }
    return status;
}

void kpca_assessment_free(kpca_assessment *assessment)
{
    kpca_measurement_free(&assessment->measurement);
    kpca_arena_free(&assessment->arena);
}
