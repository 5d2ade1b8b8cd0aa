/* --online and --sweep: their settings, and their parts of the experiment's screen. */
#ifndef KPCA_CLI_EXPERIMENT_EXTRAS_H
#define KPCA_CLI_EXPERIMENT_EXTRAS_H

#include "base/text.h"
#include "cli/arguments.h"
#include "experiment/learning.h"
#include "experiment/sweep.h"

/* Refuses what the kernel rules out, and sets the sweep's values; none if it is not asked for. */
kpca_status kpca_extra_settings(kpca_experiment_sweep *sweep, const kpca_arguments *arguments,
                                kpca_error *err);

void kpca_add_learning_screen(kpca_text *text, const kpca_learning *learning);
void kpca_add_sweep_screen(kpca_text *text, const kpca_experiment_sweep *sweep, size_t trials);

#endif
