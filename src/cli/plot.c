#include "cli/commands.h"
#include "cli/layout.h"
#include "cli/signals.h"
#include "report/report.h"

kpca_status kpca_command_plot(kpca_invocation *call, kpca_error *err)
{
    const kpca_destination destination = {.directory = call->arguments.operands[0],
                                          .interrupted = kpca_signals_defer()};
    kpca_text drawn = {0};
    kpca_status status = kpca_plot(&destination, &drawn, &call->runtime, err);
    kpca_signals_resume();
    if (status == KPCA_OK) {
        kpca_add_field(&call->output, "Figures", "%s", drawn.data);
        kpca_add_field(&call->output, "Files", "PNG, SVG and PDF, in %s", destination.directory);
    }
    kpca_text_free(&drawn);
    return status;
}
