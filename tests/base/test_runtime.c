#include "base/blas.h"
#include "base/blas_threads.h"
#include "base/runtime.h"
#include "support/check.h"

#include <cblas.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    ITEMS = 1000,
    MOST = 64
};

typedef struct {
    int visits[ITEMS];
    int blas_threads[ITEMS];
} tally;

/* What a BLAS call from this thread would use. */
static int own_blas_threads(void)
{
    return openblas_get_parallel() == KPCA_BLAS_OPENMP ? (int)kpca_blas_threads()
                                                       : openblas_get_num_threads();
}

static kpca_status count_range(void *shared, const kpca_task *task)
{
    tally *seen = shared;
    for (size_t i = task->first; i < task->first + task->count; i++) {
        seen->visits[i] += task->count <= MOST;
        seen->blas_threads[i] = own_blas_threads();
    }
    return KPCA_OK;
}

static void ranges_cover_each_item_once(void **state)
{
    (void)state;
    const size_t counts[] = {0, 1, MOST, MOST + 1, 2 * (size_t)MOST + 1, ITEMS};
    for (size_t threads = 1; threads <= 5; threads++) {
        for (size_t k = 0; k < COUNT_OF(counts); k++) {
            const kpca_runtime runtime = kpca_runtime_new(threads);
            tally seen = {0};
            assert_ok(kpca_parallel_ranges(&runtime, counts[k], MOST, count_range, &seen, NULL));
            for (size_t i = 0; i < ITEMS; i++) {
                assert_int_equal(seen.visits[i], i < counts[k]);
            }
        }
    }
}

static void blas_stands_back_while_our_threads_run(void **state)
{
    (void)state;
    openblas_set_num_threads(2);
    const int before = own_blas_threads();
    const kpca_runtime runtime = kpca_runtime_new(2);
    tally seen = {0};
    assert_ok(kpca_parallel_ranges(&runtime, ITEMS, MOST, count_range, &seen, NULL));
    assert_int_equal(seen.blas_threads[0], 1);
    assert_int_equal(seen.blas_threads[ITEMS - 1], 1);
    assert_int_equal(own_blas_threads(), before);
}

static kpca_status fail_seventh(void *shared, const kpca_task *task)
{
    (void)shared;
    return task->index == 7 ? kpca_fail(task->err, KPCA_ERR_NUMERIC, "the seventh") : KPCA_OK;
}

static void a_failure_on_any_thread_reaches_the_caller(void **state)
{
    (void)state;
    const kpca_runtime runtime = kpca_runtime_new(3);
    kpca_error err;
    assert_int_equal(kpca_parallel_for(&runtime, 20, fail_seventh, NULL, &err), KPCA_ERR_NUMERIC);
    assert_string_equal(err.message, "the seventh");
}

static int note_progress(void *listener, const char *stage, double done)
{
    double *last = listener;
    assert_string_equal(stage, "counting");
    assert_true(done >= *last);
    *last = done;
    return 0;
}

static void progress_fills_its_part_of_the_stage(void **state)
{
    (void)state;
    double last = 0;
    kpca_runtime runtime = kpca_runtime_new(2);
    runtime.progress = note_progress;
    runtime.listener = &last;
    const kpca_runtime stage = kpca_runtime_stage(&runtime, "counting");
    const kpca_runtime part = kpca_runtime_part(&stage, 0.25, 0.75);
    assert_ok(kpca_parallel_for(&part, 5, fail_seventh, NULL, NULL));
    assert_close(last, 0.75, 1e-15);
}

static kpca_status start_own_stage(void *shared, const kpca_task *task)
{
    (void)shared;
    const kpca_runtime own = kpca_runtime_stage(task->runtime, "a task's own");
    (void)kpca_progress(&own, 1);
    return kpca_progress(&own, 0);
}

static void the_stages_of_a_task_do_not_replace_that_of_its_loop(void **state)
{
    (void)state;
    double last = 0;
    kpca_runtime runtime = kpca_runtime_new(1);
    runtime.progress = note_progress;
    runtime.listener = &last;
    const kpca_runtime stage = kpca_runtime_stage(&runtime, "counting");
    assert_ok(kpca_parallel_for(&stage, 3, start_own_stage, NULL, NULL));
    assert_close(last, 1, 1e-15);
}

static int cancel_at_first_report(void *listener, const char *stage, double done)
{
    (void)stage;
    (void)done;
    ++*(int *)listener;
    return 1;
}

/* Worker 0 ends its first task, and so reports, while the others are still in theirs. */
static kpca_status wait_for_cancelling(void *shared, const kpca_task *task)
{
    ++*(atomic_int *)shared;
    while (task->worker > 0 && kpca_progress(task->runtime, 0.5) == KPCA_OK) {
        (void)sched_yield();
    }
    return KPCA_OK;
}

static void cancelling_stops_every_worker_and_all_later_work(void **state)
{
    (void)state;
    int reports = 0;
    atomic_int tasks = 0;
    kpca_error call_err = {""};
    kpca_error err;
    kpca_runtime runtime;
    assert_ok(kpca_runtime_begin(&runtime, 3, &call_err));
    runtime.progress = cancel_at_first_report;
    runtime.listener = &reports;
    assert_int_equal(kpca_parallel_for(&runtime, ITEMS, wait_for_cancelling, &tasks, &err),
                     KPCA_ERR_CANCELLED);
    assert_in_range(tasks, 1, 3);
    assert_contains(err.message, "cancelled");
    assert_contains(call_err.message, "cancelled");

    tasks = 0;
    const kpca_runtime later = kpca_runtime_stage(&runtime, "later");
    assert_int_equal(kpca_progress(&later, 0.5), KPCA_ERR_CANCELLED);
    assert_int_equal(kpca_parallel_dynamic(&later, 3, ITEMS, wait_for_cancelling, &tasks, NULL),
                     KPCA_ERR_CANCELLED);
    assert_int_equal(tasks, 0);
    assert_int_equal(reports, 1);
    kpca_runtime_end(&runtime);
}

typedef struct {
    atomic_int finished;
    int visits[ITEMS];
    bool has_company;
} uneven_work;

/* Task 0 lasts until all the others are done, which tasks dealt out in turn would never be. */
static kpca_status run_uneven_task(void *shared, const kpca_task *task)
{
    uneven_work *work = shared;
    while (work->has_company && task->index == 0 && work->finished < ITEMS - 1) {
        (void)sched_yield();
    }
    work->visits[task->index]++;
    work->finished++;
    return KPCA_OK;
}

static void a_long_task_does_not_hold_up_a_dynamic_loop(void **state)
{
    (void)state;
    double last = 0;
    kpca_runtime runtime = kpca_runtime_new(2);
    runtime.progress = note_progress;
    runtime.listener = &last;
    const kpca_runtime stage = kpca_runtime_stage(&runtime, "counting");
    uneven_work work = {.has_company = runtime.threads > 1};
    assert_ok(kpca_parallel_dynamic(&stage, ITEMS, ITEMS, run_uneven_task, &work, NULL));
    for (size_t i = 0; i < ITEMS; i++) {
        assert_int_equal(work.visits[i], 1);
    }
    assert_close(last, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_cover_each_item_once),
        cmocka_unit_test(blas_stands_back_while_our_threads_run),
        cmocka_unit_test(a_failure_on_any_thread_reaches_the_caller),
        cmocka_unit_test(progress_fills_its_part_of_the_stage),
        cmocka_unit_test(the_stages_of_a_task_do_not_replace_that_of_its_loop),
        cmocka_unit_test(cancelling_stops_every_worker_and_all_later_work),
        cmocka_unit_test(a_long_task_does_not_hold_up_a_dynamic_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
