#include "analysis/analysis.h"

#include "analysis/column_widths.h"
#include "analysis/details.h"
#include "analysis/geometry.h"
#include "analysis/precomputed.h"
#include "analysis/repeats.h"
#include "analysis/row_order.h"
#include "analysis/signal_test.h"
#include "analysis/verdicts.h"
#include "analysis/width_search.h"
#include "base/memory.h"
#include "base/statistics.h"

#include <math.h>

enum {
    COMPARED_ROWS = 10000
};

/* The steps of one analysis, in the order of `steps` below. */
typedef struct {
    kpca_analysis *analysis;
    kpca_purpose purpose;
    kpca_sample train, test;   /* In the table's units. */
    kpca_matrix test_x;        /* As the kernel sees them. */
    kpca_sorted_sample sorted; /* What `train` points at. */
    kpca_repeats repeats;
    kpca_width_choice widths;
    const kpca_runtime *runtime;
} analysis_run;

static bool is_precomputed(const kpca_analysis *analysis)
{
    return analysis->kernel.type == KPCA_KERNEL_PRECOMPUTED;
}

static bool width_is_open(const kpca_analysis *analysis)
{
    return kpca_kernel_has_width(analysis->kernel.type) && analysis->options.sigma == 0;
}

static kpca_pipeline_request base_request(const analysis_run *run)
{
    const kpca_analysis *analysis = run->analysis;
    const kpca_options *options = &analysis->options;
    return (kpca_pipeline_request){
        .kernel = analysis->kernel,
        .solver = kpca_options_solver(options),
        .train = {kpca_view_of(&analysis->x), run->train.y, run->train.signal},
        .test = {kpca_view_of(&run->test_x), run->test.y, NULL},
        .wanted = {[KPCA_CENTERED] = true},
        .components = options->components < 0 ? KPCA_CHOOSE : (size_t)options->components,
        .rho = options->rho,
    };
}

/* The training rows, each observation once. */
static kpca_population observations(const analysis_run *run)
{
    const kpca_repeats *repeats = &run->repeats;
    return (kpca_population){.from = base_request(run).train,
                             .precomputed = is_precomputed(run->analysis),
                             .rows = repeats->by_chance ? NULL : repeats->rows,
                             .count =
                                 repeats->by_chance ? run->analysis->n : repeats->distinct_rows,
                             .seed = run->analysis->options.seed};
}

static kpca_status check_problem(analysis_run *run, kpca_error *err)
{
    const kpca_analysis *analysis = run->analysis;
    if (analysis->n < 2 || analysis->p < 1) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "there are %zu rows and %zu inputs; give at least 2 rows and 1 input",
                         analysis->n, analysis->p);
    }
    /* Standard errors take fourth powers. */
    const double size = kpca_rms(run->train.y, analysis->n, 0);
    if (!(size < 1e60) || (size > 0 && size < 1e-60)) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "the target's size, %.1g, is outside 1e-60 to 1e60; change its units",
                         size);
    }
    const kpca_solver_options solver = kpca_options_solver(&analysis->options);
    return kpca_solver_check_size(&solver, analysis->kernel.type, analysis->n, analysis->p, err);
}

/* Brings both samples to the analysis's scaling, and measures the median distance there. */
static kpca_status apply_scaling(analysis_run *run, kpca_error *err)
{
    kpca_analysis *analysis = run->analysis;
    kpca_matrix_free(&analysis->x);
    kpca_matrix_free(&run->test_x);
    kpca_status status = kpca_scaling_apply(&analysis->scaling, run->train.x, &analysis->x, err);
    if (status == KPCA_OK) {
        status = kpca_scaling_apply(&analysis->scaling, run->test.x, &run->test_x, err);
    }
    if (status == KPCA_OK && !kpca_view_is_finite(kpca_view_of(&analysis->x))) {
        return kpca_fail(err, KPCA_ERR_INPUT, "an input is too large to scale; change its units");
    }
    if (status == KPCA_OK && kpca_kernel_has_width(analysis->kernel.type)) {
        const kpca_population all = {
            .from = base_request(run).train, .count = analysis->n, .seed = analysis->options.seed};
        status = kpca_median_distance(&all, &analysis->median_distance, err);
    }
    if (width_is_open(analysis)) {
        analysis->kernel.sigma = analysis->median_distance;
    }
    return status;
}

/* A precomputed kernel's columns are tied to the rows' order. */
static kpca_status sort_rows(analysis_run *run, kpca_error *err)
{
    return is_precomputed(run->analysis) ? KPCA_OK
                                         : kpca_sort_sample(&run->sorted, &run->train, err);
}

static kpca_status find_repeats(analysis_run *run, kpca_error *err)
{
    const kpca_status status = kpca_find_repeats(&run->repeats, run->train, err);
    run->analysis->distinct_inputs = run->repeats.distinct_inputs;
    run->analysis->duplicate_rows = run->analysis->n - run->repeats.distinct_rows;
    if (status == KPCA_OK && run->repeats.distinct_inputs == 1) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "all rows have equal inputs; give an input that varies");
    }
    return status;
}

static kpca_status prepare_inputs(analysis_run *run, kpca_error *err)
{
    kpca_analysis *analysis = run->analysis;
    kpca_status status = kpca_scaling_new(&analysis->scaling, analysis->p, err);
    if (status == KPCA_OK && analysis->options.standardize && !is_precomputed(analysis)) {
        /* A shift would be an intercept, which the uncentered linear fit must not have. */
        kpca_scaling_standardize(&analysis->scaling, run->train.x,
                                 analysis->kernel.type != KPCA_KERNEL_LINEAR);
    }
    if (status == KPCA_OK) {
        status = apply_scaling(run, err);
    }
    if (status == KPCA_OK && is_precomputed(analysis)) {
        status = kpca_accept_precomputed(&analysis->x, err);
    }
    return status;
}

/* Before any width is learned from the target, which would make noise look like signal. */
static kpca_status test_signal(analysis_run *run, kpca_error *err)
{
    kpca_analysis *analysis = run->analysis;
    if (run->purpose == KPCA_TO_MODEL) {
        return KPCA_OK;
    }
    const kpca_runtime stage = kpca_runtime_stage(run->runtime, "testing for signal");
    const kpca_signal_request request = {observations(run), analysis->kernel,
                                         width_is_open(analysis), (double)analysis->options.memory};
    return kpca_test_signal(&analysis->signal, &request, &stage, err);
}

static kpca_status learn_column_widths(analysis_run *run, kpca_error *err)
{
    kpca_analysis *analysis = run->analysis;
    if (!analysis->options.per_column) {
        return KPCA_OK;
    }
    analysis->column_widths = kpca_alloc(analysis->p, sizeof *analysis->column_widths);
    if (!analysis->column_widths) {
        return kpca_out_of_memory(err);
    }
    const kpca_runtime stage = kpca_runtime_stage(run->runtime, "learning the column widths");
    const kpca_population rows = observations(run);
    const kpca_status status = kpca_learn_column_widths(analysis->column_widths, &rows,
                                                        analysis->kernel.type, &stage, err);
    for (size_t c = 0; c < analysis->p; c++) {
        analysis->scaling.divisor[c] *= analysis->column_widths[c];
    }
    return status == KPCA_OK ? apply_scaling(run, err) : status;
}

static kpca_status choose_width(analysis_run *run, kpca_error *err)
{
    kpca_analysis *analysis = run->analysis;
    analysis->ridge_sigma = analysis->kernel.sigma;
    if (!width_is_open(analysis)) {
        return KPCA_OK;
    }
    const bool both = run->purpose == KPCA_TO_REPORT;
    const kpca_estimator estimator = analysis->options.estimator;
    bool wanted[KPCA_ESTIMATORS] = {both, both};
    wanted[estimator] = true;

    const kpca_pipeline_request request = base_request(run);
    const kpca_status status =
        kpca_search_width(&run->widths, &analysis->scan, &request, wanted, run->runtime, err);
    analysis->kernel.sigma = run->widths.sigma[estimator];
    analysis->ridge_sigma = run->widths.sigma[both ? KPCA_ESTIMATOR_RIDGE : estimator];
    analysis->widest_kernel = run->widths.widest[estimator];
    for (size_t c = 0; analysis->column_widths && c < analysis->p; c++) {
        analysis->column_widths[c] *= analysis->kernel.sigma;
    }
    return status;
}

static bool ridge_has_own_width(const kpca_analysis *analysis)
{
    return width_is_open(analysis) && analysis->ridge_sigma != analysis->kernel.sigma;
}

static kpca_status fit_ridge_at_own_width(analysis_run *run, kpca_error *err)
{
    kpca_analysis *analysis = run->analysis;
    analysis->ridge = run->widths.ridge;
    if (!ridge_has_own_width(analysis) || run->widths.ridge_is_final) {
        return KPCA_OK;
    }
    kpca_pipeline_request request = base_request(run);
    request.kernel.sigma = analysis->ridge_sigma;
    request.ridge[KPCA_CENTERED] = true;
    request.no_test_curve = true;

    const kpca_runtime stage = kpca_runtime_stage(run->runtime, "fitting ridge");
    kpca_pipeline pipeline;
    const kpca_status status = kpca_pipeline_run(&pipeline, &request, &stage, err);
    analysis->ridge = pipeline.variants[KPCA_CENTERED].ridge;
    kpca_pipeline_free(&pipeline);
    return status;
}

static kpca_status fit_linear_baseline(analysis_run *run, kpca_error *err)
{
    kpca_analysis *analysis = run->analysis;
    kpca_pipeline_request request = base_request(run);
    if (run->purpose == KPCA_TO_MODEL || is_precomputed(analysis) ||
        kpca_solver_check_size(&request.solver, KPCA_KERNEL_LINEAR, analysis->n, analysis->p,
                               NULL) != KPCA_OK) {
        return KPCA_OK;
    }
    request.kernel.type = KPCA_KERNEL_LINEAR;
    request.components = analysis->p;
    request.no_test_curve = true;

    const kpca_runtime stage = kpca_runtime_stage(run->runtime, "fitting the baselines");
    kpca_pipeline pipeline;
    kpca_status status = kpca_pipeline_run(&pipeline, &request, &stage, err);
    const kpca_variant_result *result = &pipeline.variants[KPCA_CENTERED];
    analysis->linear =
        (kpca_baseline){result->loo_error, result->test_error, result->test_error_rate};
    /* With a leverage of 1 the shortcut is 0/0. The true refits are the limit of ridge's. */
    if (status == KPCA_OK && isnan(result->loo_error)) {
        request.ridge[KPCA_CENTERED] = true;
        request.rho = 1e-7 * result->spectrum.eigenvalues[0];
        kpca_pipeline_free(&pipeline);
        status = kpca_pipeline_run(&pipeline, &request, &stage, err);
        analysis->linear.loo_error = result->ridge.loo_error;
    }
    kpca_pipeline_free(&pipeline);
    return status;
}

static kpca_baseline mean_baseline(const kpca_variant_result *centered, kpca_sample test)
{
    const size_t rows = test.x.rows;
    if (rows == 0) {
        return (kpca_baseline){centered->loo[0], NAN, NAN};
    }
    double wrong = 0;
    for (size_t j = 0; j < rows; j++) {
        wrong += (centered->intercept > 0) != (test.y[j] > 0);
    }
    return (kpca_baseline){centered->loo[0], kpca_rms(test.y, rows, centered->intercept),
                           wrong / (double)rows};
}

static kpca_status fit_components(analysis_run *run, kpca_error *err)
{
    kpca_analysis *analysis = run->analysis;
    const kpca_variant variant = kpca_options_variant(&analysis->options);
    kpca_pipeline_request request = base_request(run);
    const bool judged = run->purpose != KPCA_TO_MODEL;
    const bool reported = run->purpose == KPCA_TO_REPORT;
    /* The verdicts need the centered variant; the other is a comparison that `fit` can spare. */
    const bool compared = reported || (judged && analysis->n <= COMPARED_ROWS);
    request.wanted[KPCA_CENTERED] = judged || variant == KPCA_CENTERED;
    request.wanted[KPCA_UNCENTERED] = compared || variant == KPCA_UNCENTERED;
    request.signed_scores[variant] = reported ? KPCA_SHOWN_SCORES : SIZE_MAX;
    request.no_test_curve = !reported;
    request.ridge[variant] = judged || analysis->options.estimator == KPCA_ESTIMATOR_RIDGE;

    const kpca_runtime stage = kpca_runtime_stage(run->runtime, "computing the components");
    const kpca_status status = kpca_pipeline_run(&analysis->pipeline, &request, &stage, err);
    if (status != KPCA_OK || !judged) {
        return status;
    }
    if (!ridge_has_own_width(analysis)) {
        analysis->ridge = analysis->pipeline.variants[variant].ridge;
    }
    analysis->mean = mean_baseline(&analysis->pipeline.variants[KPCA_CENTERED], run->test);
    return KPCA_OK;
}

static kpca_status describe_fit(analysis_run *run, kpca_error *err)
{
    kpca_analysis *analysis = run->analysis;
    kpca_status status = KPCA_OK;
    if (run->purpose != KPCA_TO_MODEL && kpca_kernel_has_width(analysis->kernel.type)) {
        status = kpca_median_neighbours(&analysis->kernel, kpca_view_of(&analysis->x),
                                        &analysis->neighbours, err);
    }
    if (status == KPCA_OK && run->purpose == KPCA_TO_REPORT) {
        const kpca_runtime stage = kpca_runtime_stage(run->runtime, "fitting each row");
        status = kpca_add_details(analysis, run->train, run->sorted.order, &stage, err);
    }
    return status;
}

static kpca_status (*const steps[])(analysis_run *run, kpca_error *err) = {
    check_problem,          sort_rows,      find_repeats,        prepare_inputs,
    fit_linear_baseline,    test_signal,    learn_column_widths, choose_width,
    fit_ridge_at_own_width, fit_components, describe_fit,
};

kpca_status kpca_analyze(kpca_analysis *analysis, kpca_sample train, kpca_sample test,
                         const kpca_options *options, kpca_purpose purpose,
                         const kpca_runtime *runtime, kpca_notes *notes, kpca_error *err)
{
    *analysis = (kpca_analysis){
        .options = *options,
        .n = train.x.rows,
        .p = train.x.cols,
        .n_test = test.x.rows,
        .kernel = {options->kernel, options->sigma > 0 ? options->sigma : NAN, options->degree,
                   options->offset},
        .median_distance = NAN,
        .neighbours = NAN,
        .linear = {NAN, NAN, NAN},
    };
    if (purpose == KPCA_TO_REPORT) { /* A report is of the centered truncated fit. */
        analysis->options.centered = 1;
        analysis->options.estimator = KPCA_ESTIMATOR_TRUNCATE;
    }
    analysis_run run = {
        .analysis = analysis, .purpose = purpose, .train = train, .test = test, .runtime = runtime};
    kpca_status status = kpca_options_check(options, err);
    for (size_t i = 0; status == KPCA_OK && i < sizeof steps / sizeof *steps; i++) {
        status = steps[i](&run, err);
    }
    kpca_matrix_free(&run.test_x);
    kpca_sorted_sample_free(&run.sorted);
    free(run.repeats.rows);
    if (status != KPCA_OK) {
        kpca_analysis_free(analysis);
    } else if (purpose != KPCA_TO_MODEL) {
        kpca_judge_analysis(analysis, notes);
    }
    return status;
}

void kpca_analysis_free(kpca_analysis *analysis)
{
    kpca_scaling_free(&analysis->scaling);
    kpca_matrix_free(&analysis->x);
    free(analysis->column_widths);
    kpca_width_scan_free(&analysis->scan);
    kpca_pipeline_free(&analysis->pipeline);
    free(analysis->rows.fit);
    free(analysis->rows.loo_residual);
    free(analysis->rows.leverage);
    kpca_matrix_free(&analysis->rows.scores);
    free(analysis->curve.x);
    free(analysis->curve.fit);
    *analysis = (kpca_analysis){0};
}
