/* Results as files and JSON. Nothing here prints. */
#ifndef KPCA_REPORT_REPORT_H
#define KPCA_REPORT_REPORT_H

#include "base/text.h"
#include "dataset/dataset.h"
#include "experiment/experiment.h"
#include "report/outputs.h"

#include <signal.h>

/* A run of `analyze` or `fit`. */
typedef struct {
    const kpca_dataset_options *source;
    const kpca_dataset *dataset;
    const kpca_options *options;
    const kpca_report *report;
    const kpca_model *model;
    const char *fit_command; /* Quoted for a shell; NULL for `fit`. */
    const char *model_path;  /* NULL for `analyze`. */
} kpca_data_run;

typedef struct {
    const char *directory;     /* Made, with its parents, if need be. */
    const char *const *inputs; /* NULL-terminated paths that must not be replaced; may be NULL. */
    bool figures;              /* Draw them, and put them in the page. */
    /* Once nonzero, writing stops soon, fails, and leaves the earlier results. May be NULL. */
    const volatile sig_atomic_t *interrupted;
} kpca_destination;

/* Refuses, before any long work, a destination that cannot be written or would replace an input. */
kpca_status kpca_destination_check(const kpca_destination *destination, const kpca_outputs *outputs,
                                   kpca_error *err);

/* Append summary.json's text, ending in a newline, to *json. */
kpca_status kpca_experiment_summary(const kpca_experiment *experiment, const kpca_notes *notes,
                                    kpca_text *json, kpca_error *err);
kpca_status kpca_data_summary(const kpca_data_run *run, const kpca_notes *notes, kpca_text *json,
                              kpca_error *err);

/* Replaces the results in the destination as a whole; after a failure the earlier ones are whole.
 * A missing gnuplot is no failure but a note. */
kpca_status kpca_write_results(const kpca_destination *destination, const kpca_outputs *outputs,
                               const void *run, kpca_notes *notes, const kpca_runtime *runtime,
                               kpca_error *err);

/* Draws the figures for the CSVs in the destination, as PNG, SVG and PDF, and appends their names
 * to *drawn, separated by ", ". Fails, saying what to install, without gnuplot. */
kpca_status kpca_plot(const kpca_destination *destination, kpca_text *drawn,
                      const kpca_runtime *runtime, kpca_error *err);

#endif
