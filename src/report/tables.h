/* The contents of each CSV file. */
#ifndef KPCA_REPORT_TABLES_H
#define KPCA_REPORT_TABLES_H

#include "report/catalog.h"
#include "report/csv.h"

/* Writes one of a run's tables; `run` is a kpca_experiment or a kpca_data_run. */
typedef void (*kpca_table_fn)(kpca_output *out, kpca_file file, const void *run);

void kpca_experiment_table(kpca_output *out, kpca_file file, const void *run);
void kpca_data_table(kpca_output *out, kpca_file file, const void *run);

/* What both kinds of run share. `theory` has an entry for each variant, or is NULL. */
void kpca_spectrum_table(kpca_output *out, const kpca_pipeline *pipeline);
void kpca_contributions_table(kpca_output *out, const kpca_pipeline *pipeline,
                              const kpca_theory *theory);
void kpca_errors_table(kpca_output *out, const kpca_pipeline *pipeline);

/* The start of figure_marks.csv, for the caller to extend. */
void kpca_pipeline_marks(kpca_output *out, const kpca_pipeline *pipeline);

#endif
