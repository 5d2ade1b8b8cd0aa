/* The baseline that every kernel should beat. */
#include "diagnose/folds.h"

#include <math.h>

/* Where a row's leverage is 1, the leave-one-out formula gives 0/0. Real refits give the limit of
 * ridge's error as rho goes to 0, so a tiny rho stands in for them. */
static kpca_status take_limit_of_ridge(kpca_regressor *linear, kpca_pipeline_request request,
                                       double largest_eigenvalue, const kpca_runtime *runtime,
                                       kpca_error *err)
{
    request.variants[KPCA_CENTERED].ridge = true;
    request.rho = 1e-7 * largest_eigenvalue;
    kpca_pipeline pipeline;
    kpca_regressor ridge = {0};
    kpca_status status = kpca_pipeline_run(&pipeline, &request, runtime, err);
    if (status == KPCA_OK) {
        status = kpca_regressor_of(&ridge, &linear->model.map, &pipeline.variants[KPCA_CENTERED],
                                   KPCA_ESTIMATOR_RIDGE, runtime, err);
    }
    for (size_t t = 0; status == KPCA_OK && t < request.targets.count; t++) {
        linear->targets[t].loo_error = ridge.targets[t].loo_error;
        linear->targets[t].criterion = ridge.targets[t].criterion;
    }
    kpca_regressor_free(&ridge);
    kpca_pipeline_free(&pipeline);
    return status;
}

kpca_status kpca_fit_linear(kpca_regressor *linear, const kpca_problem *problem,
                            const kpca_runtime *runtime, kpca_error *err)
{
    *linear = (kpca_regressor){0};
    kpca_problem plain = *problem;
    plain.options.kernel = KPCA_KERNEL_LINEAR;
    plain.options.sigma = 0;
    plain.options.best = plain.options.per_column = 0;
    plain.sample.groups = NULL;
    const kpca_solver_options solver = kpca_options_solver(&plain.options);
    const kpca_view x = plain.sample.x;
    if (plain.sample.square ||
        kpca_solver_check_size(&solver, KPCA_KERNEL_LINEAR, x.rows, x.cols, NULL) != KPCA_OK) {
        return KPCA_OK;
    }
    kpca_candidate candidate;
    kpca_pipeline pipeline = {0};
    const kpca_variant_result *result = &pipeline.variants[KPCA_CENTERED];
    kpca_status status = kpca_candidate_start(&candidate, &plain, runtime, err);
    kpca_pipeline_request request = kpca_candidate_request(&candidate, &plain);
    request.variants[KPCA_CENTERED].wanted = true;
    request.components = candidate.x.cols;
    if (status == KPCA_OK) {
        status = kpca_pipeline_run(&pipeline, &request, runtime, err);
    }
    if (status == KPCA_OK) {
        status = kpca_regressor_of(linear, &candidate.map, result, KPCA_ESTIMATOR_TRUNCATE, runtime,
                                   err);
    }
    const bool undefined = status == KPCA_OK && isnan(linear->targets[0].criterion);
    const double largest = undefined ? result->spectrum.eigenvalues[0] : 0;
    kpca_pipeline_free(&pipeline);
    if (undefined) {
        status = take_limit_of_ridge(linear, request, largest, runtime, err);
    }
    kpca_candidate_free(&candidate);
    return status;
}
