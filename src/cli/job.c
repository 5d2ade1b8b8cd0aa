#include "cli/job.h"

#include "base/json_text.h"
#include "base/memory.h"
#include "cli/flags.h"
#include "cli/settings.h"

#include <string.h>

kpca_status kpca_job_start(kpca_job *job, const kpca_arguments *arguments, kpca_error *err)
{
    *job = (kpca_job){.options = kpca_analysis_settings(arguments),
                      .source = kpca_dataset_settings(arguments)};
    job->inputs[0] = kpca_file_behind(job->source.path);
    job->inputs[1] = kpca_file_behind(job->source.test_path);
    return kpca_options_check(&job->options, err);
}

static kpca_data data_of(const kpca_rows *rows, const kpca_coding *coding)
{
    return (kpca_data){.size = sizeof(kpca_data),
                       .x = rows->x.data,
                       .rows = rows->x.rows,
                       .cols = rows->x.cols,
                       .y = coding->target_count > 0 ? rows->y.data : NULL,
                       .targets = coding->target_count,
                       .classes = kpca_coding_classifies(coding) ? coding->targets->level_count : 0,
                       .column_major = 1,
                       .groups = rows->groups,
                       .signal = rows->signal,
                       .lines = rows->lines};
}

/* The coding travels with the model as its metadata. */
static kpca_status learn_from_dataset(kpca_job *job, kpca_learner learn,
                                      const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_coding *coding = &job->dataset.coding;
    kpca_input *inputs = kpca_alloc(coding->input_count, sizeof *inputs);
    const char **target_names = kpca_alloc(coding->target_count, sizeof *target_names);
    kpca_text metadata = {0};
    kpca_coding_to_json(&metadata, coding);
    kpca_status status = KPCA_OK;
    if (inputs && target_names && !metadata.failed) {
        for (size_t i = 0; i < coding->input_count; i++) {
            const kpca_coded_column *input = &coding->inputs[i];
            inputs[i] = (kpca_input){input->name, input->kind, input->level_count,
                                     (const char *const *)input->levels};
        }
        for (size_t t = 0; t < coding->target_count; t++) {
            target_names[t] = coding->targets[t].name;
        }
        kpca_data train = data_of(&job->dataset.train, coding);
        const kpca_data test = data_of(&job->dataset.test, coding);
        train.inputs = inputs;
        train.input_count = coding->input_count;
        train.target_names = target_names;
        train.labels = train.classes > 0 ? (const char *const *)coding->targets->levels : NULL;
        train.metadata = metadata.data;
        kpca_options options = job->options;
        options.threads = (int)runtime->threads;
        options.progress = runtime->progress;
        options.listener = runtime->listener;
        status =
            learn(&train, test.rows > 0 ? &test : NULL, &options, &job->model, &job->report, err);
    } else {
        status = kpca_out_of_memory(err);
    }
    kpca_text_free(&metadata);
    free(target_names);
    free(inputs);
    return status;
}

static void adopt_notes(kpca_notes *notes, kpca_severity severity, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *note = json_array_get(list, i);
        kpca_notes_add(notes, severity, json_string_value(json_object_get(note, "code")), "%s",
                       json_string_value(json_object_get(note, "message")));
    }
}

kpca_status kpca_job_run(kpca_job *job, kpca_learner learn, kpca_invocation *call, kpca_error *err)
{
    kpca_status status =
        kpca_dataset_read(&job->dataset, &job->source, &call->runtime, &call->notes, err);
    if (status == KPCA_OK) {
        status = learn_from_dataset(job, learn, &call->runtime, err);
    }
    json_t *summary = NULL;
    if (status == KPCA_OK) {
        const char *json = kpca_report_json(job->report);
        status = kpca_json_read(&summary, json, strlen(json), 0, err);
    }
    adopt_notes(&call->notes, KPCA_NOTE, json_object_get(summary, "notes"));
    adopt_notes(&call->notes, KPCA_WARNING, json_object_get(summary, "warnings"));
    kpca_respell_notes(&call->notes);
    json_decref(summary);
    return status;
}

kpca_data_run kpca_job_results(const kpca_job *job)
{
    return (kpca_data_run){.source = &job->source,
                           .dataset = &job->dataset,
                           .options = &job->options,
                           .report = job->report,
                           .model = job->model};
}

void kpca_job_free(kpca_job *job)
{
    kpca_model_free(job->model);
    kpca_report_free(job->report);
    kpca_dataset_free(&job->dataset);
}
