/* The experiment's one screen. */
#ifndef KPCA_CLI_EXPERIMENT_SCREEN_H
#define KPCA_CLI_EXPERIMENT_SCREEN_H

#include "base/text.h"
#include "experiment/experiment.h"

/* `program` is how the user called it, for the command that draws the figures. */
void kpca_add_experiment_screen(kpca_text *text, const kpca_experiment *experiment,
                                const char *program, const char *directory);

#endif
