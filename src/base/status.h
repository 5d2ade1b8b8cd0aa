/* How library code reports a failure: a status, and one line naming the cause and the remedy. */
#ifndef KPCA_BASE_STATUS_H
#define KPCA_BASE_STATUS_H

#include "kpca/kpca.h"

#define KPCA_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* err may be NULL. */
void kpca_set_message(kpca_error *err, const char *format, ...) KPCA_PRINTF(2);

/* Sets the message and has the value `status`; a macro so that analyzers see that value. */
#define kpca_fail(err, status, ...) (kpca_set_message(err, __VA_ARGS__), (kpca_status)(status))

static inline kpca_status kpca_out_of_memory(kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_MEMORY, "out of memory; free some, or use fewer rows");
}

static inline kpca_status kpca_cancelled(kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_CANCELLED, "cancelled by the progress callback");
}

#endif
