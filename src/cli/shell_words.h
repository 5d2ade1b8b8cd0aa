/* Commands printed for the user to run. */
#ifndef KPCA_CLI_SHELL_WORDS_H
#define KPCA_CLI_SHELL_WORDS_H

#include "base/text.h"

/* Adds any bytes as one word of a shell, safe to show on a terminal too. */
void kpca_add_shell_word(kpca_text *text, const char *word);

/* The same for an operand, which must not look like an option. */
void kpca_add_shell_path(kpca_text *text, const char *path);

#endif
