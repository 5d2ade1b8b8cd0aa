#include "base/blas_memory.h"

#include "base/blas_threads.h"
#include "base/machine.h"
#include "base/matrix.h"
#include "base/memory.h"

#include <cblas.h>
#include <pthread.h>

/* OpenBLAS exports its pool of buffers, but no header declares it. */
void *blas_memory_alloc(int position);
void blas_memory_free(void *buffer);

#define BUFFER_BYTES 135e6 /* 128 MiB and a little. */

enum {
    THREADED_SIZE = 256 /* OpenBLAS multiplies square matrices of this size on all its threads. */
};

static struct {
    pthread_mutex_t lock;
    size_t mapped;   /* The buffers that we have had mapped for callers. */
    size_t reserved; /* Those that calls in progress count on. */
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local size_t reserved_by_this_thread;

bool kpca_blas_has_room_for(size_t threads)
{
    const double count = (double)threads;
    return threads == 0 ||
           kpca_machine_can_map(count * BUFFER_BYTES + (count - 1) * kpca_machine_stack_bytes());
}

kpca_status kpca_blas_no_room(kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_MEMORY,
                     "the memory limit leaves no room for the %.0f MB that OpenBLAS maps to work "
                     "in; raise the limit (ulimit -v, ulimit -d)",
                     BUFFER_BYTES / 1e6);
}

/* While we hold the buffers of all calls, the calls in progress may map theirs once more. */
static size_t new_buffers_for(size_t threads)
{
    const size_t needed = pool.reserved + threads;
    return needed <= pool.mapped ? 0 : needed + pool.reserved - pool.mapped;
}

static kpca_status map_buffers(size_t threads, kpca_error *err)
{
    const int n = THREADED_SIZE;
    const size_t entries = (size_t)n * (size_t)n;
    const size_t count = pool.reserved + threads;
    double *matrices = kpca_alloc(2 * entries, sizeof *matrices);
    void **buffers = kpca_alloc(count, sizeof *buffers);
    const bool allocated = matrices && buffers;
    if (allocated) {
        const kpca_blas_limit limit = kpca_blas_limit_threads(threads);
        /* OpenBLAS's own threads may not have started, or mapped their buffers, before this. */
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, matrices, n, matrices, n,
                    0, matrices + entries, n);
        for (size_t i = 0; i < count; i++) {
            buffers[i] = blas_memory_alloc(0);
        }
        for (size_t i = 0; i < count; i++) {
            blas_memory_free(buffers[i]);
        }
        kpca_blas_lift_limit(limit);
        pool.mapped = count;
    }
    free(matrices);
    free(buffers);
    return allocated ? KPCA_OK : kpca_out_of_memory(err);
}

kpca_status kpca_blas_reserve(size_t *threads, size_t *reserved, kpca_error *err)
{
    *reserved = 0;
    if (reserved_by_this_thread > 0) { /* A call within a call uses the outer one's buffers. */
        *threads = kpca_min(*threads, reserved_by_this_thread);
        return KPCA_OK;
    }
    if (!kpca_machine_limits_mappings()) {
        return KPCA_OK;
    }
    (void)pthread_mutex_lock(&pool.lock);
    while (*threads > 1 && !kpca_blas_has_room_for(2 * new_buffers_for(*threads))) {
        --*threads;
    }
    const size_t new_buffers = new_buffers_for(*threads);
    kpca_status status = KPCA_OK;
    if (new_buffers > 0) {
        status = kpca_blas_has_room_for(new_buffers) ? map_buffers(*threads, err)
                                                     : kpca_blas_no_room(err);
    }
    if (status == KPCA_OK) {
        *reserved = reserved_by_this_thread = *threads;
        pool.reserved += *threads;
    }
    (void)pthread_mutex_unlock(&pool.lock);
    return status;
}

void kpca_blas_release(size_t reserved)
{
    if (reserved > 0) {
        (void)pthread_mutex_lock(&pool.lock);
        pool.reserved -= reserved;
        reserved_by_this_thread = 0;
        (void)pthread_mutex_unlock(&pool.lock);
    }
}
