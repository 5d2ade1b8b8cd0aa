#include "experiment/sweep.h"

#include <stdlib.h>
#include <string.h>

const char *kpca_sweep_name(kpca_sweep_setting setting)
{
    static const char *const names[KPCA_SWEEP_SETTINGS] = {"sigma", "n", "noise", "psi-width"};
    return names[setting];
}

static kpca_experiment_options options_at(kpca_experiment_options options,
                                          kpca_sweep_setting setting, double value)
{
    switch (setting) {
    case KPCA_SWEEP_SIGMA:
        options.sigma = value;
        break;
    case KPCA_SWEEP_N:
        options.n = (size_t)value;
        break;
    case KPCA_SWEEP_NOISE:
        options.noise = value;
        break;
    default:
        options.psi_width = value;
    }
    return options;
}

static kpca_status run_point(kpca_sweep_point *point, kpca_experiment_options options,
                             const kpca_runtime *runtime, kpca_error *err)
{
    kpca_experiment experiment;
    const kpca_status status = kpca_experiment_run(&experiment, &options, runtime, NULL, err);
    if (status != KPCA_OK) {
        return status;
    }
    for (kpca_measure m = 0; m < KPCA_MEASURES; m++) {
        for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
            point->medians[m][v] = experiment.trials[v].measure_bands[m].median;
        }
    }
    memcpy(point->claims, experiment.claims, sizeof point->claims);
    kpca_experiment_free(&experiment);
    return KPCA_OK;
}

static int compare_points(const void *left, const void *right)
{
    const double a = ((const kpca_sweep_point *)left)->value;
    const double b = ((const kpca_sweep_point *)right)->value;
    return (a > b) - (a < b);
}

kpca_status kpca_experiment_sweep_run(kpca_experiment_sweep *sweep,
                                      const kpca_experiment_options *options,
                                      const kpca_runtime *runtime, kpca_error *err)
{
    qsort(sweep->points, sweep->count, sizeof *sweep->points, compare_points);
    kpca_status status = KPCA_OK;
    for (size_t i = 0; status == KPCA_OK && i < sweep->count; i++) {
        const kpca_experiment_options each =
            options_at(*options, sweep->setting, sweep->points[i].value);
        status = kpca_experiment_check(&each, err);
    }
    const kpca_runtime stage = kpca_runtime_stage(runtime, "sweeping");
    for (size_t i = 0; status == KPCA_OK && i < sweep->count; i++) {
        kpca_sweep_point *point = &sweep->points[i];
        const kpca_runtime held = kpca_runtime_hold(&stage, (double)i / (double)sweep->count);
        status = run_point(point, options_at(*options, sweep->setting, point->value), &held, err);
    }
    return status;
}
