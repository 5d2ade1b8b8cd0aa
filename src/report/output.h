/* A new file, written through a fixed buffer, with its checksum. */
#ifndef KPCA_REPORT_OUTPUT_H
#define KPCA_REPORT_OUTPUT_H

#include "base/text.h"

#include <signal.h>

/* After a failure, writing does nothing: check once, at the close. */
typedef struct {
    int descriptor;
    int failure; /* An errno value, EINTR if interrupted; else 0. */
    const volatile sig_atomic_t *interrupted;
    uint32_t checksum;
    size_t used;
    char buffer[1 << 15];
} kpca_output;

/* `interrupted` may be NULL. */
void kpca_output_open(kpca_output *out, int directory, const char *name,
                      const volatile sig_atomic_t *interrupted);
void kpca_output_write(kpca_output *out, const char *bytes, size_t length);

/* Returns the first failure, or 0. */
int kpca_output_close(kpca_output *out);

#endif
