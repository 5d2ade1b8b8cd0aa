/* The parallel loops of runtime.h. */
#include "base/runtime.h"

#include "base/blas_threads.h"
#include "base/matrix.h"

#include <pthread.h>
#include <stdatomic.h>

static size_t workers_for(const kpca_runtime *runtime, size_t count)
{
    const size_t workers = kpca_min(kpca_min(runtime->threads, KPCA_MAX_THREADS), count);
    return workers > 0 ? workers : 1;
}

typedef struct {
    const kpca_runtime *runtime;
    kpca_task_fn run;
    void *shared;
    size_t count, items, workers;
    bool dynamic;
    atomic_size_t dealt; /* The tasks that a dynamic loop has dealt out. */
    atomic_bool failed;
    kpca_status status; /* These two belong to the worker that sets `failed`. */
    kpca_error failure;
} parallel_loop;

typedef struct {
    parallel_loop *loop;
    size_t worker;
    pthread_t thread;
    bool started;
} loop_worker;

/* Worker 0 reports the progress of all, as if the others kept its pace. */
static kpca_status run_task(const parallel_loop *loop, size_t worker, size_t i, kpca_error *err)
{
    const size_t next = kpca_min(i + (loop->dynamic ? 1 : loop->workers), loop->count);
    const double count = (double)loop->count;
    kpca_runtime inner = kpca_runtime_part(loop->runtime, (double)i / count, (double)next / count);
    inner.threads = loop->workers > 1 ? 1 : inner.threads;
    inner.inside_task = true;
    inner.progress = worker == 0 ? inner.progress : NULL;

    const size_t first = (size_t)((uint64_t)i * loop->items / loop->count);
    const size_t end = (size_t)((uint64_t)(i + 1) * loop->items / loop->count);
    const kpca_task task = {.index = i,
                            .first = first,
                            .count = end - first,
                            .worker = worker,
                            .runtime = &inner,
                            .err = err};
    const kpca_status status = loop->run(loop->shared, &task);
    return status == KPCA_OK ? kpca_progress(&inner, 1) : status;
}

static void run_tasks(parallel_loop *loop, size_t worker)
{
    for (size_t turn = 0; !loop->failed && !kpca_is_cancelled(loop->runtime); turn++) {
        const size_t i = loop->dynamic ? loop->dealt++ : worker + turn * loop->workers;
        if (i >= loop->count) {
            break;
        }
        kpca_error err;
        err.message[0] = '\0';
        const kpca_status status = run_task(loop, worker, i, &err);
        if (status != KPCA_OK && !atomic_exchange(&loop->failed, true)) {
            loop->status = status;
            loop->failure = err;
        }
    }
}

static void *run_thread(void *argument)
{
    const loop_worker *self = argument;
    const kpca_blas_limit limit = kpca_blas_limit_threads(1); /* OpenMP's count is per thread. */
    run_tasks(self->loop, self->worker);
    kpca_blas_lift_limit(limit);
    return NULL;
}

static void run_workers(parallel_loop *loop)
{
    const kpca_blas_limit limit = kpca_blas_limit_threads(1);
    loop_worker workers[KPCA_MAX_THREADS];
    for (size_t w = 0; w < loop->workers; w++) {
        workers[w] = (loop_worker){.loop = loop, .worker = w};
        workers[w].started =
            w > 0 && pthread_create(&workers[w].thread, NULL, run_thread, &workers[w]) == 0;
    }
    /* The caller is worker 0, and stands in for any thread that could not be started. */
    for (size_t w = 0; w < loop->workers; w++) {
        if (workers[w].started) {
            (void)pthread_join(workers[w].thread, NULL);
        } else {
            run_tasks(loop, w);
        }
    }
    kpca_blas_lift_limit(limit);
}

static kpca_status run_loop(parallel_loop *loop, kpca_error *err)
{
    if (loop->workers > 1) {
        run_workers(loop);
    } else {
        run_tasks(loop, 0);
    }
    const kpca_status status = loop->failed ? loop->status : kpca_progress(loop->runtime, 1);
    if (status == KPCA_ERR_CANCELLED) {
        return kpca_cancelled(err);
    }
    return status == KPCA_OK ? KPCA_OK : kpca_fail(err, status, "%s", loop->failure.message);
}

kpca_status kpca_parallel_for(const kpca_runtime *runtime, size_t count, kpca_task_fn run,
                              void *shared, kpca_error *err)
{
    return kpca_parallel_at_most(runtime, count, count, run, shared, err);
}

kpca_status kpca_parallel_at_most(const kpca_runtime *runtime, size_t at_once, size_t count,
                                  kpca_task_fn run, void *shared, kpca_error *err)
{
    parallel_loop loop = {.runtime = runtime, .run = run, .shared = shared};
    loop.workers = workers_for(runtime, kpca_min(at_once, count));
    loop.count = count;
    return run_loop(&loop, err);
}

kpca_status kpca_parallel_dynamic(const kpca_runtime *runtime, size_t at_once, size_t count,
                                  kpca_task_fn run, void *shared, kpca_error *err)
{
    parallel_loop loop = {.runtime = runtime, .run = run, .shared = shared, .dynamic = true};
    loop.workers = workers_for(runtime, kpca_min(at_once, count));
    loop.count = count;
    return run_loop(&loop, err);
}

kpca_status kpca_parallel_ranges(const kpca_runtime *runtime, size_t items, size_t most,
                                 kpca_task_fn run, void *shared, kpca_error *err)
{
    parallel_loop loop = {.runtime = runtime, .run = run, .shared = shared};
    const size_t ranges = kpca_blocks(items, most);
    loop.workers = workers_for(runtime, ranges);
    loop.count = kpca_min(items, loop.workers * kpca_blocks(ranges, loop.workers));
    loop.items = items;
    return run_loop(&loop, err);
}
