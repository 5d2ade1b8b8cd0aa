/* The library writes an option as `sigma` or `estimator=ridge`. These respell it as its flag. */
#ifndef KPCA_CLI_FLAGS_H
#define KPCA_CLI_FLAGS_H

#include "base/notes.h"

/* In place, in a buffer of `size` bytes, at most that of an error. Other text in
 * backquotes stays. */
void kpca_respell_options(char *message, size_t size);
void kpca_respell_notes(kpca_notes *notes);

#endif
