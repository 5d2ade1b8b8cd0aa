/* summary.json as a tree, and the parts that both kinds of run share. */
#ifndef KPCA_REPORT_SUMMARY_H
#define KPCA_REPORT_SUMMARY_H

#include "base/program.h"
#include "report/json.h"
#include "report/report.h"

/* NULL if memory runs out. notes may be NULL. */
json_t *kpca_experiment_tree(const kpca_experiment *experiment, const kpca_notes *notes);
json_t *kpca_data_tree(const kpca_data_run *run, const kpca_notes *notes);

/* Appends the tree's text to *json. A NULL tree is a failed allocation. */
kpca_status kpca_summary_print(json_t *tree, kpca_text *json, kpca_error *err);

/* The keys that open every summary: the version, the sizes, the kernel and the solver. */
void kpca_summary_head(kpca_json root, const char *command, const kpca_kernel *kernel,
                       const kpca_pipeline *pipeline, size_t n_test);

/* Adds the variant's object, for the caller to extend. */
kpca_json kpca_summary_variant(kpca_json root, const kpca_pipeline *pipeline, kpca_variant variant);

void kpca_summary_solver_settings(kpca_json settings, const kpca_solver_options *options);

/* Adds the warnings and notes, and returns the tree; or releases it, if anything failed. */
json_t *kpca_summary_finish(kpca_json root, const kpca_notes *notes);

#endif
