/* Every set of loops that this CPU can run, against plain loops or an identity. */
#include "base/random.h"
#include "online/loops.h"
#include "support/check.h"

enum {
    N = 21, /* No multiple of any vector's width. */
    PADDED = 24
};

static const double tolerance = 1e-12;
static const kpca_loop_set *loops;
static kpca_random generator;
static kpca_arena arena;

static void draw(double *values, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        values[i] = kpca_random_normal(&generator);
    }
}

static void products_match_plain_loops(void **state)
{
    (void)state;
    const kpca_padded_matrix a = kpca_padded_matrix_new(&arena, N, N);
    double x[N];
    double out[PADDED];
    draw(a.entries, N * a.stride);
    draw(x, N);
    loops->combine_rows(a, N, N, x, out);
    for (size_t j = 0; j < N; j++) {
        double column[N];
        double sum = 0;
        for (size_t i = 0; i < N; i++) {
            column[i] = kpca_padded_row(a, i)[j];
            sum += column[i] * x[i];
        }
        assert_close(out[j], sum, tolerance);
        assert_close(loops->dot(column, x, N), sum, tolerance);
    }
}

/* (u u^T - v v^T) x = u (u . x) - v (v . x) */
static void a_symmetric_matrix_is_the_sum_of_its_updates(void **state)
{
    (void)state;
    const kpca_padded_matrix s = kpca_padded_matrix_new(&arena, PADDED, PADDED);
    double vectors[5][PADDED];
    const double *u = vectors[0];
    const double *v = vectors[1];
    const double *x = vectors[2];
    draw((double *)vectors, (size_t)5 * PADDED);
    loops->symmetric_pass(s, PADDED, 1, u, NULL, NULL);
    loops->symmetric_pass(s, PADDED, -1, v, x, vectors[3]);
    loops->symmetric_pass(s, PADDED, 1, NULL, x, vectors[4]);
    for (size_t i = 0; i < PADDED; i++) {
        const double expected = u[i] * loops->dot(u, x, PADDED) - v[i] * loops->dot(v, x, PADDED);
        assert_close(vectors[3][i], expected, tolerance);
        assert_close(vectors[4][i], expected, tolerance);
    }
}

/* Solving leaves the residual in the target's place, and that is 0 for an exact linear target. */
static void least_squares_recovers_a_linear_target(void **state)
{
    (void)state;
    const kpca_padded_matrix upper = kpca_padded_matrix_new(&arena, N, N + 1);
    double diagonal[N] = {0};
    double weights[N];
    draw(weights, N);
    for (size_t t = 0; t < (size_t)3 * N; t++) {
        double z[PADDED] = {0};
        draw(z, N);
        z[N] = loops->dot(z, weights, N);
        if (t < (size_t)2 * N) {
            loops->add_row(upper, diagonal, N, z, 0, 1);
        } else {
            loops->solve_upper(upper, N, z);
            assert_close(z[N], 0, tolerance);
        }
    }
}

static void distances_match_plain_loops(void **state)
{
    (void)state;
    float blocks[2][2][KPCA_POINT_BLOCK];
    float out[2 * KPCA_POINT_BLOCK];
    for (size_t i = 0; i < COUNT_OF(out); i++) {
        blocks[i / KPCA_POINT_BLOCK][0][i % KPCA_POINT_BLOCK] = (float)i;
        blocks[i / KPCA_POINT_BLOCK][1][i % KPCA_POINT_BLOCK] = 2 * (float)i + 3;
    }
    loops->distances((float *)blocks, COUNT_OF(out), 2, (const float[]){0, 3}, out);
    for (size_t i = 0; i < COUNT_OF(out); i++) {
        assert_close(out[i], (double)(5 * i * i), 0);
    }
}

/* K is all ones, so (K + r I)^-1 = (I - K / (r + 3)) / r. */
static void four_ridges_are_solved_at_once(void **state)
{
    (void)state;
    const double system[] = {1, 1, 1, 1, 1, 1, /* k */ 1, 2, 3, 0, /* y */ 4, 0, -1};
    const double ridges[] = {0.1, 1, 2, 50};
    double work[4 * (COUNT_OF(system) + 3)];
    double out[4];
    loops->solve_four(system, 3, ridges, out, work);
    for (size_t f = 0; f < 4; f++) {
        assert_close(out[f], (1 - 6 * 3 / (ridges[f] + 3)) / ridges[f], tolerance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_match_plain_loops),
        cmocka_unit_test(a_symmetric_matrix_is_the_sum_of_its_updates),
        cmocka_unit_test(least_squares_recovers_a_linear_target),
        cmocka_unit_test(distances_match_plain_loops),
        cmocka_unit_test(four_ridges_are_solved_at_once),
    };
    const kpca_loop_set *const slowest_first[] = {
        &kpca_loops_portable,
#ifdef __x86_64__
        &kpca_loops_avx2,
        &kpca_loops_avx512,
#endif
    };
    int failed = 0;
    generator = kpca_random_start(1, KPCA_STREAM_SAMPLE, 0);
    for (size_t i = 0; i < COUNT_OF(slowest_first) && loops != kpca_loops(); i++) {
        loops = slowest_first[i];
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    }
    kpca_arena_free(&arena);
    return failed;
}
