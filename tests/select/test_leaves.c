#include "support/fitting.h"

#include "base/blas_threads.h"
#include "select/leaf_fit.h"
#include "select/partition.h"

#include <lapacke.h>
#include <math.h>

static const double rhos[] = {0.03, 0.5};

/* Two targets on two inputs. Every third row repeats the inputs of the row before it, and groups
 * cut across those pairs. So little memory makes leaves of 200 points. */
static kpca_leaf_request make_request(kpca_arena *arena, size_t n, bool grouped)
{
    owned_sample drawn = draw_sample(n, 2, wave_target, 0.2, 1);
    const kpca_matrix x = kpca_arena_matrix(arena, n, 2);
    const kpca_matrix y = kpca_arena_matrix(arena, n, 2);
    size_t *groups = kpca_arena_indices(arena, n);
    assert_false(arena->failed);
    for (size_t i = 0; i < n; i++) {
        kpca_view_copy_to(kpca_view_rows(kpca_view_of(&drawn.x), i - (i % 3 == 2), 1), x.data + i,
                          n);
        const double row[] = {x.data[i], x.data[n + i]};
        const double noise =
            drawn.y.data[i] - wave_target((double[]){drawn.x.data[i], drawn.x.data[n + i]});
        y.data[i] = wave_target(row) + noise;
        y.data[n + i] = 100 + row[0] + 10 * noise;
        groups[i] = i / 4 % 11;
    }
    free_sample(&drawn);
    return (kpca_leaf_request){
        .kernel = gaussian_kernel(1.5),
        .sample = {.x = kpca_view_of(&x), .y = kpca_view_of(&y), .groups = grouped ? groups : NULL},
        .targets = {.count = 2},
        .given = rhos,
        .memory = 1};
}

static kpca_leaf_fit fit(const kpca_leaf_request *request)
{
    kpca_leaf_fit made;
    assert_ok(kpca_fit_leaves(&made, request, test_runtime(), NULL));
    assert_true(
        kpca_leaves_are_valid(&made.leaves, request->sample.x.cols, request->sample.y.cols));
    return made;
}

static kpca_matrix predict(const kpca_leaf_fit *made, const kpca_leaf_request *request, kpca_view x)
{
    kpca_matrix out;
    assert_ok(kpca_leaves_predict(&made->leaves, &request->kernel, x, test_runtime(), &out, NULL));
    return out;
}

static double kernel_of(kpca_view x, size_t i, size_t j)
{
    const double distance = hypot(x.data[i] - x.data[j], x.data[x.ld + i] - x.data[x.ld + j]);
    return exp(-distance * distance / (2 * 1.5 * 1.5));
}

/* Row `at` of target t, by [K + rho I, 1; 1^T, 0] [w; b] = [y; 0] on the rows listed. */
static double refit(kpca_sample sample, const size_t *rows, size_t n, size_t t, size_t at)
{
    kpca_arena arena = {0};
    const kpca_matrix a = kpca_arena_matrix(&arena, n + 1, n + 1);
    double *w = kpca_arena_doubles(&arena, n + 1);
    lapack_int *pivots = kpca_arena_alloc(&arena, n + 1, sizeof *pivots);
    assert_false(arena.failed);
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < n; i++) {
            kpca_column(&a, j)[i] = kernel_of(sample.x, rows[i], rows[j]) + (i == j ? rhos[t] : 0);
        }
        kpca_column(&a, j)[n] = kpca_column(&a, n)[j] = 1;
        w[j] = kpca_view_at(sample.y, rows[j], t);
    }
    const int size = (int)n + 1;
    assert_int_equal(LAPACKE_dgesv(LAPACK_COL_MAJOR, size, 1, a.data, size, pivots, w, size), 0);
    double prediction = w[n];
    for (size_t j = 0; j < n; j++) {
        prediction += w[j] * kernel_of(sample.x, rows[j], at);
    }
    kpca_arena_free(&arena);
    return prediction;
}

static bool leaf_holds(const kpca_leaves *leaves, size_t leaf, kpca_view x, size_t i)
{
    bool found = false;
    const size_t end = (size_t)leaves->starts.data[leaf + 1];
    for (size_t k = (size_t)leaves->starts.data[leaf]; k < end; k++) {
        found = found || leaves->anchors.data[(size_t)leaves->members.data[k]] == x.data[i];
    }
    return found;
}

typedef enum {
    NOTHING,
    THE_ROW,
    ITS_GROUP
} omission;

/* Refits one leaf, or each of two and blends them. */
static double refit_leaves(const kpca_leaves *leaves, kpca_sample sample, size_t t, size_t at,
                           omission omit)
{
    double right = 0;
    if (leaves->splits.rows == 1) {
        const double *split = leaves->splits.data;
        const double position = split[KPCA_SPLIT_DIRECTION] * kpca_view_at(sample.x, at, 0) +
                                split[KPCA_SPLIT_DIRECTION + 1] * kpca_view_at(sample.x, at, 1);
        right = kpca_blend(position, split[KPCA_SPLIT_LOW], split[KPCA_SPLIT_HIGH]);
    }
    double prediction = 0;
    for (size_t leaf = right == 1; leaf <= (right > 0); leaf++) {
        size_t rows[400] = {0};
        size_t count = 0;
        for (size_t i = 0; i < sample.x.rows; i++) {
            const bool omitted = omit == ITS_GROUP ? sample.groups[i] == sample.groups[at]
                                                   : omit == THE_ROW && i == at;
            rows[count] = i;
            count += !omitted && leaf_holds(leaves, leaf, sample.x, i);
        }
        prediction += (leaf ? right : 1 - right) * refit(sample, rows, count, t, at);
    }
    return prediction;
}

static void check_against_refits(size_t n, size_t leaves, size_t stride, bool grouped)
{
    kpca_arena arena = {0};
    const kpca_leaf_request request = make_request(&arena, n, grouped);
    kpca_leaf_fit made = fit(&request);
    assert_int_equal(made.leaves.intercepts.rows, leaves);
    assert_int_equal(made.group_left_out.rows, grouped ? n : 0);
    kpca_matrix predicted = predict(&made, &request, request.sample.x);
    const kpca_matrix *results[] = {&made.fitted, &made.left_out, &made.group_left_out};
    const omission last = grouped ? ITS_GROUP : THE_ROW;
    for (size_t k = 0; k < 2 * n; k++) {
        assert_close(predicted.data[k], made.fitted.data[k], 1e-9);
        for (omission omit = NOTHING; k % stride == 0 && omit <= last; omit++) {
            assert_close(results[omit]->data[k],
                         refit_leaves(&made.leaves, request.sample, k / n, k % n, omit), 1e-9);
        }
    }
    kpca_matrix_free(&predicted);
    kpca_leaf_fit_free(&made);
    kpca_arena_free(&arena);
}

static void one_leaf_equals_exact_fits_with_and_without_each_row_and_group(void **state)
{
    (void)state;
    check_against_refits(60, 1, 1, false);
    check_against_refits(60, 1, 1, true);
}

static void two_leaves_equal_blended_refits(void **state)
{
    (void)state;
    check_against_refits(330, 2, 11, false);
    check_against_refits(330, 2, 23, true);
}

/* A jump would keep its size when the steps get ten times smaller. */
static void predictions_are_continuous_across_leaves(void **state)
{
    (void)state;
    kpca_arena arena = {0};
    const kpca_leaf_request request = make_request(&arena, 2000, false);
    kpca_leaf_fit made = fit(&request);
    assert_true(made.leaves.intercepts.rows >= 8);
    double largest[2] = {0};
    for (size_t pass = 0, steps = 2000; pass < 2; pass++, steps *= 10) {
        const kpca_matrix line = kpca_arena_matrix(&arena, steps, 2);
        for (size_t i = 0; i < steps; i++) {
            line.data[i] = line.data[steps + i] = 7 * (double)i / (double)steps - 3.5;
        }
        kpca_matrix y = predict(&made, &request, kpca_view_of(&line));
        for (size_t i = 1; i < steps; i++) {
            assert_close(y.data[i], wave_target((double[]){line.data[i], line.data[i]}), 0.25);
            largest[pass] = fmax(largest[pass], fabs(y.data[i] - y.data[i - 1]));
        }
        kpca_matrix_free(&y);
    }
    assert_between(largest[1] / largest[0], 0.09, 0.12);
    kpca_leaf_fit_free(&made);
    kpca_arena_free(&arena);
}

static double left_out_error(const kpca_leaf_fit *made, kpca_view y, size_t t)
{
    return rms_difference(kpca_column(&made->left_out, t), kpca_view_column(y, t), y.rows);
}

/* From above and from below, it ends where neither neighbour is better by a quarter of
 * a percent. */
static void each_target_walks_to_its_own_rho(void **state)
{
    (void)state;
    kpca_arena arena = {0};
    kpca_leaf_request request = make_request(&arena, 150, false);
    for (int side = 0; side < 2; side++) {
        request.given = NULL;
        request.rho = side ? 10 : 1e-3;
        kpca_leaf_fit made = fit(&request);
        assert_true(made.rho.data[0] < made.rho.data[1]);
        for (int step = -1; step <= 1; step += 2) {
            const double factor = pow(10, step / 2.0);
            request.given = (double[]){factor * made.rho.data[0], factor * made.rho.data[1]};
            kpca_leaf_fit other = fit(&request);
            for (size_t t = 0; t < 2; t++) {
                assert_true(left_out_error(&other, request.sample.y, t) >
                            0.997 * left_out_error(&made, request.sample.y, t));
            }
            kpca_leaf_fit_free(&other);
        }
        kpca_leaf_fit_free(&made);
    }
    kpca_arena_free(&arena);
}

static void the_leaves_that_were_probed_serve_if_rho_stays(void **state)
{
    (void)state;
    kpca_arena arena = {0};
    kpca_leaf_request request = make_request(&arena, 1000, false);
    request.sample.y.cols = request.targets.count = 1;
    request.given = NULL;
    request.rho = 10;
    kpca_leaf_fit walked = fit(&request);
    request.rho = walked.rho.data[0];
    kpca_leaf_fit stayed = fit(&request);
    assert_true(request.rho < 10 && stayed.rho.data[0] == request.rho);
    assert_close(rms_difference(walked.left_out.data, stayed.left_out.data, 1000), 0, 1e-12);
    kpca_leaf_fit_free(&walked);
    kpca_leaf_fit_free(&stayed);
    kpca_arena_free(&arena);
}

static void a_rho_too_small_to_factor_is_raised_and_a_lone_group_has_no_prediction(void **state)
{
    (void)state;
    kpca_arena arena = {0};
    kpca_leaf_request request = make_request(&arena, 150, false);
    request.kernel = gaussian_kernel(100);
    request.given = (const double[]){1e-30, 1e-30};
    request.sample.groups = kpca_arena_indices(&arena, 150);
    kpca_leaf_fit made = fit(&request);
    assert_true(kpca_view_is_finite(kpca_view_of(&made.left_out)));
    assert_true(isnan(made.group_left_out.data[0]));
    kpca_leaf_fit_free(&made);
    kpca_arena_free(&arena);
}

/* Returns the rows in all the parts. */
static size_t check_partition(kpca_view x, size_t most)
{
    kpca_arena arena = {0};
    double *shares = kpca_arena_doubles(&arena, x.rows);
    kpca_partition partition;
    assert_ok(kpca_partition_rows(&partition, x, most, 0.05, test_runtime(), NULL));
    size_t total = 0;
    for (size_t k = 0; k < partition.count; k++) {
        const kpca_part part = partition.parts[k];
        assert_between((double)part.count / (double)most, 0.7, 1.05);
        total += part.count;
        for (size_t i = 0; i < part.count; i++) {
            shares[part.rows[i]] += part.weights[i];
        }
    }
    for (size_t i = 0; i < x.rows; i++) {
        assert_close(shares[i], 1, 1e-14);
    }
    kpca_partition_free(&partition);
    kpca_arena_free(&arena);
    return total;
}

static void parts_are_even_and_linear_in_the_rows_even_if_all_tie(void **state)
{
    (void)state;
    owned_sample rows = draw_sample(60000, 2, flat_target, 0, 1);
    const kpca_view x = kpca_view_of(&rows.x);
    assert_between((double)check_partition(x, 100) / 60000, 1, 1.9);
    kpca_set_constant(rows.x.data, 2 * x.rows, 1);
    check_partition(kpca_view_rows(x, 0, 3000), 200);
    free_sample(&rows);
}

/* Each row must be routed to leaves that hold it. */
static void one_hot_inputs_do_not_break_the_split(void **state)
{
    (void)state;
    enum {
        N = 3000,
        BITS = 10
    };
    kpca_arena arena = {0};
    const kpca_matrix x = kpca_arena_matrix(&arena, N, BITS);
    const kpca_matrix y = kpca_arena_matrix(&arena, N, 1);
    for (size_t k = 0; k < (size_t)N * BITS; k++) {
        const size_t code = k % N < 1024 ? k % N : 0;
        x.data[k] = (double)(code >> (k / N) & 1) * (k < N ? 100 : 1);
        y.data[k % N] += x.data[k];
    }
    const kpca_leaf_request request = {.kernel = gaussian_kernel(1),
                                       .sample = {.x = kpca_view_of(&x), .y = kpca_view_of(&y)},
                                       .targets = {.count = 1},
                                       .given = &(double){1e-9},
                                       .memory = 1};
    kpca_leaf_fit made = fit(&request);
    assert_int_equal(made.leaves.anchors.rows, 1024);
    kpca_matrix predicted = predict(&made, &request, request.sample.x);
    for (size_t i = 0; i < N; i++) {
        assert_close(predicted.data[i], y.data[i], 1e-5);
    }
    kpca_matrix_free(&predicted);
    kpca_leaf_fit_free(&made);
    kpca_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_leaf_equals_exact_fits_with_and_without_each_row_and_group),
        cmocka_unit_test(two_leaves_equal_blended_refits),
        cmocka_unit_test(predictions_are_continuous_across_leaves),
        cmocka_unit_test(each_target_walks_to_its_own_rho),
        cmocka_unit_test(the_leaves_that_were_probed_serve_if_rho_stays),
        cmocka_unit_test(a_rho_too_small_to_factor_is_raised_and_a_lone_group_has_no_prediction),
        cmocka_unit_test(parts_are_even_and_linear_in_the_rows_even_if_all_tie),
        cmocka_unit_test(one_hot_inputs_do_not_break_the_split),
    };
    const kpca_blas_limit limit = kpca_blas_limit_threads(1); /* The refits are small and many. */
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    kpca_blas_lift_limit(limit);
    return failures;
}
