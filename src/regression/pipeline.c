#include "regression/pipeline.h"

#include "base/statistics.h"
#include "regression/left_out.h"
#include "regression/scores.h"

#include <math.h>
#include <stdlib.h>

enum {
    DEMEANED = KPCA_ESTIMATORS, /* The sweeps are one for each estimator, and this. */
    SWEEPS
};

/* The work on one variant. Sweeps that are not wanted have no settings. */
typedef struct {
    const kpca_pipeline_request *request;
    kpca_variant_result *result;
    kpca_arena *arena;
    const kpca_grouping *grouping; /* NULL without groups. */
    kpca_sweep sweeps[SWEEPS];
    kpca_sign_sweep signs;
} variant_work;

/* B = [y, y less its means, 1, the signal] */
static kpca_matrix make_targets(kpca_arena *arena, kpca_sample train, double *means)
{
    const size_t n = train.x.rows;
    const size_t c = train.y.cols;
    const kpca_matrix b = kpca_arena_matrix(arena, n, 2 * c + 1 + (train.signal != NULL));
    if (b.data && means) {
        kpca_matrix demeaned = {kpca_column(&b, c), n, c};
        kpca_view_copy_to(train.y, b.data, n);
        kpca_view_copy_to(train.y, demeaned.data, n);
        kpca_matrix_center_columns(&demeaned, means);
        kpca_set_constant(kpca_column(&b, 2 * c), n, 1);
        kpca_view_copy_to((kpca_view){train.signal, n, train.signal != NULL, n},
                          kpca_column(&b, 2 * c + 1), n);
    }
    return b;
}

/* The largest d that was given, or 0. */
static size_t given_components(const kpca_pipeline_request *request, kpca_variant variant)
{
    const kpca_setting *given = request->variants[variant].given[KPCA_ESTIMATOR_TRUNCATE];
    size_t most = request->components == KPCA_CHOOSE ? 0 : request->components;
    for (size_t t = 0; given && t < request->targets.count; t++) {
        most = kpca_max(most, given[t].components);
    }
    return most;
}

static size_t columns_needed(const kpca_pipeline_request *request, kpca_variant variant)
{
    const size_t n = request->train.x.rows;
    if (request->to_rank || request->variants[variant].ridge) {
        return n;
    }
    return kpca_max(request->targets.count > 0 ? n / 2 : 0, given_components(request, variant));
}

/* What is known before any row is visited. */
static void start_result(kpca_variant_result *result, const kpca_pipeline_request *request,
                         const double *means, const double *zeros)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    const bool centered = spectrum->variant == KPCA_CENTERED;
    const kpca_view projections = kpca_view_of(&spectrum->projections);
    const size_t c = request->train.y.cols;
    result->projected =
        (kpca_projected){spectrum, request->targets, request->train.y, centered ? means : zeros,
                         kpca_view_cols(projections, 0, c)};
    result->demeaned = result->projected;
    result->demeaned.intercepts = means;
    result->demeaned.z = kpca_view_cols(projections, c, c);
    result->ones = centered ? NULL : kpca_view_column(projections, 2 * c);
    result->signal = request->train.signal ? kpca_view_column(projections, 2 * c + 1) : NULL;

    const size_t searched = request->targets.count > 0 ? kpca_search_cap(spectrum) : 0;
    const size_t given = kpca_min(given_components(request, spectrum->variant), spectrum->rank);
    result->last = request->to_rank ? spectrum->rank : kpca_max(searched, given);
}

static void visit_training(void *state, const kpca_block *block)
{
    variant_work *work = state;
    kpca_signs_visit(&work->signs, block);
    for (kpca_sweep *sweep = work->sweeps; sweep < work->sweeps + SWEEPS; sweep++) {
        if (sweep->count > 0) {
            kpca_estimator_of(sweep->estimator)->visit(sweep, block);
        }
    }
}

/* Everything that is summed over the training rows takes one visit, and groups one more each. */
static kpca_status run_sweeps(variant_work *work, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_variant_result *result = work->result;
    const kpca_spectrum *spectrum = &result->spectrum;
    const kpca_variant_request asked = work->request->variants[spectrum->variant];
    const size_t columns = asked.ridge ? spectrum->rank : result->last;
    const struct {
        bool wanted;
        kpca_estimator estimator;
        kpca_projected of;
        kpca_sweep_range range;
    } plans[SWEEPS] = {
        {true, KPCA_ESTIMATOR_TRUNCATE, result->projected, {.last = columns}},
        {asked.ridge, KPCA_ESTIMATOR_RIDGE, result->projected, {.rho = work->request->rho}},
        {asked.demeaned, KPCA_ESTIMATOR_TRUNCATE, result->demeaned, {.last = result->last}},
    };
    kpca_status status = kpca_signs_start(&work->signs, spectrum,
                                          kpca_min(asked.signed_scores, columns), runtime, err);
    for (size_t s = 0; status == KPCA_OK && s < SWEEPS; s++) {
        if (plans[s].wanted && work->request->targets.count > 0) {
            status = kpca_sweep_start(&work->sweeps[s], plans[s].estimator, plans[s].of,
                                      plans[s].range, runtime, err);
        }
    }
    if (status == KPCA_OK) {
        status = kpca_spectrum_visit(spectrum, columns, visit_training, work, runtime, err);
    }
    for (size_t s = 0; status == KPCA_OK && s < SWEEPS; s++) {
        if (work->grouping && work->sweeps[s].count > 0) {
            status = kpca_sweep_groups(&work->sweeps[s], work->grouping, runtime, err);
        }
        kpca_sweep_finish(&work->sweeps[s]);
    }
    return status;
}

static kpca_sum_kind criterion_of(const variant_work *work)
{
    return work->grouping ? KPCA_SUM_GROUP_SQUARES : KPCA_SUM_LOO_SQUARES;
}

/* The setting nearest to one that was chosen on other rows. */
static size_t nearest_setting(const kpca_sweep *sweep, kpca_setting given)
{
    size_t s = 0;
    while (s + 1 < sweep->count && (sweep->settings[s].rho < given.rho * (1 - 1e-9) ||
                                    (given.rho == 0 && s < given.components))) {
        s++;
    }
    return s;
}

static size_t choose_setting(const variant_work *work, const kpca_sweep *sweep, size_t target)
{
    const kpca_pipeline_request *request = work->request;
    const bool demeaned = sweep == &work->sweeps[DEMEANED];
    const kpca_spectrum *spectrum = sweep->of.spectrum;
    const bool truncates = sweep->estimator == KPCA_ESTIMATOR_TRUNCATE;
    const kpca_setting *given = request->variants[spectrum->variant].given[sweep->estimator];
    if (truncates && request->components != KPCA_CHOOSE && !demeaned) {
        return kpca_min(request->components, spectrum->rank);
    }
    if (given && !demeaned) {
        return nearest_setting(sweep, given[target]);
    }
    if (truncates) {
        return kpca_find_dimension(sweep, target, criterion_of(work)).best;
    }
    const double *sums = kpca_sweep_sums(sweep, 0, target, criterion_of(work));
    return kpca_min(kpca_least(sums, sweep->count), sweep->count - 1);
}

static kpca_choices read_choices(const variant_work *work, const kpca_sweep *sweep)
{
    const size_t targets = work->request->targets.count;
    if (sweep->count == 0) {
        return (kpca_choices){0};
    }
    const kpca_choices choices = {kpca_arena_alloc(work->arena, targets, sizeof(kpca_setting)),
                                  kpca_arena_doubles(work->arena, targets),
                                  kpca_arena_doubles(work->arena, targets)};
    for (size_t t = 0; !work->arena->failed && t < targets; t++) {
        const size_t s = choose_setting(work, sweep, t);
        choices.settings[t] = sweep->settings[s];
        choices.loo_errors[t] = kpca_sweep_rmse(sweep, t, KPCA_SUM_LOO_SQUARES, s);
        choices.criteria[t] = kpca_sweep_rmse(sweep, t, criterion_of(work), s);
    }
    return choices;
}

static double *read_curve(const variant_work *work, const kpca_sweep *sweep, size_t target,
                          kpca_sum_kind kind)
{
    double *curve = kpca_arena_doubles(work->arena, work->result->last + 1);
    for (size_t d = 0; curve && d <= work->result->last; d++) {
        curve[d] = kpca_sweep_rmse(sweep, target, kind, d);
    }
    return curve;
}

static void read_sweeps(const variant_work *work, const kpca_sweep *test_sweep)
{
    kpca_variant_result *result = work->result;
    const kpca_targets targets = work->request->targets;
    const kpca_sweep *sweep = &work->sweeps[KPCA_ESTIMATOR_TRUNCATE];
    for (kpca_estimator e = 0; e < KPCA_ESTIMATORS; e++) {
        result->choices[e] = read_choices(work, &work->sweeps[e]);
    }
    result->demeaned_choices = read_choices(work, &work->sweeps[DEMEANED]);
    result->curves = kpca_arena_alloc(work->arena, targets.count, sizeof *result->curves);
    const kpca_setting *chosen = result->choices[KPCA_ESTIMATOR_TRUNCATE].settings;
    for (size_t t = 0; chosen && !work->arena->failed && t < targets.count; t++) {
        const size_t d = chosen[t].components;
        result->curves[t] =
            (kpca_curves){.train = read_curve(work, sweep, t, KPCA_SUM_SQUARES),
                          .loo = read_curve(work, sweep, t, KPCA_SUM_LOO_SQUARES),
                          .test = read_curve(work, test_sweep, t, KPCA_SUM_SQUARES),
                          .dimension = kpca_find_dimension(sweep, t, criterion_of(work)),
                          .noise = kpca_estimate_noise(
                              kpca_sweep_sums(sweep, 0, t, KPCA_SUM_SQUARES)[d],
                              (result->spectrum.dimension - d) * kpca_target_width(targets))};
    }
}

static kpca_status sweep_test_rows(const variant_work *work, kpca_sweep *sweep,
                                   const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_variant_result *result = work->result;
    const kpca_sample test = work->request->test;
    if (test.x.rows == 0) {
        return KPCA_OK;
    }
    kpca_projected of = result->projected;
    of.y = test.y;
    const kpca_runtime stage = kpca_runtime_stage(runtime, "testing each truncation");
    kpca_status status = kpca_sweep_start(sweep, KPCA_ESTIMATOR_TRUNCATE, of,
                                          (kpca_sweep_range){.last = result->last}, runtime, err);
    if (status == KPCA_OK) {
        status = kpca_spectrum_visit_new(&result->spectrum, test.x, result->last,
                                         kpca_truncation_visit_new, sweep, &stage, err);
        kpca_sweep_finish(sweep);
    }
    return status;
}

static kpca_status regress(variant_work *work, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_sweep test_sweep = {0};
    const kpca_runtime stage = kpca_runtime_stage(runtime, "leaving out each row");
    kpca_status status = run_sweeps(work, &stage, err);
    if (status == KPCA_OK) {
        status = sweep_test_rows(work, &test_sweep, runtime, err);
    }
    if (status == KPCA_OK) {
        read_sweeps(work, &test_sweep);
        work->result->score_factors = kpca_arena_doubles(work->arena, work->signs.count);
        status = kpca_arena_status(work->arena, err);
    }
    if (status == KPCA_OK) {
        kpca_signs_finish(&work->signs, work->result->score_factors);
        work->result->signed_scores = work->signs.count;
    }
    for (size_t s = 0; s < SWEEPS; s++) {
        kpca_arena_free(&work->sweeps[s].arena);
    }
    kpca_arena_free(&test_sweep.arena);
    free(work->signs.peaks);
    return status;
}

static kpca_status decompose(kpca_pipeline *pipeline, const kpca_pipeline_request *request,
                             double *means, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_arena arena = {0};
    const kpca_matrix b = make_targets(&arena, request->train, means);
    kpca_spectrum_request spectrum_request = {.kernel = request->kernel,
                                              .x = request->train.x,
                                              .targets = kpca_view_of(&b),
                                              .past_rank = request->to_rank,
                                              .options = request->solver};
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        spectrum_request.wanted[v] = request->variants[v].wanted;
        spectrum_request.columns[v] = columns_needed(request, v);
    }
    kpca_spectrum spectra[KPCA_VARIANTS];
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        status = kpca_spectra_build(spectra, &spectrum_request, runtime, err);
    }
    for (kpca_variant v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        if (request->variants[v].wanted) {
            pipeline->variants[v].spectrum = spectra[v];
        }
    }
    kpca_arena_free(&arena);
    return status;
}

kpca_status kpca_pipeline_run(kpca_pipeline *pipeline, const kpca_pipeline_request *request,
                              const kpca_runtime *runtime, kpca_error *err)
{
    *pipeline = (kpca_pipeline){0};
    const kpca_sample train = request->train;
    double *means = kpca_arena_doubles(&pipeline->arena, train.y.cols);
    const double *zeros = kpca_arena_doubles(&pipeline->arena, train.y.cols);
    const kpca_grouping grouping =
        kpca_group_rows(&pipeline->arena, train.groups, train.groups ? train.x.rows : 0);
    kpca_status status = kpca_arena_status(&pipeline->arena, err);
    if (status == KPCA_OK) {
        status = decompose(pipeline, request, means, runtime, err);
    }
    for (kpca_variant v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        if (request->variants[v].wanted) {
            variant_work work = {.request = request,
                                 .result = &pipeline->variants[v],
                                 .arena = &pipeline->arena,
                                 .grouping = grouping.largest > 1 ? &grouping : NULL};
            start_result(work.result, request, means, zeros);
            status = regress(&work, runtime, err);
        }
    }
    if (status != KPCA_OK) {
        kpca_pipeline_free(pipeline);
    }
    return status;
}

void kpca_pipeline_free(kpca_pipeline *pipeline)
{
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        kpca_spectrum_free(&pipeline->variants[v].spectrum);
    }
    kpca_arena_free(&pipeline->arena);
    *pipeline = (kpca_pipeline){0};
}
