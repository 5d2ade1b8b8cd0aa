/* The texts of --help and --version. */
#ifndef KPCA_CLI_HELP_H
#define KPCA_CLI_HELP_H

#include "base/text.h"
#include "cli/syntax.h"

/* The experiment's help also lists the other commands. */
void kpca_add_help(kpca_text *text, kpca_command_id command);

void kpca_add_version(kpca_text *text);

#endif
