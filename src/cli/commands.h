/* The commands, one to a file. */
#ifndef KPCA_CLI_COMMANDS_H
#define KPCA_CLI_COMMANDS_H

#include "base/notes.h"
#include "base/runtime.h"
#include "base/text.h"
#include "cli/arguments.h"

/* One run of the program. The output is printed if the command succeeds, the notes in any case. */
typedef struct {
    kpca_arguments arguments;
    kpca_runtime runtime;
    kpca_text output;
    kpca_notes notes;
} kpca_invocation;

/* A command finishes its output before it replaces any file, so that running out of memory leaves
 * the earlier files. */
static inline kpca_status kpca_output_status(const kpca_invocation *call, kpca_error *err)
{
    return call->output.failed ? kpca_out_of_memory(err) : KPCA_OK;
}

kpca_status kpca_command_experiment(kpca_invocation *call, kpca_error *err);
kpca_status kpca_command_analyze(kpca_invocation *call, kpca_error *err);
kpca_status kpca_command_fit(kpca_invocation *call, kpca_error *err);
kpca_status kpca_command_predict(kpca_invocation *call, kpca_error *err);
kpca_status kpca_command_transform(kpca_invocation *call, kpca_error *err);
kpca_status kpca_command_denoise(kpca_invocation *call, kpca_error *err);
kpca_status kpca_command_filter(kpca_invocation *call, kpca_error *err);
kpca_status kpca_command_plot(kpca_invocation *call, kpca_error *err);

#endif
