/* Calls from several threads at once. `make blas-check` repeats this with each build
 * of OpenBLAS. */
#include "base/blas.h"
#include "base/runtime.h"
#include "support/check.h"

#include <cblas.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    N = 192, /* Large enough for OpenBLAS to use its threads. */
    ENTRIES = N * N,
    CALLERS = 4,
    ROUNDS = 12
};

/* Every entry of the square of a constant matrix is N value^2, exactly. Callers that shared one of
 * OpenBLAS's buffers would see each other's values. */
static kpca_status square_constant_matrix(double value)
{
    double *a = malloc(sizeof *a * 2 * ENTRIES);
    if (!a) {
        return KPCA_ERR_MEMORY;
    }
    double *square = a + ENTRIES;
    for (size_t i = 0; i < ENTRIES; i++) {
        a[i] = value;
    }
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, N, N, N, 1, a, N, a, N, 0, square, N);
    size_t right = 0;
    for (size_t i = 0; i < ENTRIES; i++) {
        right += square[i] == N * value * value;
    }
    free(a);
    return right == ENTRIES ? KPCA_OK : KPCA_ERR_NUMERIC;
}

static kpca_status square_in_task(void *shared, const kpca_task *task)
{
    return square_constant_matrix(*(const double *)shared + (double)task->index);
}

static atomic_int callers_started, failures;

static void *call_repeatedly(void *unused)
{
    const int caller = callers_started++;
    double value = 10 * (caller + 1);
    for (int round = 0; round < ROUNDS; round++) {
        kpca_runtime runtime;
        failures += kpca_runtime_begin(&runtime, (size_t)(caller + round) % 4, NULL) != KPCA_OK ||
                    square_constant_matrix(value) != KPCA_OK ||
                    kpca_parallel_for(&runtime, 4, square_in_task, &value, NULL) != KPCA_OK;
        kpca_runtime_end(&runtime);
    }
    return unused;
}

/* The count that this build takes when asked for `count`. */
static int set_blas_threads(int count)
{
    openblas_set_num_threads(count);
    return openblas_get_num_threads();
}

static void concurrent_calls_are_right_and_leave_the_count(void **state)
{
    (void)state;
    const int before = set_blas_threads(3);
    pthread_t callers[CALLERS];
    for (size_t i = 0; i < CALLERS; i++) {
        assert_int_equal(pthread_create(&callers[i], NULL, call_repeatedly, NULL), 0);
    }
    for (size_t i = 0; i < CALLERS; i++) {
        assert_int_equal(pthread_join(callers[i], NULL), 0);
    }
    assert_int_equal(failures, 0);
    assert_int_equal(openblas_get_num_threads(), before);
}

static void the_default_is_no_more_than_the_count_of_openblas(void **state)
{
    (void)state;
    kpca_runtime runtime;
    (void)set_blas_threads(1);
    assert_ok(kpca_runtime_begin(&runtime, 0, NULL));
    assert_int_equal(runtime.threads, 1);
    kpca_runtime_end(&runtime);

    assert_ok(kpca_runtime_begin(&runtime, 3, NULL));
    assert_int_equal(runtime.threads, openblas_get_parallel() == KPCA_BLAS_SERIAL ? 1 : 3);
    assert_int_equal(openblas_get_num_threads(), 1);
    kpca_runtime_end(&runtime);
}

/* The remaining tests are about the count that the pthread build shares among all threads. */
static void need_the_pthread_build(void)
{
    if (openblas_get_parallel() != KPCA_BLAS_PTHREAD) {
        skip();
    }
}

static void the_least_limit_holds_in_whatever_order_calls_end(void **state)
{
    (void)state;
    need_the_pthread_build();
    (void)set_blas_threads(3);
    const size_t default_threads = kpca_runtime_new(0).threads;
    kpca_runtime first;
    kpca_runtime second;
    assert_ok(kpca_runtime_begin(&first, 1, NULL));
    assert_ok(kpca_runtime_begin(&second, 2, NULL));
    assert_int_equal(openblas_get_num_threads(), 1);
    assert_int_equal(kpca_runtime_new(0).threads, default_threads);
    kpca_runtime_end(&first);
    assert_int_equal(openblas_get_num_threads(), 2);
    kpca_runtime_end(&second);
    assert_int_equal(openblas_get_num_threads(), 3);
}

static void a_count_that_the_application_sets_meanwhile_stays(void **state)
{
    (void)state;
    need_the_pthread_build();
    (void)set_blas_threads(3);
    kpca_runtime runtime;
    assert_ok(kpca_runtime_begin(&runtime, 1, NULL));
    (void)set_blas_threads(2);
    kpca_runtime_end(&runtime);
    assert_int_equal(openblas_get_num_threads(), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(concurrent_calls_are_right_and_leave_the_count),
        cmocka_unit_test(the_default_is_no_more_than_the_count_of_openblas),
        cmocka_unit_test(the_least_limit_holds_in_whatever_order_calls_end),
        cmocka_unit_test(a_count_that_the_application_sets_meanwhile_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
