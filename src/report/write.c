/* Writes a run's results. */
#include "report/gnuplot.h"
#include "report/manifest.h"
#include "report/page.h"
#include "report/summary.h"
#include "report/tables.h"

#include <unistd.h>

enum {
    ROWS_WORTH_THREADS = 5000
};

typedef struct {
    kpca_table_fn write_table;
    const void *run;
    size_t rows;
    unsigned parts;
    kpca_folder folder;
    kpca_name_set outgoing;
    kpca_manifest manifest;
} results;

kpca_status kpca_destination_check(const kpca_destination *destination, kpca_error *err)
{
    kpca_status status = kpca_folder_probe(destination, err);
    if (status != KPCA_OK || access(destination->directory, F_OK) != 0) {
        return status;
    }
    const unsigned parts = destination->experiment ? KPCA_PART_EXPERIMENT : KPCA_PART_ANALYSIS;
    kpca_folder folder;
    kpca_name_set outgoing;
    kpca_manifest kept;
    status = kpca_folder_open(&folder, destination, err);
    if (status == KPCA_OK) {
        status = kpca_plan_replacement(&folder, parts, &outgoing, &kept, err);
    }
    kpca_folder_close(&folder);
    return status;
}

static kpca_status stage_table(void *shared, const kpca_task *task)
{
    results *self = shared;
    const kpca_file file = (kpca_file)task->index;
    const kpca_destination *destination = self->folder.destination;
    if (!kpca_files_have(kpca_files_of(self->parts), file)) {
        return KPCA_OK;
    }
    kpca_output out;
    kpca_output_open(&out, self->folder.staging, kpca_result_name(file), destination->interrupted);
    self->write_table(&out, file, self->run);
    const int failure = kpca_output_close(&out);
    self->manifest.checksums[file] = out.checksum;
    return failure ? kpca_write_failure(destination, kpca_result_name(file), failure, task->err)
                   : KPCA_OK;
}

/* Opens the folder, which the caller closes whatever the outcome, and stages the tables. */
static kpca_status begin(results *self, const kpca_destination *destination,
                         const kpca_runtime *runtime, kpca_error *err)
{
    self->folder = (kpca_folder){.directory = -1, .staging = -1};

    kpca_runtime writing = kpca_runtime_stage(runtime, "writing the results");
    kpca_status status = kpca_folder_make(destination, err);
    if (status == KPCA_OK) {
        status = kpca_folder_open(&self->folder, destination, err);
    }
    if (status == KPCA_OK) {
        status = kpca_plan_replacement(&self->folder, self->parts, &self->outgoing, &self->manifest,
                                       err);
    }
    if (status == KPCA_OK) {
        status = kpca_folder_stage(&self->folder, err);
    }
    if (status == KPCA_OK) {
        self->manifest.files |= kpca_files_of(self->parts);
        writing.threads = self->rows < ROWS_WORTH_THREADS ? 1 : writing.threads;
        status = kpca_parallel_for(&writing, KPCA_TABLES, stage_table, self, err);
    }
    return status;
}

/* Stages the summary, which may be NULL for want of memory, and commits. */
static kpca_status finish(results *self, json_t *summary, kpca_error *err)
{
    kpca_text text = {0};
    kpca_status status = kpca_summary_print(summary, &text, err);
    if (status == KPCA_OK) {
        status = kpca_folder_put(&self->folder, kpca_result_name(KPCA_FILE_SUMMARY), &text,
                                 &self->manifest.checksums[KPCA_FILE_SUMMARY], err);
    }
    kpca_text_free(&text);
    if (status == KPCA_OK) {
        status = kpca_manifest_stage(&self->folder, &self->manifest, err);
    }
    if (status == KPCA_OK) {
        kpca_name_set_add(&self->outgoing, KPCA_MANIFEST_NAME);
        status = kpca_folder_commit(&self->folder, &self->outgoing, err);
    }
    return status;
}

kpca_status kpca_write_experiment(const kpca_destination *destination,
                                  const kpca_experiment *experiment, const kpca_notes *notes,
                                  const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_experiment_options *options = &experiment->options;
    results self = {.write_table = kpca_experiment_table,
                    .run = experiment,
                    .rows = options->n + options->n_test,
                    .parts = KPCA_PART_EXPERIMENT | (options->trials > 1 ? KPCA_PART_TRIALS : 0U)};
    kpca_status status = begin(&self, destination, runtime, err);
    if (status == KPCA_OK) {
        json_t *summary = kpca_experiment_tree(experiment, notes);
        status = finish(&self, summary, err);
        json_decref(summary);
    }
    kpca_folder_close(&self.folder);
    return status;
}

/* Where gnuplot is missing or broken, a long analysis is still worth having. */
static kpca_status stage_figures(const results *self, const kpca_data_run *run, kpca_notes *notes,
                                 const kpca_runtime *runtime, kpca_error *err)
{
    json_t *summary = kpca_data_tree(run, NULL);
    if (!summary) {
        return kpca_out_of_memory(err);
    }
    const kpca_drawing_request request = {
        .folder = &self->folder, .summary = summary, .parts = self->parts, .tables_staged = true};
    kpca_error cause = {""};
    const char *excuse = NULL;
    const kpca_status status = kpca_draw_figures(&request, runtime, &excuse, &cause);
    json_decref(summary);
    if (excuse) {
        kpca_notes_add(notes, KPCA_NOTE, excuse, "no figures were drawn: %s", cause.message);
        return KPCA_OK;
    }
    return status == KPCA_OK ? KPCA_OK : kpca_fail(err, status, "%s", cause.message);
}

kpca_status kpca_write_analysis(const kpca_destination *destination, const kpca_data_run *run,
                                kpca_notes *notes, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_analysis *analysis = run->analysis;
    results self = {.write_table = kpca_data_table,
                    .run = run,
                    .rows = analysis->n,
                    .parts = KPCA_PART_ANALYSIS | (analysis->scan.count > 0 ? KPCA_PART_SCAN : 0U) |
                             (analysis->curve.count > 0 ? KPCA_PART_CURVE : 0U)};
    kpca_status status = begin(&self, destination, runtime, err);
    if (status == KPCA_OK && destination->figures) {
        status = stage_figures(&self, run, notes, runtime, err);
    }
    json_t *summary = status == KPCA_OK ? kpca_data_tree(run, notes) : NULL;
    if (summary) {
        status = kpca_stage_page(&self.folder, summary, err);
    }
    if (status == KPCA_OK) {
        status = finish(&self, summary, err);
    }
    json_decref(summary);
    kpca_folder_close(&self.folder);
    return status;
}
