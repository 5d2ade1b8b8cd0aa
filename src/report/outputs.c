#include "report/outputs.h"

#include <string.h>

static const kpca_outputs *const COMMANDS[] = {&kpca_experiment_outputs, &kpca_analyze_outputs,
                                               &kpca_filter_outputs, NULL};

const kpca_outputs *kpca_outputs_of(const char *command)
{
    const kpca_outputs *const *outputs = COMMANDS;
    while (*outputs && strcmp((*outputs)->command, command) != 0) {
        outputs++;
    }
    return *outputs;
}
