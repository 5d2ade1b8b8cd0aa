/* What the program does about OpenBLAS that a library must not. OpenBLAS reads its settings from
 * the environment once, as it loads, so to change one the program starts itself again. It never
 * changes an OPENBLAS_ variable that is already set. */
#ifndef KPCA_CLI_BLAS_SETUP_H
#define KPCA_CLI_BLAS_SETUP_H

#include "base/runtime.h"
#include "base/text.h"

/* Must run before OpenBLAS is initialized, which starts its threads. If they would not fit the
 * memory limit, it starts again with fewer, or ends the program with a message. */
void kpca_fit_blas_to_memory_limit(int argc, char **argv, char **environment);

/* Starts again with another core if OpenBLAS's own choice is slow or wrong. */
void kpca_choose_blas_core(char **argv);

/* Begins the runtime of a command. `threads` is the value of --threads, or 0. */
kpca_status kpca_command_runtime_begin(kpca_runtime *runtime, size_t threads, kpca_error *err);

/* The lines of --version about OpenBLAS. */
void kpca_add_blas_lines(kpca_text *text);

#endif
