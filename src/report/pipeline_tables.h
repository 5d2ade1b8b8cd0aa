/* The rows of the tables that the experiment and `analyze` share. */
#ifndef KPCA_REPORT_PIPELINE_TABLES_H
#define KPCA_REPORT_PIPELINE_TABLES_H

#include "experiment/experiment.h"
#include "report/csv.h"

#define KPCA_SPECTRUM_COLUMNS "component,V"
#define KPCA_ERRORS_COLUMNS "components,V_train,V_loo,V_test"

void kpca_spectrum_rows(FILE *out, const kpca_pipeline *pipeline);
void kpca_errors_rows(FILE *out, const kpca_pipeline *pipeline);

/* component,V_observed; then V_signal if there is a signal; then V_theory,V_bound unless `trial` is
 * NULL. */
void kpca_contributions_rows(FILE *out, const kpca_pipeline *pipeline, const kpca_trial *trial);

/* The first rows of figure_marks.csv, for the caller to extend. */
void kpca_pipeline_marks(FILE *out, const kpca_pipeline *pipeline);

#endif
