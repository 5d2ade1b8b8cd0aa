/* One draw of the experiment. */
#ifndef KPCA_EXPERIMENT_TRIAL_H
#define KPCA_EXPERIMENT_TRIAL_H

#include "experiment/experiment.h"

/* The draws depend on the seed and `index` alone. Takes checked options, with n_test filled in.
 * Leaves *trial empty on failure. */
kpca_status kpca_trial_run(kpca_trial *trial, const kpca_experiment_options *options, size_t index,
                           const kpca_runtime *runtime, kpca_error *err);
void kpca_trial_free(kpca_trial *trial);

#endif
