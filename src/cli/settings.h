/* What the arguments mean: the options of each layer below. */
#ifndef KPCA_CLI_SETTINGS_H
#define KPCA_CLI_SETTINGS_H

#include "cli/arguments.h"
#include "dataset/dataset.h"
#include "experiment/experiment.h"

/* KPCA_ERR_USAGE if options contradict each other; a warning for one that has no effect. */
kpca_status kpca_settings_check(const kpca_arguments *arguments, kpca_notes *notes,
                                kpca_error *err);

kpca_experiment_options kpca_experiment_settings(const kpca_arguments *arguments);
kpca_options kpca_analysis_settings(const kpca_arguments *arguments);
kpca_dataset_options kpca_dataset_settings(const kpca_arguments *arguments);
kpca_dialect kpca_dialect_settings(const kpca_arguments *arguments);

#endif
