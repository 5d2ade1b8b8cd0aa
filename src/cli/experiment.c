#include "cli/commands.h"
#include "cli/experiment_extras.h"
#include "cli/experiment_screen.h"
#include "cli/flags.h"
#include "cli/settings.h"
#include "cli/signals.h"
#include "report/report.h"

enum {
    INSTANT_ROWS = 200
};

static kpca_status deliver(kpca_invocation *call, const kpca_experiment *experiment,
                           kpca_destination destination, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    if (kpca_given(&call->arguments, KPCA_OPT_JSON)) {
        status = kpca_experiment_summary(experiment, &call->notes, &call->output, err);
    } else {
        kpca_add_experiment_screen(&call->output, experiment, call->arguments.program,
                                   destination.directory);
        status = kpca_output_status(call, err);
    }
    if (status == KPCA_OK) {
        destination.interrupted = kpca_signals_defer();
        status = kpca_write_results(&destination, &kpca_experiment_outputs, experiment,
                                    &call->notes, &call->runtime, err);
        kpca_signals_resume();
    }
    return status;
}

kpca_status kpca_command_experiment(kpca_invocation *call, kpca_error *err)
{
    const char *out = call->arguments.values[KPCA_OPT_OUT].text;
    const kpca_destination destination = {.directory = out ? out : KPCA_RESULTS_FOLDER};
    const kpca_experiment_options options = kpca_experiment_settings(&call->arguments);
    const bool online = kpca_given(&call->arguments, KPCA_OPT_ONLINE);
    kpca_experiment_sweep sweep;
    kpca_learning learning;
    kpca_status status = kpca_extra_settings(&sweep, &call->arguments, err);
    /* Writing checks the folder too, so checking it first is only to spare long work. */
    if (status == KPCA_OK && (options.trials > 1 || options.n + options.n_test > INSTANT_ROWS ||
                              online || sweep.count > 0)) {
        (void)kpca_signals_defer(); /* The check makes a trial folder. */
        status = kpca_destination_check(&destination, &kpca_experiment_outputs, err);
        kpca_signals_resume();
    }
    if (status != KPCA_OK) {
        return status;
    }
    kpca_experiment experiment;
    status = kpca_experiment_run(&experiment, &options, &call->runtime, &call->notes, err);
    if (status == KPCA_OK && sweep.count > 0) {
        status = kpca_experiment_sweep_run(&sweep, &options, &call->runtime, err);
        experiment.sweep = &sweep;
    }
    if (status == KPCA_OK && online) {
        const size_t trials =
            kpca_given(&call->arguments, KPCA_OPT_TRIALS) ? options.trials : KPCA_LEARNING_TRIALS;
        status = kpca_learning_run(&learning, &options, trials, &call->runtime, err);
        experiment.learning = &learning;
    }
    if (status == KPCA_OK) {
        kpca_respell_notes(&call->notes);
        status = deliver(call, &experiment, destination, err);
    }
    kpca_experiment_free(&experiment);
    return status;
}
