/* How long work runs: on how many threads, and whom it tells about its progress. */
#ifndef KPCA_BASE_RUNTIME_H
#define KPCA_BASE_RUNTIME_H

#include "base/status.h"

#include <stdbool.h>

typedef struct kpca_call kpca_call;

typedef struct {
    size_t threads;            /* At least 1. */
    kpca_progress_fn progress; /* May be NULL. */
    void *listener;
    const char *stage;
    double from, to;  /* The part of the stage that this work fills. */
    bool inside_task; /* Then the loop's stage stands for all the stages within. */
    kpca_call *call;  /* What all copies of this runtime share; NULL unless it was begun. */
} kpca_runtime;

/* Every public function that computes brackets its work with these two, on one thread:
 *
 *     kpca_runtime runtime;
 *     kpca_status status = kpca_runtime_begin(&runtime, threads, err);
 *     if (status == KPCA_OK) {
 *         runtime.progress = ...;
 *         status = work(&runtime, err);
 *     }
 *     kpca_runtime_end(&runtime);
 *
 * It refuses an OpenBLAS that miscomputes, and holds OpenBLAS to the runtime's threads until the
 * end. 0 threads means all the cores allowed, but no more than OpenBLAS's own count. There may be
 * fewer than asked, with a serial OpenBLAS or under a memory limit. Brackets may nest, and many
 * threads may be in one. `err` must last until the end, since cancelling writes its
 * message there. */
kpca_status kpca_runtime_begin(kpca_runtime *runtime, size_t threads, kpca_error *err);
void kpca_runtime_end(kpca_runtime *runtime); /* Also after a failed begin. */

/* For tests: the same threads, but no check, no limit and no cancelling, and so nothing to end. */
kpca_runtime kpca_runtime_new(size_t threads);

/* The runtime for a new stage, which it announces. Inside a task, the loop's stage goes on
 * instead, and stands still until the task is done. */
kpca_runtime kpca_runtime_stage(const kpca_runtime *runtime, const char *stage);

/* The runtime for a step that fills [from, to] of the caller's work. */
kpca_runtime kpca_runtime_part(const kpca_runtime *runtime, double from, double to);

/* The runtime for a step that leaves the stage at `done`, and can still be cancelled. */
static inline kpca_runtime kpca_runtime_hold(const kpca_runtime *runtime, double done)
{
    return kpca_runtime_part(runtime, done, done);
}

/* Reports progress. Once the work is cancelled it returns KPCA_ERR_CANCELLED, on every thread and
 * for good, so a step that cannot stop may ignore it. */
kpca_status kpca_progress(const kpca_runtime *runtime, double done);
bool kpca_is_cancelled(const kpca_runtime *runtime);

typedef struct {
    size_t index;                /* Which task. */
    size_t first, count;         /* Its items, under kpca_parallel_ranges. */
    size_t worker;               /* Below the runtime's threads; one worker's tasks run in order. */
    const kpca_runtime *runtime; /* For the work inside the task. */
    kpca_error *err;
} kpca_task;

typedef kpca_status (*kpca_task_fn)(void *shared, const kpca_task *task);

/* Runs tasks 0 to count - 1, task i on worker i mod the threads, so that sums kept per worker
 * repeat exactly. BLAS runs single-threaded meanwhile, or its threads would fight ours. Stops
 * between tasks at the first failure, or with KPCA_ERR_CANCELLED. */
kpca_status kpca_parallel_for(const kpca_runtime *runtime, size_t count, kpca_task_fn run,
                              void *shared, kpca_error *err);

/* The same with at most `at_once` workers. A lone worker gives each task all the threads. */
kpca_status kpca_parallel_at_most(const kpca_runtime *runtime, size_t at_once, size_t count,
                                  kpca_task_fn run, void *shared, kpca_error *err);

/* kpca_parallel_at_most for tasks of unequal cost: a worker that is free takes the next task. The
 * results must not depend on which worker runs a task. */
kpca_status kpca_parallel_dynamic(const kpca_runtime *runtime, size_t at_once, size_t count,
                                  kpca_task_fn run, void *shared, kpca_error *err);

/* kpca_parallel_for over `items` items, split into equal ranges of at most `most`, and into as many
 * for each worker. Items that fit one range stay on the caller's thread. */
kpca_status kpca_parallel_ranges(const kpca_runtime *runtime, size_t items, size_t most,
                                 kpca_task_fn run, void *shared, kpca_error *err);

#endif
