/* What --online and --sweep add to the experiment's files. `run` is a kpca_experiment. */
#ifndef KPCA_REPORT_EXPERIMENT_EXTRAS_H
#define KPCA_REPORT_EXPERIMENT_EXTRAS_H

#include "experiment/experiment.h"
#include "report/json.h"

#include <stdio.h>

bool kpca_has_learning(const void *run);
void kpca_write_learning_names(FILE *out, const void *run);
void kpca_write_learning(FILE *out, const void *run);

bool kpca_has_sweep(const void *run);
void kpca_write_sweep(FILE *out, const void *run);

/* Each of these adds nothing for what did not run. */
void kpca_write_extra_marks(FILE *out, const kpca_experiment *experiment);
void kpca_summarize_extras(kpca_json root, const kpca_experiment *experiment);

#endif
