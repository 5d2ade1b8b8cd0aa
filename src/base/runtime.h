/* How long work runs: on how many threads, and whom it tells about its progress. */
#ifndef KPCA_BASE_RUNTIME_H
#define KPCA_BASE_RUNTIME_H

#include "base/status.h"

/* `stage` is a string literal such as "choosing the width"; `done` runs from 0 to 1 within it.
 * Called only on the thread that started the work, perhaps very often, perhaps not for a minute. */
typedef void (*kpca_progress_fn)(void *listener, const char *stage, double done);

typedef struct {
    size_t threads;            /* At least 1. */
    kpca_progress_fn progress; /* May be NULL. */
    void *listener;
    const char *stage;
    double from, to; /* The part of the stage that this work fills. */
} kpca_runtime;

/* No listener; 0 threads means all the cores allowed. */
kpca_runtime kpca_runtime_new(size_t threads);

/* The runtime for a new stage, which it announces. */
kpca_runtime kpca_runtime_stage(const kpca_runtime *runtime, const char *stage);

/* The runtime for a step that fills [from, to] of the caller's work. */
kpca_runtime kpca_runtime_part(const kpca_runtime *runtime, double from, double to);

void kpca_progress(const kpca_runtime *runtime, double done);

/* Sets OpenBLAS's thread count, which is one for the whole process. */
void kpca_set_blas_threads(size_t threads);

/* Lowers it for a while; restoring does nothing if it was not lowered. */
size_t kpca_limit_blas_threads(size_t threads);
void kpca_restore_blas_threads(size_t returned_by_limit);

typedef struct {
    size_t index;                /* Which task. */
    size_t first, count;         /* Its items, under kpca_parallel_ranges. */
    size_t worker;               /* Below the runtime's threads; one worker's tasks run in order. */
    const kpca_runtime *runtime; /* For the work inside the task. */
    kpca_error *err;
} kpca_task;

typedef kpca_status (*kpca_task_fn)(void *shared, const kpca_task *task);

/* Runs tasks 0 to count - 1, task i on worker i mod the threads, so that sums kept per worker
 * repeat exactly. BLAS runs single-threaded meanwhile, or its threads would fight ours. Stops at
 * the first failure. */
kpca_status kpca_parallel_for(const kpca_runtime *runtime, size_t count, kpca_task_fn run,
                              void *shared, kpca_error *err);

/* The same with at most `at_once` workers. A lone worker gives each task all the threads. */
kpca_status kpca_parallel_at_most(const kpca_runtime *runtime, size_t at_once, size_t count,
                                  kpca_task_fn run, void *shared, kpca_error *err);

/* kpca_parallel_for over `items` items, split into equal ranges of at most `most`, and into as many
 * for each worker. Items that fit one range stay on the caller's thread. */
kpca_status kpca_parallel_ranges(const kpca_runtime *runtime, size_t items, size_t most,
                                 kpca_task_fn run, void *shared, kpca_error *err);

#endif
