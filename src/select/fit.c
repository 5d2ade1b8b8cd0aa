#include "select/fit.h"

#include "base/statistics.h"

#include <string.h>

enum {
    MOST_COMPONENTS = 100, /* With no target, unless more are asked for. */
    EMBEDDING_RANK = 128   /* Beside leaves, which predict without it. */
};

static const double variance_kept = 0.95;

double kpca_explained_variance(const kpca_spectrum *spectrum, size_t i)
{
    return spectrum->eigenvalues[i] /
           (kpca_sum(spectrum->eigenvalues, spectrum->rank) + spectrum->missing_variance);
}

size_t kpca_kept_components(const kpca_variant_result *result, const kpca_options *options)
{
    const size_t targets = result->projected.targets.count;
    const kpca_spectrum *spectrum = &result->spectrum;
    size_t d = 0;
    if (targets > 0) {
        for (size_t t = 0; t < targets; t++) {
            d = kpca_max(d, result->choices[KPCA_ESTIMATOR_TRUNCATE].settings[t].components);
        }
        return d;
    }
    if (options->components >= 0) {
        return kpca_min((size_t)options->components, spectrum->rank);
    }
    double explained = 0;
    while (explained < variance_kept && d < kpca_min(MOST_COMPONENTS, spectrum->rank)) {
        explained += kpca_explained_variance(spectrum, d++);
    }
    return d;
}

/* Gives the request the settings that win on other rows. They live in the arena. */
static kpca_status choose_settings(kpca_pipeline_request *request, kpca_sample rows,
                                   kpca_arena *arena, const kpca_runtime *runtime, kpca_error *err)
{
    const size_t targets = request->targets.count;
    kpca_pipeline_request on_rows = *request;
    on_rows.train = rows;
    on_rows.test = (kpca_sample){0};
    kpca_pipeline pipeline;
    const kpca_status status = kpca_pipeline_run(&pipeline, &on_rows, runtime, err);
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        for (kpca_estimator e = 0; e < KPCA_ESTIMATORS; e++) {
            const kpca_setting *chosen = pipeline.variants[v].choices[e].settings;
            kpca_setting *copy = chosen ? kpca_arena_alloc(arena, targets, sizeof *copy) : NULL;
            if (copy) {
                memcpy(copy, chosen, targets * sizeof *copy);
            }
            request->variants[v].given[e] = copy;
        }
    }
    kpca_pipeline_free(&pipeline);
    return status == KPCA_OK ? kpca_arena_status(arena, err) : status;
}

kpca_status kpca_run_with_groups(kpca_pipeline *pipeline, kpca_pipeline_request request,
                                 bool *too_large, const kpca_runtime *runtime, kpca_error *err)
{
    *pipeline = (kpca_pipeline){0};
    kpca_arena arena = {0};
    const kpca_sample thinned = kpca_thin_groups(&arena, request.train);
    kpca_status status = kpca_arena_status(&arena, err);
    *too_large = thinned.x.rows < request.train.x.rows;
    if (status == KPCA_OK && *too_large) {
        status = choose_settings(&request, thinned, &arena, runtime, err);
        request.train.groups = NULL;
    }
    if (status == KPCA_OK) {
        status = kpca_pipeline_run(pipeline, &request, runtime, err);
    }
    kpca_arena_free(&arena);
    return status;
}

static kpca_status decompose(kpca_fitted *fitted, const kpca_candidate *candidate,
                             const kpca_problem *problem, const kpca_fit_extras *extras,
                             const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_options *options = &problem->options;
    const kpca_variant own = kpca_options_variant(options);
    const bool has_targets = problem->targets.count > 0;
    const bool beside_leaves = kpca_has_leaves(fitted);
    kpca_pipeline_request request = kpca_candidate_request(candidate, problem);
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        const bool scored = extras->embedding && (v == own || !has_targets);
        request.variants[v] =
            (kpca_variant_request){.wanted = v == own || extras->variants[v],
                                   .demeaned = v == KPCA_UNCENTERED && extras->variants[v],
                                   .signed_scores = scored ? SIZE_MAX : 0};
    }
    request.variants[own].ridge = has_targets && !beside_leaves &&
                                  (extras->ridge || options->estimator == KPCA_ESTIMATOR_RIDGE);
    if (!has_targets) { /* At least the two that are drawn. */
        request.components =
            options->components < 0 ? MOST_COMPONENTS : kpca_max(request.components, 2);
    }
    if (beside_leaves && !extras->in_full && options->solver == KPCA_SOLVER_AUTO) {
        request.solver.solver = KPCA_SOLVER_LOW_RANK;
        request.solver.rank = options->rank > 0 ? request.solver.rank : EMBEDDING_RANK;
    }
    kpca_matrix test_x = {0};
    kpca_status status = KPCA_OK;
    if (extras->test_x.rows > 0 && has_targets) {
        status = kpca_map_apply(&candidate->map, extras->test_x, &test_x, err);
        request.test = (kpca_sample){.x = kpca_view_of(&test_x), .y = extras->test_y};
    }
    if (status == KPCA_OK) {
        const kpca_runtime stage = kpca_runtime_stage(runtime, "computing the components");
        status = kpca_run_with_groups(&fitted->pipeline, request, &fitted->groups_too_large, &stage,
                                      err);
    }
    kpca_matrix_free(&test_x);
    return status;
}

static kpca_status fit_leaves(kpca_fitted *fitted, const kpca_candidate *candidate,
                              const kpca_problem *problem, const size_t *twins,
                              const kpca_runtime *runtime, kpca_error *err)
{
    kpca_leaf_request request = {.kernel = candidate->kernel,
                                 .sample = kpca_candidate_sample(candidate, problem),
                                 .targets = problem->targets,
                                 .rho = candidate->learned.rho,
                                 .memory = (double)problem->options.memory};
    if (!request.sample.groups) {
        request.sample.groups = twins;
        request.choose_by_rows = true;
    }
    const kpca_runtime stage = kpca_runtime_stage(runtime, "fitting the leaves");
    const kpca_status status = kpca_fit_leaves(&fitted->leaves, &request, &stage, err);
    return status == KPCA_OK ? kpca_regressor_of_leaves(&fitted->regressor, &candidate->map,
                                                        &request, &fitted->leaves, err)
                             : status;
}

kpca_status kpca_fit_candidate(kpca_fitted *fitted, const kpca_candidate *candidate,
                               const kpca_problem *problem, const kpca_fit_extras *extras,
                               const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_options *options = &problem->options;
    *fitted = (kpca_fitted){0};
    if (options->best && kpca_needs_leaves(problem->sample.x.rows)) {
        const kpca_status status =
            fit_leaves(fitted, candidate, problem, extras->twins, runtime, err);
        return status == KPCA_OK && extras->embedding
                   ? decompose(fitted, candidate, problem, extras, runtime, err)
                   : status;
    }
    const kpca_status status = decompose(fitted, candidate, problem, extras, runtime, err);
    return status == KPCA_OK
               ? kpca_regressor_of(&fitted->regressor, &candidate->map,
                                   &fitted->pipeline.variants[kpca_options_variant(options)],
                                   options->estimator, runtime, err)
               : status;
}

void kpca_fitted_free(kpca_fitted *fitted)
{
    kpca_pipeline_free(&fitted->pipeline);
    kpca_regressor_free(&fitted->regressor);
    kpca_leaf_fit_free(&fitted->leaves);
}
