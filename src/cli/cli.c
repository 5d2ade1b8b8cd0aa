#include "cli/cli.h"

#include "cli/blas_setup.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/help.h"
#include "cli/progress.h"
#include "cli/settings.h"
#include "cli/signals.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2
};

static kpca_status (*const runners[KPCA_COMMANDS])(kpca_invocation *call, kpca_error *err) = {
    [KPCA_EXPERIMENT] = kpca_command_experiment,
    [KPCA_ANALYZE] = kpca_command_analyze,
    [KPCA_FIT] = kpca_command_fit,
    [KPCA_PREDICT] = kpca_command_predict,
    [KPCA_TRANSFORM] = kpca_command_transform,
    [KPCA_DENOISE] = kpca_command_denoise,
    [KPCA_FILTER] = kpca_command_filter,
    [KPCA_PLOT] = kpca_command_plot,
};

/* A bar would garble rows that are being typed, or that stream to the terminal or to a pager. */
static bool wants_progress_bar(const kpca_arguments *arguments)
{
    const bool streams = kpca_applies_model(arguments) || arguments->command == KPCA_FILTER;
    const char *data = arguments->operands[kpca_applies_model(arguments) ? 1 : 0];
    struct stat output;
    if (streams &&
        (isatty(STDOUT_FILENO) || fstat(STDOUT_FILENO, &output) != 0 || S_ISFIFO(output.st_mode))) {
        return false;
    }
    const bool typed = kpca_is_stdin(data) && isatty(STDIN_FILENO);
    return !typed && !kpca_given(arguments, KPCA_OPT_QUIET);
}

static kpca_status run_command(kpca_invocation *call, kpca_error *err)
{
    const kpca_arguments *arguments = &call->arguments;
    if (kpca_given(arguments, KPCA_OPT_HELP)) {
        kpca_add_help(&call->output, arguments->command);
        return KPCA_OK;
    }
    if (kpca_given(arguments, KPCA_OPT_VERSION)) {
        kpca_add_version(&call->output);
        return KPCA_OK;
    }
    kpca_status status = kpca_settings_check(arguments, &call->notes, err);
    if (status != KPCA_OK) {
        return status;
    }
    const size_t threads = (size_t)kpca_number_or(arguments, KPCA_OPT_THREADS, 0);
    status = kpca_command_runtime_begin(&call->runtime, threads, err);
    if (status == KPCA_OK) {
        if (wants_progress_bar(arguments)) {
            kpca_progress_bar_start(&call->runtime);
        }
        status = runners[arguments->command](call, err);
        kpca_progress_bar_stop();
    }
    kpca_runtime_end(&call->runtime);
    return status;
}

int kpca_cli_run(int argc, const char *const *argv)
{
    kpca_signals_install();
    kpca_invocation call = {0};
    kpca_error err = {""};
    kpca_status status = kpca_arguments_read(&call.arguments, argc, argv, &err);
    if (status == KPCA_OK) {
        status = run_command(&call, &err);
    }
    if (status == KPCA_OK) {
        status = kpca_print(&call.output, &err);
    }
    kpca_text_free(&call.output);
    kpca_respell_notes(&call.notes);
    kpca_respell_options(err.message, sizeof err.message);
    kpca_print_notes(&call.notes, kpca_given(&call.arguments, KPCA_OPT_QUIET));
    if (status != KPCA_OK) {
        kpca_print_error(&err);
        return status == KPCA_ERR_USAGE ? EXIT_USAGE : EXIT_FAILED;
    }
    return EXIT_DONE;
}
