/* What `filter` says of its stream at the end. */
#ifndef KPCA_CLI_FILTER_SCREEN_H
#define KPCA_CLI_FILTER_SCREEN_H

#include "report/stream_run.h"

/* Warns of bad lines, and of a filter that does worse than its baselines. */
void kpca_judge_stream(const kpca_stream_run *run, kpca_notes *notes);

/* `directory` is that of the results, or NULL. */
void kpca_add_filter_screen(kpca_text *text, const kpca_stream_run *run, const char *directory);

#endif
