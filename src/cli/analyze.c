#include "cli/data_screen.h"
#include "cli/signals.h"
#include "cli/suggested_fit.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The file's name without its folder, its extension, .gz, and dots that would hide a folder. */
static void stem_of(const char *path, char stem[NAME_MAX + 1])
{
    const char *file = kpca_file_behind(path);
    const char *slash = strrchr(file, '/');
    const char *name = slash ? slash + 1 : file;
    (void)snprintf(stem, NAME_MAX + 1, "%s", name + strspn(name, "."));

    char *extension = strrchr(stem, '.');
    if (extension && strcasecmp(extension, ".gz") == 0) {
        *extension = '\0';
        extension = strrchr(stem, '.');
    }
    if (extension) {
        *extension = '\0';
    }
    if (stem[0] == '\0') {
        (void)snprintf(stem, NAME_MAX + 1, "data");
    }
}

static kpca_status deliver(kpca_invocation *call, const kpca_data_run *run,
                           kpca_destination destination, kpca_error *err)
{
    const bool json = kpca_given(&call->arguments, KPCA_OPT_JSON);
    const size_t notes_before = call->notes.count;
    kpca_status status = KPCA_OK;
    if (json) {
        status = kpca_data_summary(run, &call->notes, &call->output, err);
    } else {
        kpca_add_analysis_screen(&call->output, run, destination.directory);
        status = kpca_output_status(call, err);
    }
    if (status == KPCA_OK) {
        destination.interrupted = kpca_signals_defer();
        status = kpca_write_results(&destination, &kpca_analyze_outputs, run, &call->notes,
                                    &call->runtime, err);
        kpca_signals_resume();
    }
    if (status == KPCA_OK && json && call->notes.count > notes_before) { /* No gnuplot, say. */
        kpca_text_free(&call->output);
        status = kpca_data_summary(run, &call->notes, &call->output, err);
    }
    return status;
}

kpca_status kpca_command_analyze(kpca_invocation *call, kpca_error *err)
{
    const kpca_arguments *arguments = &call->arguments;
    char stem[NAME_MAX + 1];
    stem_of(arguments->operands[0], stem);

    /* results/reference holds the committed run of the experiment. */
    char folder[sizeof stem + 32];
    (void)snprintf(folder, sizeof folder, KPCA_RESULTS_FOLDER "/%s%s", stem,
                   strcasecmp(stem, "reference") == 0 ? "-data" : "");

    kpca_job job;
    const char *out = arguments->values[KPCA_OPT_OUT].text;
    const kpca_destination destination = {.directory = out ? out : folder,
                                          .inputs = job.inputs,
                                          .figures = !kpca_given(arguments, KPCA_OPT_NO_FIGURES)};
    kpca_status status = kpca_job_start(&job, arguments, err);
    if (status == KPCA_OK) {
        (void)kpca_signals_defer(); /* The check makes a trial folder. */
        status = kpca_destination_check(&destination, &kpca_analyze_outputs, err);
        kpca_signals_resume();
    }
    if (status == KPCA_OK) {
        status = kpca_job_run(&job, kpca_analyze, call, err);
    }
    if (status == KPCA_OK) {
        kpca_text command = {0};
        kpca_add_fit_command(&command, arguments, &job, stem);
        kpca_data_run run = kpca_job_results(&job);
        run.fit_command = command.data;
        status = command.failed ? kpca_out_of_memory(err) : deliver(call, &run, destination, err);
        kpca_text_free(&command);
    }
    kpca_job_free(&job);
    return status;
}
