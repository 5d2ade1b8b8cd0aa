/* Standard output and standard error. */
#ifndef KPCA_CLI_CONSOLE_H
#define KPCA_CLI_CONSOLE_H

#include "base/notes.h"
#include "base/text.h"

/* Writes the text to stdout, unbuffered. Fails if it is incomplete or cannot be written. */
kpca_status kpca_print(const kpca_text *text, kpca_error *err);

/* These write to stderr, and cannot fail. */
void kpca_print_note(const kpca_note *note);
void kpca_print_notes(const kpca_notes *notes, bool warnings_only);
void kpca_print_error(const kpca_error *err);

/* The width of the terminal on stderr, up to a screen's; 0 if there is none. */
size_t kpca_terminal_width(void);

#endif
