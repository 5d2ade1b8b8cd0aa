/* Runs another program, without a shell. */
#ifndef KPCA_REPORT_CHILD_H
#define KPCA_REPORT_CHILD_H

#include "report/folder.h"

typedef struct {
    int failure;         /* An errno value if it could not start, EINTR if interrupted; else 0. */
    int wait_status;     /* As from waitpid. */
    char last_line[256]; /* That it printed. */
} kpca_child;

/* Seeks arguments[0] in PATH, runs it in the staging folder and waits for it. It shares the
 * folder's lock, so that if we are killed, the next run cleans up only after it has ended. */
kpca_child kpca_run_child(const kpca_folder *folder, char *const *arguments);

#endif
