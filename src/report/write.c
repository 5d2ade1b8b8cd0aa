/* Writes a run's results. */
#include "report/csv.h"
#include "report/earlier_run.h"
#include "report/gnuplot.h"
#include "report/manifest.h"
#include "report/page_figures.h"
#include "report/summary.h"

#include <unistd.h>

enum {
    ROWS_WORTH_THREADS = 5000
};

typedef struct {
    const kpca_outputs *outputs;
    const void *run; /* NULL while the run is still to come. */
    json_t *summary;
    kpca_folder folder;
    kpca_file_list incoming;
    kpca_file_list outgoing, staying; /* The earlier run's files. Those that are inputs stay. */
} results;

/* Opens the folder, which the caller closes whatever the outcome. The names of figures must be free
 * even if none is drawn now, or the next run could take the user's files for this one's. */
static kpca_status plan(results *self, const kpca_destination *destination, kpca_error *err)
{
    kpca_status status = kpca_folder_open(&self->folder, destination, err);
    if (status != KPCA_OK) {
        return status;
    }
    kpca_earlier_run earlier;
    status = kpca_earlier_run_read(&self->folder, &earlier, err);
    json_decref(earlier.summary);
    for (size_t i = 0; i < earlier.intact.count; i++) {
        const kpca_listed_file *file = &earlier.intact.items[i];
        kpca_file_list_add(kpca_is_input(&self->folder, file->name) ? &self->staying
                                                                    : &self->outgoing,
                           file->name, file->checksum);
    }
    kpca_file_list_add(&self->outgoing, KPCA_MANIFEST_NAME, 0);
    kpca_file_list_of_run(&self->incoming, self->outputs, self->run);
    return status == KPCA_OK
               ? kpca_check_names_are_free(&self->folder, &earlier, &self->incoming, err)
               : status;
}

kpca_status kpca_destination_check(const kpca_destination *destination, const kpca_outputs *outputs,
                                   kpca_error *err)
{
    kpca_status status = kpca_folder_probe(destination, err);
    if (status == KPCA_OK && access(destination->directory, F_OK) == 0) {
        results self = {.outputs = outputs};
        status = plan(&self, destination, err);
        kpca_folder_close(&self.folder);
    }
    return status;
}

typedef struct {
    const kpca_table_output *table;
    const results *of;
    bool *whole;
} table_to_write;

static void write_table(FILE *out, const void *contents)
{
    const table_to_write *self = contents;
    const kpca_table_output *table = self->table;
    const void *run = self->of->run;
    if (table->find) {
        *self->whole = kpca_csv_table(out, table->find(run, table->name), table->added, run);
        return;
    }
    kpca_csv_names(out, table->columns);
    if (table->more_columns) {
        table->more_columns(out, run);
    }
    (void)fputc('\n', out);
    if (table->restate) {
        *self->whole = table->restate(out, self->of->summary);
    } else {
        table->write(out, run);
    }
}

static kpca_status stage_table(void *shared, const kpca_task *task)
{
    const results *self = shared;
    bool whole = true;
    const table_to_write contents = {&self->outputs->tables[task->index], self, &whole};
    if (!kpca_table_applies(contents.table, self->run)) {
        return KPCA_OK;
    }
    const kpca_status status =
        kpca_folder_write(&self->folder, contents.table->name, write_table, &contents, task->err);
    return whole ? status : kpca_out_of_memory(task->err);
}

static kpca_status summarize(results *self, const kpca_notes *notes, kpca_error *err)
{
    json_decref(self->summary);
    self->summary = self->outputs->summary(self->run, notes);
    return self->summary ? KPCA_OK : kpca_out_of_memory(err);
}

static kpca_status stage_tables(results *self, const kpca_runtime *runtime, kpca_error *err)
{
    size_t count = 0;
    while (self->outputs->tables[count].name) {
        count++;
    }
    const size_t at_once = self->outputs->rows(self->run) < ROWS_WORTH_THREADS ? 1 : count;
    return kpca_parallel_dynamic(runtime, at_once, count, stage_table, self, err);
}

/* Where gnuplot is missing or broken, a long analysis is still worth having. */
static kpca_status stage_figures(results *self, kpca_notes *notes, const kpca_runtime *runtime,
                                 kpca_error *err)
{
    const kpca_drawing_request request = {.folder = &self->folder,
                                          .summary = self->summary,
                                          .outputs = self->outputs,
                                          .tables = &self->incoming,
                                          .tables_staged = true};
    kpca_error cause = {""};
    const char *note_code = NULL;
    const kpca_status status = kpca_draw_figures(&request, runtime, &note_code, &cause);
    if (note_code) {
        kpca_notes_add(notes, KPCA_NOTE, note_code, "no figures were drawn: %s", cause.message);
        return summarize(self, notes, err);
    }
    return status == KPCA_OK ? KPCA_OK : kpca_fail(err, status, "%s", cause.message);
}

static kpca_status stage_summary_and_page(const results *self, kpca_error *err)
{
    kpca_text text = {0};
    kpca_status status = kpca_summary_print(self->summary, &text, err);
    if (status == KPCA_OK) {
        status = kpca_folder_put(&self->folder, KPCA_SUMMARY_NAME, &text, err);
    }
    if (status == KPCA_OK) {
        status = kpca_stage_page(&self->folder, self->outputs, self->summary, err);
    }
    kpca_text_free(&text);
    return status;
}

kpca_status kpca_write_results(const kpca_destination *destination, const kpca_outputs *outputs,
                               const void *run, kpca_notes *notes, const kpca_runtime *runtime,
                               kpca_error *err)
{
    const kpca_runtime writing = kpca_runtime_stage(runtime, "writing the results");
    kpca_status status = kpca_folder_make(destination, err);
    if (status != KPCA_OK) {
        return status;
    }
    results self = {.outputs = outputs, .run = run};
    status = plan(&self, destination, err);
    if (status == KPCA_OK) {
        status = summarize(&self, notes, err);
    }
    if (status == KPCA_OK) {
        status = kpca_folder_stage(&self.folder, err);
    }
    if (status == KPCA_OK) {
        status = stage_tables(&self, &writing, err);
    }
    if (status == KPCA_OK && destination->figures) {
        status = stage_figures(&self, notes, runtime, err);
    }
    if (status == KPCA_OK) {
        status = stage_summary_and_page(&self, err);
    }
    if (status == KPCA_OK) {
        status = kpca_manifest_stage(&self.folder, &self.staying, &self.incoming, err);
    }
    if (status == KPCA_OK) {
        status = kpca_folder_commit(&self.folder, &self.outgoing, err);
    }
    kpca_folder_close(&self.folder);
    json_decref(self.summary);
    return status;
}
