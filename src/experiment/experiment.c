#include "experiment/experiment.h"

#include "base/blas_threads.h"
#include "base/machine.h"
#include "diagnose/verdicts.h"
#include "experiment/bands.h"
#include "experiment/claims.h"
#include "experiment/trial.h"

#include <limits.h>
#include <stdlib.h>

enum {
    MAX_TRIALS = 100000,
    ONE_THREAD_ROWS = 300 /* Training and test rows for which threads cost more than they save. */
};

kpca_experiment_options kpca_experiment_defaults(void)
{
    return (kpca_experiment_options){
        .n = 100,
        .trials = 1,
        .noise = 0.1,
        .psi_width = 0.2,
        .sigma = 0.2,
        .kernel = KPCA_KERNEL_GAUSSIAN,
        .solver = {.solver = KPCA_SOLVER_AUTO, .memory = KPCA_DEFAULT_MEMORY, .seed = 1}};
}

static kpca_status check_options(const kpca_experiment_options *options, kpca_error *err)
{
    if (options->kernel != KPCA_KERNEL_GAUSSIAN && options->kernel != KPCA_KERNEL_LINEAR) {
        return kpca_fail(
            err, KPCA_ERR_USAGE,
            "the experiment takes --kernel gaussian or linear; use analyze for others");
    }
    if (options->n < 2) {
        return kpca_fail(err, KPCA_ERR_USAGE, "--n is %zu; give at least 2", options->n);
    }
    if (options->trials < 1 || options->trials > MAX_TRIALS) {
        return kpca_fail(err, KPCA_ERR_USAGE, "--trials is %zu; give 1 to %d", options->trials,
                         MAX_TRIALS);
    }
    if (!(options->noise >= 0 && options->noise <= 1e50)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "--noise is %g; give 0 to 1e50", options->noise);
    }
    if (!(options->psi_width >= 1e-50 && options->psi_width <= 1e50)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "--psi-width is %g; give 1e-50 to 1e50",
                         options->psi_width);
    }
    const kpca_kernel kernel = {.type = options->kernel, .sigma = options->sigma};
    return kpca_kernel_check(&kernel, err);
}

static kpca_status check_size(const kpca_experiment_options *options, kpca_error *err)
{
    const double test_bytes = 5 * (double)options->n_test * sizeof(double);
    const kpca_status status =
        kpca_solver_check_size(&options->solver, options->kernel, options->n, 2, err);
    if (status == KPCA_OK && (options->n_test > INT_MAX || !kpca_machine_can_hold(test_bytes))) {
        return kpca_fail(err, KPCA_ERR_MEMORY,
                         "%zu test rows need %.3g GB of memory, too much here; lower --n-test",
                         options->n_test, test_bytes / 1e9);
    }
    return status;
}

kpca_status kpca_experiment_check(const kpca_experiment_options *options, kpca_error *err)
{
    kpca_experiment_options filled = *options;
    filled.n_test = options->n_test > 0 ? options->n_test : options->n;
    const kpca_status status = check_options(options, err);
    return status == KPCA_OK ? check_size(&filled, err) : status;
}

static kpca_status run_first_trial(kpca_experiment *experiment, kpca_runtime runtime,
                                   kpca_error *err)
{
    const kpca_experiment_options *options = &experiment->options;
    runtime.threads = options->n + options->n_test <= ONE_THREAD_ROWS ? 1 : runtime.threads;
    const kpca_blas_limit limit = kpca_blas_limit_threads(runtime.threads);
    const kpca_status status = kpca_trial_run(&experiment->first, options, 0, &runtime, err);
    kpca_blas_lift_limit(limit);
    return status;
}

kpca_status kpca_experiment_run(kpca_experiment *experiment, const kpca_experiment_options *options,
                                const kpca_runtime *runtime, kpca_notes *notes, kpca_error *err)
{
    *experiment = (kpca_experiment){.options = *options};
    experiment->options.n_test = options->n_test > 0 ? options->n_test : options->n;
    kpca_status status = kpca_experiment_check(options, err);
    if (status == KPCA_OK) {
        status = run_first_trial(experiment, *runtime, err);
    }
    if (status == KPCA_OK) {
        const kpca_runtime stage = kpca_runtime_stage(runtime, "running the other trials");
        status = kpca_run_trials(experiment, &stage, err);
    }
    if (status != KPCA_OK) {
        kpca_experiment_free(experiment);
        return status;
    }
    kpca_judge_claims(&experiment->first, experiment->claims, notes);
    kpca_judge_solver(&experiment->first.pipeline.variants[KPCA_CENTERED].spectrum, options->solver,
                      notes);
    return KPCA_OK;
}

void kpca_experiment_free(kpca_experiment *experiment)
{
    kpca_trial_free(&experiment->first);
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        kpca_matrix_free(&experiment->trials[v].measures);
        free(experiment->trials[v].eigenvalues);
        free(experiment->trials[v].test_errors);
    }
    *experiment = (kpca_experiment){0};
}
