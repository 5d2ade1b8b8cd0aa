#include "base/atomic_file.h"
#include "cli/data_screen.h"
#include "cli/job.h"
#include "cli/signals.h"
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
    const kpca_status status = kpca_atomic_check(path, kpca_model_format.magic, err);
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
    kpca_status status = compose_output(call, run, err);
    if (status == KPCA_OK) {
        (void)kpca_runtime_stage(&call->runtime, "saving the model");
        (void)kpca_signals_defer();
        status = kpca_model_save(run->model, run->model_path, err);
        kpca_signals_resume();
    }
    return status;
}

kpca_status kpca_command_fit(kpca_invocation *call, kpca_error *err)
{
    kpca_job job;
    const char *model_path = call->arguments.values[KPCA_OPT_MODEL].text;
    kpca_status status = kpca_job_start(&job, &call->arguments, err);
    if (status == KPCA_OK) {
        status = check_model_path(model_path, job.inputs, err);
    }
    if (status == KPCA_OK) {
        status = kpca_job_run(&job, kpca_train, call, err);
    }
    if (status == KPCA_OK) {
        kpca_data_run run = kpca_job_results(&job);
        run.model_path = model_path;
        status = deliver(call, &run, err);
    }
    kpca_job_free(&job);
    return status;
}
