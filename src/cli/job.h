/* What analyze and fit share: a table, read and analyzed as the arguments ask. */
#ifndef KPCA_CLI_JOB_H
#define KPCA_CLI_JOB_H

#include "cli/commands.h"
#include "report/report.h"

typedef struct {
    kpca_options options;
    kpca_dataset_options source;
    const char *inputs[3]; /* The files that no output may replace; NULL-terminated. */
    kpca_dataset dataset;
    kpca_model *model;
    kpca_report *report;
} kpca_job;

/* kpca_train or kpca_analyze. */
typedef kpca_status (*kpca_learner)(const kpca_data *train, const kpca_data *test,
                                    const kpca_options *options, kpca_model **model,
                                    kpca_report **report, kpca_error *err);

/* Checks the options, and reads nothing yet. Free the job whatever the outcome. */
kpca_status kpca_job_start(kpca_job *job, const kpca_arguments *arguments, kpca_error *err);

/* Reads the table and learns from it. Adds the notes of both steps to the call's. */
kpca_status kpca_job_run(kpca_job *job, kpca_learner learn, kpca_invocation *call, kpca_error *err);
kpca_data_run kpca_job_results(const kpca_job *job);
void kpca_job_free(kpca_job *job);

#endif
