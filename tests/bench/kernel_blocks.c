/* For `make bench`: prints, as JSON, dgemm's rate and each vector path's time for a block of the
 * Gaussian kernel, on one thread. The paths take turns, so that all meet the same load. */
#include "base/arena.h"
#include "base/blas_threads.h"
#include "base/random.h"
#include "kernel/vector.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum {
    ORDER = 2000, /* Of dgemm's matrices. */
    BLOCK_ROWS = 512,
    MOST_PATHS = 4,
    ROUNDS = 50
};

static double now(void)
{
    struct timespec time;
    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double dgemm_rate(kpca_view a, double *out)
{
    double least = INFINITY;
    for (int round = 0; round < 5; round++) {
        const double start = now();
        kpca_multiply(KPCA_A_B, 1, a, a, 0, out, ORDER);
        least = fmin(least, now() - start);
    }
    return 2 * pow(ORDER, 3) / least;
}

/* Seconds per value. */
static double time_block(const kpca_vector_path *path, kpca_view x, double *out)
{
    const double start = now();
    for (size_t j = 0; j < x.rows; j++) {
        double *column = out + j * x.rows;
        path->squared_distances(x, x.data + j, x.ld, column);
        path->scaled_exp(column, -1 / (double)x.cols, x.rows, column);
    }
    return (now() - start) / (double)(x.rows * x.rows);
}

static void print_paths(kpca_view x, double *out)
{
    double least[MOST_PATHS] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t k = 0; kpca_vector_paths[k]; k++) {
            if (kpca_vector_paths[k]->usable()) {
                least[k] = fmin(least[k], time_block(kpca_vector_paths[k], x, out));
            }
        }
    }
    for (size_t k = 0; kpca_vector_paths[k]; k++) { /* The last is always usable. */
        if (kpca_vector_paths[k]->usable()) {
            printf("\"%s\": %g%s", kpca_vector_paths[k]->name, least[k],
                   kpca_vector_paths[k + 1] ? ", " : "");
        }
    }
}

int main(void)
{
    kpca_arena arena = {0};
    const kpca_matrix a = kpca_arena_matrix(&arena, ORDER, ORDER);
    const kpca_matrix out = kpca_arena_matrix(&arena, ORDER, ORDER);
    if (arena.failed) {
        kpca_arena_free(&arena);
        return 1;
    }
    kpca_random random = kpca_random_start(1, KPCA_STREAM_PIVOTS, 0);
    for (size_t i = 0; i < a.rows * a.cols; i++) {
        a.data[i] = kpca_random_uniform(&random);
    }
    const kpca_blas_limit limit = kpca_blas_limit_threads(1);
    printf("{\"dgemm\": %g, \"inputs\": {\"8\": {", dgemm_rate(kpca_view_of(&a), out.data));
    kpca_blas_lift_limit(limit);
    print_paths((kpca_view){a.data, BLOCK_ROWS, 8, ORDER}, out.data);
    printf("}, \"64\": {");
    print_paths((kpca_view){a.data, BLOCK_ROWS, 64, ORDER}, out.data);
    printf("}}}\n");
    kpca_arena_free(&arena);
    return 0;
}
