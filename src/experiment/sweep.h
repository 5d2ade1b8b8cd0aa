/* The experiment again at each value of one setting, on the same random draws. */
#ifndef KPCA_EXPERIMENT_SWEEP_H
#define KPCA_EXPERIMENT_SWEEP_H

#include "experiment/experiment.h"

enum {
    KPCA_MOST_SWEEP_VALUES = 64
};

/* The figure's script knows these by their numbers. */
typedef enum {
    KPCA_SWEEP_SIGMA,
    KPCA_SWEEP_N,
    KPCA_SWEEP_NOISE,
    KPCA_SWEEP_PSI_WIDTH,
    KPCA_SWEEP_SETTINGS
} kpca_sweep_setting;

/* The name of the setting's option. */
const char *kpca_sweep_name(kpca_sweep_setting setting);

typedef struct {
    double value;
    double medians[KPCA_MEASURES][KPCA_VARIANTS];
    kpca_claim claims[KPCA_CLAIMS]; /* Judged on the first trial. */
} kpca_sweep_point;

typedef struct kpca_experiment_sweep {
    kpca_sweep_setting setting;
    size_t count;
    kpca_sweep_point points[KPCA_MOST_SWEEP_VALUES];
} kpca_experiment_sweep;

/* The caller sets the setting, the count and each point's value. The points are sorted by it. */
kpca_status kpca_experiment_sweep_run(kpca_experiment_sweep *sweep,
                                      const kpca_experiment_options *options,
                                      const kpca_runtime *runtime, kpca_error *err);

#endif
