/* summary.json as a tree, and the parts that all kinds of run share. */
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

/* A tree with the keys that open every summary: the program, its version and the command. */
kpca_json kpca_summary_start(bool *failed, const char *command);

void kpca_summary_solver_settings(kpca_json settings, const kpca_solver_options *options);

/* Adds the warnings and notes, and returns the tree; or releases it, if anything failed. */
json_t *kpca_summary_finish(kpca_json root, const kpca_notes *notes);

#endif
