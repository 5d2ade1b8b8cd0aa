#include "support/check.h"
#include "support/samples.h"

#include "select/cholesky.h"
#include "select/posterior.h"

#include <lapacke.h>
#include <math.h>

enum {
    N = 37,
    P = 3,
    MOST_PARAMETERS = 2 * P + 3
};

static const double some_logs[MOST_PARAMETERS] = {-0.5, -1, -1.6, -0.9, -1.3, -2, -1.1, -2.5, -1.4};

/* Rows 0 and 1 have the same inputs, where the Laplacian has no slope. */
static kpca_sample make_block(kpca_arena *arena, kpca_targets targets, bool grouped, uint64_t seed)
{
    owned_sample drawn = draw_sample(N, P, wave_target, 0.3, seed);
    const kpca_matrix x = kpca_arena_copy(arena, kpca_view_of(&drawn.x));
    const kpca_matrix raw = kpca_arena_matrix(arena, N, targets.count);
    kpca_matrix y = kpca_arena_matrix(arena, N, kpca_target_columns(targets));
    size_t *groups = kpca_arena_indices(arena, N);
    assert_false(arena->failed);
    for (size_t i = 0; i < N; i++) {
        groups[i] = i % 5;
        for (size_t t = 0; t < targets.count; t++) {
            const double value = t == 0 ? drawn.y.data[i] : 50 * cos(x.data[i + N]);
            kpca_column(&raw, t)[i] =
                targets.classes ? (double)((size_t)fabs(value) % targets.classes) : value;
        }
    }
    kpca_view_copy_to(kpca_view_rows(kpca_view_of(&drawn.x), 1, 1), x.data, N);
    kpca_code_targets(targets, kpca_view_of(&raw), &y);
    free_sample(&drawn);
    return (kpca_sample){
        .x = kpca_view_of(&x), .y = kpca_view_of(&y), .groups = grouped ? groups : NULL};
}

static double covariance(kpca_sample block, size_t i, size_t j)
{
    double smooth = 0;
    double rough = 0;
    for (size_t c = 0; c < P; c++) {
        const double step = kpca_view_at(block.x, i, c) - kpca_view_at(block.x, j, c);
        smooth += pow(exp(some_logs[c]) * step, 2);
        rough += pow(exp(some_logs[P + c]) * step, 2);
    }
    return exp(-smooth / 2) + exp(some_logs[6] - sqrt(rough)) + (i == j ? exp(some_logs[7]) : 0) +
           (block.groups[i] == block.groups[j] ? exp(some_logs[8]) : 0);
}

/* The matrix [C 1; 1^T 0] has the determinant -det C 1^T C^-1 1, and P leads its inverse. */
static void the_cost_is_that_of_the_bordered_system(void **state)
{
    (void)state;
    kpca_arena arena = {0};
    const kpca_likelihood_form form = {KPCA_KERNEL_LEARNED, P, {.count = 1}, true};
    const kpca_sample block = make_block(&arena, form.targets, true, 1);
    double bordered[N + 1][N + 1] = {{0}};
    double alpha[N + 1] = {0};
    for (size_t i = 0; i < N; i++) {
        for (size_t j = 0; j < N; j++) {
            bordered[i][j] = covariance(block, i, j);
        }
        bordered[i][N] = bordered[N][i] = 1;
        alpha[i] = block.y.data[i];
    }
    lapack_int pivots[N + 1];
    assert_int_equal(
        LAPACKE_dgesv(LAPACK_COL_MAJOR, N + 1, 1, bordered[0], N + 1, pivots, alpha, N + 1), 0);
    double expected = (N - 1) * log(cblas_ddot(N, alpha, 1, block.y.data, 1) / (N - 1)) / 2;
    for (size_t i = 0; i <= N; i++) {
        expected += log(fabs(bordered[i][i])) / 2;
    }
    kpca_likelihood likelihood = kpca_likelihood_new(&arena, form, N);
    assert_close(kpca_likelihood_cost(&likelihood, block, some_logs), expected, 1e-10);
    kpca_arena_free(&arena);
}

/* Each refit solves the bordered system of the other rows. */
static void rows_left_out_are_predicted_as_by_refits(void **state)
{
    (void)state;
    kpca_arena arena = {0};
    const kpca_likelihood_form form = {KPCA_KERNEL_LEARNED, P, {.count = 1}, true};
    const kpca_sample block = make_block(&arena, form.targets, true, 1);
    kpca_likelihood likelihood = kpca_likelihood_new(&arena, form, N);
    const kpca_matrix predictions = kpca_arena_matrix(&arena, N, 1);
    assert_true(isfinite(kpca_likelihood_cost(&likelihood, block, some_logs)));
    kpca_likelihood_left_out(&likelihood, &predictions);
    for (size_t out = 0; out < N; out += 6) {
        double bordered[N][N]; /* The intercept takes the place of the row left out. */
        double alpha[N];
        for (size_t i = 0; i < N; i++) {
            for (size_t j = 0; j < N; j++) {
                bordered[i][j] = i == out || j == out ? (double)(i != j) : covariance(block, i, j);
            }
            alpha[i] = i == out ? 0 : block.y.data[i];
        }
        lapack_int pivots[N];
        assert_int_equal(LAPACKE_dgesv(LAPACK_COL_MAJOR, N, 1, bordered[0], N, pivots, alpha, N),
                         0);
        double expected = 0;
        for (size_t j = 0; j < N; j++) {
            expected += alpha[j] * (j == out ? 1 : covariance(block, out, j));
        }
        assert_close(predictions.data[out], expected, 1e-10);
    }
    kpca_arena_free(&arena);
}

static void check_gradient(kpca_likelihood_form form)
{
    kpca_arena arena = {0};
    const kpca_sample block = make_block(&arena, form.targets, form.grouped, 2);
    kpca_likelihood likelihood = kpca_likelihood_new(&arena, form, N + 3);
    double *logs = kpca_arena_copy(&arena, kpca_view_of_vector(some_logs, MOST_PARAMETERS)).data;
    double gradient[MOST_PARAMETERS];
    assert_true(isfinite(kpca_likelihood_cost(&likelihood, block, logs)));
    kpca_likelihood_gradient(&likelihood, gradient);
    const double h = 1e-5;
    for (size_t k = 0; k < kpca_parameter_count(form); k++) {
        logs[k] = some_logs[k] + h;
        const double above = kpca_likelihood_cost(&likelihood, block, logs);
        logs[k] = some_logs[k] - h;
        const double below = kpca_likelihood_cost(&likelihood, block, logs);
        logs[k] = some_logs[k];
        assert_close(gradient[k], (above - below) / (2 * h), 1e-6);
    }
    kpca_arena_free(&arena);
}

static void gradients_match_finite_differences(void **state)
{
    (void)state;
    const kpca_targets targets[] = {{.count = 1}, {.count = 2}, {.count = 1, .classes = 3}};
    for (kpca_kernel_type type = 0; kpca_kernel_name(type); type++) {
        const bool learns = kpca_kernel_has_width(type) || type == KPCA_KERNEL_LEARNED;
        for (size_t t = 0; learns && t < COUNT_OF(targets); t++) {
            check_gradient((kpca_likelihood_form){type, P, targets[t], false});
            check_gradient((kpca_likelihood_form){type, P, targets[t], true});
        }
    }
}

static void evaluate(const kpca_posterior *posterior, kpca_posterior_point *point)
{
    assert_ok(kpca_posterior_evaluate(posterior, point, INFINITY, test_runtime(), NULL));
}

/* The posterior's gradient and Hessian along parameter k, by differences. */
static void differentiate(const kpca_posterior *posterior, kpca_posterior_point *point, size_t k,
                          double *slope, double *curvature)
{
    const double h = 1e-5;
    const double at = point->logs[k];
    *slope = *curvature = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        point->logs[k] = at + sign * h;
        evaluate(posterior, point);
        *slope += sign * point->cost / (2 * h);
        *curvature += sign * point->gradient[k] / (2 * h);
    }
    point->logs[k] = at;
    evaluate(posterior, point);
}

static void the_search_ends_where_the_posterior_is_flat(void **state)
{
    (void)state;
    kpca_arena arena = {0};
    const kpca_likelihood_form form = {KPCA_KERNEL_LEARNED, P, {.count = 1}, false};
    kpca_sample blocks[8];
    for (size_t b = 0; b < COUNT_OF(blocks); b++) {
        blocks[b] = make_block(&arena, form.targets, false, b);
    }
    const kpca_posterior posterior = kpca_posterior_new(&arena, form, blocks, COUNT_OF(blocks), 2);
    kpca_posterior_point point = kpca_posterior_point_new(&arena, &posterior);
    const size_t count = kpca_parameter_count(form);
    kpca_view_copy_to(kpca_view_of_vector(some_logs, count), point.logs, count);
    double slope = 0;
    double curvature = 0;
    for (size_t k = 0; k < count; k++) {
        differentiate(&posterior, &point, k, &slope, &curvature);
        assert_close(point.gradient[k], slope, 1e-5);
    }

    double cost = 0;
    assert_ok(kpca_posterior_minimize(&posterior, point.logs, &cost, 1e-8, test_runtime(), NULL));
    for (size_t k = 0; k < count; k++) {
        differentiate(&posterior, &point, k, &slope, &curvature);
        assert_close(slope, 0, 0.01);
    }
    assert_close(cost, point.cost, 1e-9);

    /* The average information has the Hessian's expectation, so the two are near for a parameter
     * that the rows determine well. */
    const size_t determined[] = {0, kpca_rho_index(form)};
    for (size_t i = 0; i < COUNT_OF(determined); i++) {
        differentiate(&posterior, &point, determined[i], &slope, &curvature);
        const double *b = kpca_column(&point.curvature, determined[i]);
        assert_between(cblas_ddot((int)posterior.rows, b, 1, b, 1) / curvature, 0.7, 1.4);
    }
    kpca_arena_free(&arena);
}

/* min(i, j) has the inverse of second differences. */
static void the_inverse_is_right_at_every_size(void **state)
{
    (void)state;
    static double a[70 * 70];
    for (size_t n = 1; n <= 70; n++) {
        for (size_t k = 0; k < n * n; k++) {
            a[k] = (double)(1 + kpca_min(k % n, k / n));
        }
        assert_true(kpca_cholesky(a, n));
        kpca_invert_from_factor(a, n);
        for (size_t j = 0; j < n; j++) {
            assert_close(a[j + j * n], j + 1 < n ? 2 : 1, 1e-12);
            for (size_t i = j + 1; i < n; i++) {
                assert_close(a[i + j * n], i == j + 1 ? -1 : 0, 1e-12);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cost_is_that_of_the_bordered_system),
        cmocka_unit_test(rows_left_out_are_predicted_as_by_refits),
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(the_search_ends_where_the_posterior_is_flat),
        cmocka_unit_test(the_inverse_is_right_at_every_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
