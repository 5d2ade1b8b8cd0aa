#include "base/atomic_file.h"
#include "cli/data_screen.h"
#include "cli/signals.h"
#include "cli/study.h"
#include "model/model_file.h"

static kpca_status check_model_path(const char *path, const char *const *inputs, kpca_error *err)
{
    for (const char *const *input = inputs; *input; input++) {
        if (kpca_same_file(path, *input)) {
            return kpca_fail(err, KPCA_ERR_IO,
                             "the model would overwrite the input '%s'; give --model another name",
                             path);
        }
    }
    (void)kpca_signals_defer(); /* The check makes a trial file. */
    const kpca_status status = kpca_atomic_check(path, KPCA_MODEL_MAGIC, err);
    kpca_signals_resume();
    return status;
}

static kpca_status compose_output(kpca_invocation *call, const kpca_data_run *run, kpca_error *err)
{
    if (kpca_given(&call->arguments, KPCA_OPT_JSON)) {
        return kpca_data_summary(run, &call->notes, &call->output, err);
    }
    kpca_add_fit_screen(&call->output, run, call->arguments.program);
    return kpca_output_status(call, err);
}

static kpca_status deliver(kpca_invocation *call, const kpca_data_run *run, kpca_error *err)
{
    kpca_model *model = NULL;
    kpca_text coding = {0};
    kpca_coding_to_json(&coding, &run->dataset->coding);
    kpca_status status = coding.failed
                             ? kpca_out_of_memory(err)
                             : kpca_model_from_analysis(&model, run->analysis, coding.data, err);
    kpca_text_free(&coding);
    if (status == KPCA_OK) {
        status = compose_output(call, run, err);
    }
    if (status == KPCA_OK) {
        (void)kpca_runtime_stage(&call->runtime, "saving the model");
        (void)kpca_signals_defer();
        status = kpca_model_save(model, run->model_path, err);
        kpca_signals_resume();
    }
    kpca_model_free(model);
    return status;
}

kpca_status kpca_command_fit(kpca_invocation *call, kpca_error *err)
{
    kpca_study study;
    const kpca_data_run run = {&study.source, &study.dataset, &study.analysis,
                               .model_path = call->arguments.values[KPCA_OPT_MODEL].text};
    kpca_status status = kpca_study_start(&study, &call->arguments, err);
    if (status == KPCA_OK) {
        status = check_model_path(run.model_path, study.inputs, err);
    }
    if (status == KPCA_OK) {
        status = kpca_study_run(&study, KPCA_TO_FIT, call, err);
    }
    if (status == KPCA_OK) {
        status = deliver(call, &run, err);
    }
    kpca_study_free(&study);
    return status;
}
