/* The progress bar on stderr. There is one terminal, so there is one bar. */
#ifndef KPCA_CLI_PROGRESS_H
#define KPCA_CLI_PROGRESS_H

#include "base/runtime.h"

/* If stderr is a terminal, listens to the runtime and draws once the work has taken a second. */
void kpca_progress_bar_start(kpca_runtime *runtime);

/* Erases the bar. Does nothing if none was started. */
void kpca_progress_bar_stop(void);

/* Erases the bar for good, from a signal handler that is about to end the process. */
void kpca_progress_bar_abandon(void);

#endif
