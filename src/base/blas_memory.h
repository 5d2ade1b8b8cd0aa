/* OpenBLAS under `ulimit -v` or `ulimit -d`. It maps a buffer for each of its own threads and for
 * each thread that calls it, and if there is no room it tries again for ever. So the buffers are
 * mapped before the data can take their place. OpenBLAS keeps them until the process ends. */
#ifndef KPCA_BASE_BLAS_MEMORY_H
#define KPCA_BASE_BLAS_MEMORY_H

#include "base/status.h"

#include <stdbool.h>

/* Whether the limit leaves room for the buffers of this many threads, and the new ones' stacks. */
bool kpca_blas_has_room_for(size_t threads);

/* Fails with KPCA_ERR_MEMORY, saying that there is no room for one thread. */
kpca_status kpca_blas_no_room(kpca_error *err);

/* Under a limit, lowers *threads until the data get as much room as the buffers, and maps those.
 * *reserved is for kpca_blas_release, on the same thread. Without a limit it is 0. */
kpca_status kpca_blas_reserve(size_t *threads, size_t *reserved, kpca_error *err);
void kpca_blas_release(size_t reserved);

#endif
