#include "base/runtime.h"

#include "base/machine.h"
#include "base/matrix.h"

#include <cblas.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    MAX_THREADS = 64 /* OpenBLAS as distributed keeps buffers for this many callers. */
};

kpca_runtime kpca_runtime_new(size_t threads)
{
    const size_t wanted = threads > 0 ? threads : kpca_machine_cores();
    return (kpca_runtime){.threads = kpca_min(wanted, MAX_THREADS), .stage = "working", .to = 1};
}

kpca_runtime kpca_runtime_stage(const kpca_runtime *runtime, const char *stage)
{
    kpca_runtime next = *runtime;
    next.stage = stage;
    next.from = 0;
    next.to = 1;
    kpca_progress(&next, 0);
    return next;
}

kpca_runtime kpca_runtime_part(const kpca_runtime *runtime, double from, double to)
{
    kpca_runtime part = *runtime;
    part.from = runtime->from + from * (runtime->to - runtime->from);
    part.to = runtime->from + to * (runtime->to - runtime->from);
    return part;
}

void kpca_progress(const kpca_runtime *runtime, double done)
{
    if (runtime->progress) {
        runtime->progress(runtime->listener, runtime->stage,
                          runtime->from + done * (runtime->to - runtime->from));
    }
}

void kpca_set_blas_threads(size_t threads)
{
    openblas_set_num_threads((int)threads);
}

size_t kpca_limit_blas_threads(size_t threads)
{
    const size_t former = (size_t)openblas_get_num_threads();
    if (former <= threads) {
        return 0;
    }
    kpca_set_blas_threads(threads);
    return former;
}

void kpca_restore_blas_threads(size_t returned_by_limit)
{
    if (returned_by_limit > 0) {
        kpca_set_blas_threads(returned_by_limit);
    }
}

static size_t workers_for(const kpca_runtime *runtime, size_t count)
{
    const size_t workers = kpca_min(kpca_min(runtime->threads, MAX_THREADS), count);
    return workers > 0 ? workers : 1;
}

typedef struct {
    const kpca_runtime *runtime;
    kpca_task_fn run;
    void *shared;
    size_t count, items, workers;
    atomic_bool failed;
    kpca_status status; /* This and *err belong to the worker that sets `failed`. */
    kpca_error *err;
} parallel_loop;

typedef struct {
    parallel_loop *loop;
    size_t worker;
    pthread_t thread;
    bool started;
} loop_worker;

static void *run_worker(void *argument)
{
    const loop_worker *self = argument;
    parallel_loop *loop = self->loop;
    const double count = (double)loop->count;
    for (size_t i = self->worker; i < loop->count && !loop->failed; i += loop->workers) {
        const size_t next = kpca_min(i + loop->workers, loop->count);
        kpca_runtime inner =
            kpca_runtime_part(loop->runtime, (double)i / count, (double)next / count);
        inner.threads = loop->workers > 1 ? 1 : inner.threads;
        inner.progress = self->worker == 0 ? inner.progress : NULL;

        kpca_error err;
        err.message[0] = '\0';
        const size_t first = (size_t)((uint64_t)i * loop->items / loop->count);
        const size_t end = (size_t)((uint64_t)(i + 1) * loop->items / loop->count);
        const kpca_task task = {.index = i,
                                .first = first,
                                .count = end - first,
                                .worker = self->worker,
                                .runtime = &inner,
                                .err = &err};
        const kpca_status status = loop->run(loop->shared, &task);
        if (status != KPCA_OK && !atomic_exchange(&loop->failed, true)) {
            loop->status = kpca_fail(loop->err, status, "%s", err.message);
        }
        kpca_progress(&inner, 1);
    }
    return NULL;
}

static kpca_status run_loop(parallel_loop *loop)
{
    const size_t blas_threads = loop->workers > 1 ? kpca_limit_blas_threads(1) : 0;

    loop_worker workers[MAX_THREADS];
    for (size_t w = 0; w < loop->workers; w++) {
        workers[w] = (loop_worker){.loop = loop, .worker = w};
        workers[w].started =
            w > 0 && pthread_create(&workers[w].thread, NULL, run_worker, &workers[w]) == 0;
    }
    /* The caller is worker 0, and stands in for any thread that could not be started. */
    for (size_t w = 0; w < loop->workers; w++) {
        if (workers[w].started) {
            (void)pthread_join(workers[w].thread, NULL);
        } else {
            (void)run_worker(&workers[w]);
        }
    }
    kpca_restore_blas_threads(blas_threads);
    return loop->status;
}

kpca_status kpca_parallel_for(const kpca_runtime *runtime, size_t count, kpca_task_fn run,
                              void *shared, kpca_error *err)
{
    return kpca_parallel_at_most(runtime, count, count, run, shared, err);
}

kpca_status kpca_parallel_at_most(const kpca_runtime *runtime, size_t at_once, size_t count,
                                  kpca_task_fn run, void *shared, kpca_error *err)
{
    parallel_loop loop = {.runtime = runtime, .run = run, .shared = shared, .err = err};
    loop.workers = workers_for(runtime, kpca_min(at_once, count));
    loop.count = count;
    return run_loop(&loop);
}

kpca_status kpca_parallel_ranges(const kpca_runtime *runtime, size_t items, size_t most,
                                 kpca_task_fn run, void *shared, kpca_error *err)
{
    parallel_loop loop = {.runtime = runtime, .run = run, .shared = shared, .err = err};
    const size_t ranges = kpca_blocks(items, most);
    loop.workers = workers_for(runtime, ranges);
    loop.count = kpca_min(items, loop.workers * kpca_blocks(ranges, loop.workers));
    loop.items = items;
    return run_loop(&loop);
}
