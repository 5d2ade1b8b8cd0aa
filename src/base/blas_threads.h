/* Sharing OpenBLAS among threads. Its three builds each need something else:
 *
 *   pthread  One thread count serves the whole process. It is the least of the limits in force.
 *   OpenMP   Each thread has its own count, but only one at a time may have a count above 1.
 *   serial   It has no locks, so threads take turns.
 *
 * OpenBLAS's state is global, so the record of these limits is too. */
#ifndef KPCA_BASE_BLAS_THREADS_H
#define KPCA_BASE_BLAS_THREADS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    KPCA_MAX_THREADS = 64 /* OpenBLAS as distributed keeps buffers for this many callers. */
};

/* OpenBLAS's thread count as the application set it, whatever other calls have limited it to. */
size_t kpca_blas_threads(void);

/* How many threads may be inside OpenBLAS at once. */
size_t kpca_blas_most_callers(void);

typedef struct {
    size_t threads;
    bool has_turn;
    int former_own_count, former_count; /* OpenMP: this thread's, and the process's. */
} kpca_blas_limit;

/* Lets this thread call OpenBLAS, on at most `threads` threads (1 to KPCA_MAX_THREADS), until it
 * lifts the limit. Limits may nest. */
kpca_blas_limit kpca_blas_limit_threads(size_t threads);
void kpca_blas_lift_limit(kpca_blas_limit limit);

#endif
