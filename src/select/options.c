#include "analysis/analysis.h"

#include <math.h>
#include <string.h>

void kpca_options_init(kpca_options *options, size_t size)
{
    const kpca_options defaults = {.size = size,
                                   .kernel = KPCA_KERNEL_GAUSSIAN,
                                   .solver = KPCA_SOLVER_AUTO,
                                   .estimator = KPCA_ESTIMATOR_TRUNCATE,
                                   .centered = 1,
                                   .standardize = 1,
                                   .degree = 3,
                                   .offset = 1,
                                   .components = -1,
                                   .memory = KPCA_DEFAULT_MEMORY,
                                   .seed = 1};
    memset(options, 0, size);
    memcpy(options, &defaults, kpca_min(size, sizeof defaults));
}

const char *kpca_estimator_name(kpca_estimator estimator)
{
    switch (estimator) {
    case KPCA_ESTIMATOR_TRUNCATE:
        return "truncate";
    case KPCA_ESTIMATOR_RIDGE:
        return "ridge";
    }
    return NULL;
}

kpca_solver_options kpca_options_solver(const kpca_options *options)
{
    return (kpca_solver_options){options->solver, (size_t)options->rank, (double)options->memory,
                                 options->seed};
}

kpca_variant kpca_options_variant(const kpca_options *options)
{
    return options->centered ? KPCA_CENTERED : KPCA_UNCENTERED;
}

static kpca_status check_kernel(const kpca_options *options, kpca_error *err)
{
    const kpca_kernel kernel = {options->kernel, options->sigma == 0 ? 1 : options->sigma,
                                options->degree, options->offset};
    const kpca_status status = kpca_kernel_check(&kernel, err);
    if (status != KPCA_OK) {
        return status;
    }
    if (!kpca_kernel_has_width(kernel.type) && (options->sigma != 0 || options->per_column)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "the %s kernel has no width; leave sigma out",
                         kpca_kernel_name(kernel.type));
    }
    if (options->per_column && options->sigma != 0) {
        return kpca_fail(err, KPCA_ERR_USAGE, "give either sigma or per-column widths, not both");
    }
    return KPCA_OK;
}

kpca_status kpca_options_check(const kpca_options *options, kpca_error *err)
{
    if (!kpca_solver_name(options->solver)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "unknown solver; use a kpca_solver");
    }
    if (!kpca_estimator_name(options->estimator)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "unknown estimator; use a kpca_estimator");
    }
    if (!(options->rho >= 0 && isfinite(options->rho))) {
        return kpca_fail(err, KPCA_ERR_USAGE, "rho is %g; give a positive number", options->rho);
    }
    if (options->rho > 0 && options->estimator != KPCA_ESTIMATOR_RIDGE) {
        return kpca_fail(err, KPCA_ERR_USAGE, "rho is ridge's penalty; set the estimator to ridge");
    }
    if (options->components < -1 || options->threads < 0) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "a count of components or threads is negative; give 0 or more");
    }
    if (options->memory == 0) {
        return kpca_fail(err, KPCA_ERR_USAGE, "the memory to plan within is 0; give a size");
    }
    return check_kernel(options, err);
}
