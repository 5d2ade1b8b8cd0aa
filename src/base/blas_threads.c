#include "base/blas_threads.h"

#include "base/blas.h"
#include "base/matrix.h"

#include <cblas.h>
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static struct {
    pthread_mutex_t turn; /* Recursive. Held to call a serial build, or an OpenMP team. */
    int (*omp_get_max_threads)(void);
    void (*omp_set_num_threads)(int);

    pthread_mutex_t lock;                /* Of the rest, which serves the pthread build. */
    size_t limits[KPCA_MAX_THREADS + 1]; /* How many limits to each count are in force. */
    int unlimited_count, limited_count;  /* The application's count, and the last that we set. */
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* ISO C has no cast from dlsym's result to a function. */
static void find_function(const char *name, void *function_pointer)
{
    const void *address = dlsym(RTLD_DEFAULT, name);
    memcpy(function_pointer, &address, sizeof address);
}

static void prepare(void)
{
    pthread_mutexattr_t recursive;
    (void)pthread_mutexattr_init(&recursive);
    (void)pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    (void)pthread_mutex_init(&shared.turn, &recursive);
    (void)pthread_mutexattr_destroy(&recursive);
    if (openblas_get_parallel() == KPCA_BLAS_OPENMP) { /* It has loaded an OpenMP library. */
        find_function("omp_get_max_threads", &shared.omp_get_max_threads);
        find_function("omp_set_num_threads", &shared.omp_set_num_threads);
    }
}

static kpca_blas_threading threading(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, prepare);
    const kpca_blas_threading build = (kpca_blas_threading)openblas_get_parallel();
    /* With its OpenMP library out of reach, taking turns is still safe. */
    return build == KPCA_BLAS_OPENMP && !shared.omp_set_num_threads ? KPCA_BLAS_SERIAL : build;
}

/* Takes the lock. A count that is not the one that we set last has come from the application. */
static void lock_shared_count(void)
{
    (void)pthread_mutex_lock(&shared.lock);
    const int count = openblas_get_num_threads();
    if (count != shared.limited_count) {
        shared.unlimited_count = shared.limited_count = count;
    }
}

static void record_limit(size_t threads, bool in_force)
{
    lock_shared_count();
    shared.limits[threads] = in_force ? shared.limits[threads] + 1 : shared.limits[threads] - 1;
    int count = shared.unlimited_count;
    for (int lower = 1; lower < count && lower <= KPCA_MAX_THREADS; lower++) {
        count = shared.limits[lower] > 0 ? lower : count;
    }
    if (count != shared.limited_count) {
        openblas_set_num_threads(count);
        shared.limited_count = count;
    }
    (void)pthread_mutex_unlock(&shared.lock);
}

size_t kpca_blas_threads(void)
{
    if (threading() == KPCA_BLAS_OPENMP) {
        return kpca_min((size_t)shared.omp_get_max_threads(), (size_t)openblas_get_num_threads());
    }
    lock_shared_count();
    const int count = shared.unlimited_count;
    (void)pthread_mutex_unlock(&shared.lock);
    return (size_t)count;
}

size_t kpca_blas_most_callers(void)
{
    return threading() == KPCA_BLAS_SERIAL ? 1 : KPCA_MAX_THREADS;
}

/* Not by openblas_set_num_threads, which frees the buffers of a team that may be running. So does a
 * call from a second team of another size, which is why teams take turns. */
static void limit_openmp(kpca_blas_limit *limit)
{
    limit->former_own_count = shared.omp_get_max_threads();
    const size_t team = kpca_min(limit->threads, (size_t)limit->former_own_count);
    limit->has_turn = team > 1 && pthread_mutex_trylock(&shared.turn) == 0;
    limit->former_count = limit->has_turn ? openblas_get_num_threads() : 0;
    shared.omp_set_num_threads(limit->has_turn ? (int)team : 1);
}

/* OpenBLAS adopts the size of each team that calls it as the process's count. */
static void lift_openmp(kpca_blas_limit limit)
{
    if (limit.has_turn && openblas_get_num_threads() != limit.former_count) {
        openblas_set_num_threads(limit.former_count);
    }
    shared.omp_set_num_threads(limit.former_own_count);
}

kpca_blas_limit kpca_blas_limit_threads(size_t threads)
{
    kpca_blas_limit limit = {.threads = threads};
    switch (threading()) {
    case KPCA_BLAS_SERIAL:
        limit.has_turn = pthread_mutex_lock(&shared.turn) == 0;
        break;
    case KPCA_BLAS_PTHREAD:
        record_limit(threads, true);
        break;
    case KPCA_BLAS_OPENMP:
        limit_openmp(&limit);
        break;
    }
    return limit;
}

void kpca_blas_lift_limit(kpca_blas_limit limit)
{
    if (threading() == KPCA_BLAS_PTHREAD) {
        record_limit(limit.threads, false);
    } else if (threading() == KPCA_BLAS_OPENMP) {
        lift_openmp(limit);
    }
    if (limit.has_turn) {
        (void)pthread_mutex_unlock(&shared.turn);
    }
}
