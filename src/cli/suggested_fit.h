/* The `fit` command that saves the model that `analyze` reports. */
#ifndef KPCA_CLI_SUGGESTED_FIT_H
#define KPCA_CLI_SUGGESTED_FIT_H

#include "cli/job.h"

/* One line, quoted for a shell, without its newline. The model is named after `stem`. */
void kpca_add_fit_command(kpca_text *text, const kpca_arguments *arguments, const kpca_job *job,
                          const char *stem);

#endif
