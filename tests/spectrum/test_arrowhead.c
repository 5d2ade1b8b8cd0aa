/* U^T U = I and A U = U Lambda to a few units of rounding, whatever needs deflating. */
#include "base/random.h"
#include "spectrum/arrowhead.h"
#include "support/check.h"
#include "support/samples.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

enum {
    MOST = 300
};

static void check_decomposition(const double *border, const double *diagonal, size_t n)
{
    double lambda[MOST];
    kpca_matrix u;
    kpca_matrix gram;
    assert_ok(kpca_arrowhead_eigen(border, diagonal, n, lambda, &u, test_runtime(), NULL));
    assert_ok(kpca_matrix_product(&gram, KPCA_AT_B, kpca_view_of(&u), kpca_view_of(&u), NULL));
    const double rounding = 20 * DBL_EPSILON * sqrt((double)n);
    const double allowed = rounding * fmax(lambda[0], DBL_MIN);
    for (size_t j = 0; j < n; j++) {
        const double *v = kpca_column(&u, j);
        assert_true(j == 0 || lambda[j] <= lambda[j - 1]);
        assert_close(cblas_ddot((int)n, border, 1, v, 1), lambda[j] * v[0], allowed);
        for (size_t i = 0; i < n; i++) {
            assert_close(kpca_column(&gram, j)[i], i == j, rounding);
        }
        for (size_t i = 1; i < n; i++) {
            assert_close(border[i] * v[0] + diagonal[i] * v[i], lambda[j] * v[i], allowed);
        }
    }
    kpca_matrix_free(&u);
    kpca_matrix_free(&gram);
}

/* Gaps and couplings are each 0, or of any size from rounding error up. The corner makes the matrix
 * semidefinite, and for odd seeds singular. */
static void check_random(size_t n, uint64_t seed, double unit)
{
    kpca_random random = kpca_random_start(seed, KPCA_STREAM_SAMPLE, n);
    double border[MOST] = {seed % 2 ? 0 : unit};
    double diagonal[MOST] = {0};
    for (size_t i = 1; i < n; i++) {
        const size_t gap = kpca_random_below(&random, 22);
        const size_t coupling = kpca_random_below(&random, 22);
        const double weight =
            coupling > 18 ? 0 : kpca_random_normal(&random) * pow(0.1, (double)coupling);
        diagonal[i] = diagonal[i - 1] + (gap > 18 ? 0 : unit * pow(0.1, (double)gap));
        border[i] = weight * sqrt(unit) * sqrt(diagonal[i]);
        border[0] += weight * weight * unit;
    }
    check_decomposition(border, diagonal, n);
}

static void tiny_matrices_with_every_kind_of_tie(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        check_random(2 + seed % 7, seed, 1);
    }
}

static void both_sides_of_the_task_size_at_any_scale(void **state)
{
    (void)state;
    const size_t sizes[] = {255, 256, 257, MOST};
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        check_random(sizes[k], k, k % 2 ? 1e120 : 1e-120);
    }
}

static void the_zero_matrix(void **state)
{
    (void)state;
    const double zeros[3] = {0};
    check_decomposition(zeros, zeros, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_matrices_with_every_kind_of_tie),
        cmocka_unit_test(both_sides_of_the_task_size_at_any_scale),
        cmocka_unit_test(the_zero_matrix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
