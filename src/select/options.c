#include "select/options.h"

#include "regression/estimator.h"

#include <math.h>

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
    if (options->kernel == KPCA_KERNEL_LEARNED) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "the learned kernel has no name to ask by; use `best`");
    }
    const kpca_kernel kernel = {.type = options->kernel,
                                .sigma = options->sigma == 0 ? 1 : options->sigma,
                                .degree = options->degree,
                                .offset = options->offset};
    const kpca_status status = kpca_kernel_check(&kernel, err);
    if (status != KPCA_OK) {
        return status;
    }
    if (!kpca_kernel_has_width(kernel.type) && (options->sigma != 0 || options->per_column)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "the %s kernel has no width; leave `sigma` out",
                         kpca_kernel_name(kernel.type));
    }
    if (options->per_column && options->sigma != 0) {
        return kpca_fail(err, KPCA_ERR_USAGE, "give either sigma or per-column widths, not both");
    }
    if (options->impute && kernel.type == KPCA_KERNEL_PRECOMPUTED) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "a precomputed kernel must have every value; leave `impute` out");
    }
    return KPCA_OK;
}

/* The first option that is set although `best` decides it, or NULL. */
static const char *contradicts_best(const kpca_options *options)
{
    if (options->kernel != KPCA_KERNEL_GAUSSIAN) {
        return "the kernel";
    }
    if (options->sigma != 0 || options->per_column) {
        return "the widths";
    }
    if (options->rho != 0) {
        return "ridge's penalty";
    }
    if (!options->standardize) {
        return "how the inputs are scaled";
    }
    return options->centered ? NULL : "the centering";
}

kpca_status kpca_check_options(const kpca_options *options, kpca_error *err)
{
    if (!kpca_solver_name(options->solver)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "unknown solver; use a kpca_solver");
    }
    if (!kpca_estimator_of(options->estimator)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "unknown estimator; use a kpca_estimator");
    }
    if (options->best && contradicts_best(options)) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "`best` chooses %s itself; leave that option out, or turn `best` off",
                         contradicts_best(options));
    }
    if (!(options->rho >= 0 && isfinite(options->rho))) {
        return kpca_fail(err, KPCA_ERR_USAGE, "`rho` is %g; give a positive number", options->rho);
    }
    if (options->rho > 0 && options->estimator != KPCA_ESTIMATOR_RIDGE) {
        return kpca_fail(err, KPCA_ERR_USAGE, "`rho` is ridge's penalty; use `estimator=ridge`");
    }
    if (options->components < -1 || options->threads < 0) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "a count of components or threads is negative; give 0 or more");
    }
    if (options->folds < 0 || options->folds == 1) {
        return kpca_fail(err, KPCA_ERR_USAGE, "`folds` is %d; give 2 or more", options->folds);
    }
    if (options->memory == 0) {
        return kpca_fail(err, KPCA_ERR_USAGE, "the memory limit is 0; give a size");
    }
    return check_kernel(options, err);
}
