/* Medians and 5-95% bands over the trials. */
#ifndef KPCA_EXPERIMENT_BANDS_H
#define KPCA_EXPERIMENT_BANDS_H

#include "experiment/experiment.h"

/* Runs the trials after the experiment's first, and summarizes them all. */
kpca_status kpca_run_trials(kpca_experiment *experiment, const kpca_runtime *runtime,
                            kpca_error *err);

#endif
