/* Leaving out a group by formula, against real refits solved by LAPACK's own drivers. */
#include "base/lapack_status.h"
#include "regression/left_out.h"
#include "select/fit.h"
#include "support/fitting.h"

#include <math.h>

enum {
    N = 36,
    P = 2
};

static const double rho = 0.1;

/* Groups of 1, 3, 5, 7, 9 and 11 rows, scattered over the table. */
static const size_t *uneven_groups(void)
{
    static size_t groups[N];
    for (size_t j = 0; j < N; j++) {
        groups[7 * j % N] = 100 - (size_t)sqrt((double)j);
    }
    return groups;
}

/* Solves [K + rho I, 1; 1^T, 0] [a; b] = [y; 0] without the group of row `out`, and without the
 * border unless centered, and predicts that row. */
static double refit_ridge(kpca_sample train, const double *k, size_t out, bool centered)
{
    double system[N + 1][N + 1] = {0};
    double solution[N + 1] = {0};
    for (size_t j = 0; j < N; j++) {
        const bool kept = train.groups[j] != train.groups[out];
        for (size_t i = 0; kept && i < N; i++) {
            system[j][i] = train.groups[i] != train.groups[out] ? k[i + j * N] : 0;
        }
        system[j][j] += rho;
        system[j][N] = system[N][j] = kept && centered;
        solution[j] = kept ? train.y.data[j] : 0;
    }
    system[N][N] = !centered;
    lapack_int pivots[N + 1];
    assert_int_equal(
        LAPACKE_dgesv(LAPACK_COL_MAJOR, N + 1, 1, &system[0][0], N + 1, pivots, solution, N + 1),
        0);
    double prediction = solution[N];
    for (size_t j = 0; j < N; j++) {
        prediction += solution[j] * k[out + j * N];
    }
    return prediction;
}

static double refit_least_squares(kpca_sample train, size_t out, bool centered)
{
    double design[P + 1][N] = {0};
    double y[N] = {0};
    for (size_t j = 0; j < N; j++) {
        const double kept = train.groups[j] != train.groups[out];
        design[0][j] = kept * kpca_view_at(train.x, j, 0);
        design[1][j] = kept * kpca_view_at(train.x, j, 1);
        design[P][j] = kept;
        y[j] = kept * train.y.data[j];
    }
    assert_int_equal(
        LAPACKE_dgels(LAPACK_COL_MAJOR, 'N', N, P + centered, 1, &design[0][0], N, y, N), 0);
    return y[0] * kpca_view_at(train.x, out, 0) + y[1] * kpca_view_at(train.x, out, 1) +
           (centered ? y[P] : 0);
}

/* Checks each row's prediction, and the error that the sweep minimized. */
static void check_against(const double refits[N], const kpca_variant_result *result,
                          kpca_estimator estimator)
{
    kpca_arena arena = {0};
    const kpca_grouping grouping = kpca_group_rows(&arena, uneven_groups(), N);
    const kpca_choices *choices = &result->choices[estimator];
    double predictions[N];
    assert_int_equal(grouping.count, 6);
    assert_int_equal(grouping.largest, 11);
    assert_ok(kpca_predict_left_out(&result->projected, choices->settings, &grouping,
                                    (kpca_matrix){predictions, N, 1}, (kpca_matrix){0},
                                    test_runtime(), NULL));
    for (size_t j = 0; j < N; j++) {
        assert_close(predictions[j], refits[j], 1e-9);
    }
    assert_close(choices->criteria[0], rms_difference(refits, result->projected.y.data, N), 1e-9);
    kpca_arena_free(&arena);
}

static void check_kernel(kpca_kernel kernel, kpca_solver solver)
{
    owned_sample sample = draw_sample(N, P, wave_target, 0.2, 1);
    kpca_pipeline_request request = full_request(sample_of(&sample), kernel, solver);
    request.train.groups = uneven_groups();
    request.rho = rho;
    request.components = P;
    double k[N * N];
    kpca_kernel_block(&kernel, request.train.x, request.train.x, k, N);
    kpca_pipeline pipeline;
    assert_ok(kpca_pipeline_run(&pipeline, &request, test_runtime(), NULL));
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        double ridge[N];
        double least_squares[N];
        for (size_t j = 0; j < N; j++) {
            ridge[j] = refit_ridge(request.train, k, j, v == KPCA_CENTERED);
            least_squares[j] = refit_least_squares(request.train, j, v == KPCA_CENTERED);
        }
        check_against(ridge, &pipeline.variants[v], KPCA_ESTIMATOR_RIDGE);
        /* With all the components of a linear kernel, truncation is least squares. */
        if (kernel.type == KPCA_KERNEL_LINEAR || kernel.degree == 1) {
            check_against(least_squares, &pipeline.variants[v], KPCA_ESTIMATOR_TRUNCATE);
        }
    }
    kpca_pipeline_free(&pipeline);
    free_sample(&sample);
}

static void the_formula_equals_real_refits_with_every_solver(void **state)
{
    (void)state;
    for (kpca_solver solver = KPCA_SOLVER_DSYEVD; kpca_solver_name(solver); solver++) {
        check_kernel(gaussian_kernel(1.5), solver);
        check_kernel(polynomial_kernel(2, 1), solver);
        check_kernel(polynomial_kernel(1, 0), solver);
    }
    check_kernel((kpca_kernel){.type = KPCA_KERNEL_LINEAR}, KPCA_SOLVER_AUTO);
}

/* The second input is 0 outside one group, so without that group its slope is unknown. */
static void a_group_that_fits_itself_has_no_prediction(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(N, P, wave_target, 0.2, 1);
    const size_t *groups = uneven_groups();
    for (size_t j = 0; j < N; j++) {
        kpca_column(&sample.x, 1)[j] *= groups[j] == 98;
    }
    kpca_pipeline_request request = full_request(
        sample_of(&sample), (kpca_kernel){.type = KPCA_KERNEL_LINEAR}, KPCA_SOLVER_AUTO);
    request.train.groups = groups;
    request.components = P;
    kpca_pipeline pipeline;
    assert_ok(kpca_pipeline_run(&pipeline, &request, test_runtime(), NULL));
    const kpca_variant_result *result = &pipeline.variants[KPCA_CENTERED];
    const kpca_choices *choices = &result->choices[KPCA_ESTIMATOR_TRUNCATE];
    const kpca_grouping grouping = kpca_group_rows(&pipeline.arena, groups, N);
    double predictions[N];
    assert_ok(kpca_predict_left_out(&result->projected, choices->settings, &grouping,
                                    (kpca_matrix){predictions, N, 1}, (kpca_matrix){0},
                                    test_runtime(), NULL));
    for (size_t j = 0; j < N; j++) {
        assert_int_equal(isnan(predictions[j]) != 0, groups[j] == 98);
    }
    assert_true(isnan(choices->criteria[0]));
    kpca_pipeline_free(&pipeline);
    free_sample(&sample);
}

/* The choices are those on the thinned rows, except for a d that was asked for. */
static void huge_groups_choose_for_each_variant(void **state)
{
    (void)state;
    enum {
        ROWS = KPCA_LARGEST_GROUP + 40
    };
    owned_sample sample = draw_sample(ROWS, 2, wave_target, 0.1, 1);
    kpca_add_constant(sample.y.data, ROWS, 100);
    size_t groups[ROWS] = {0};
    for (size_t i = 0; i < 30; i++) {
        groups[i] = 1;
    }
    kpca_pipeline_request request =
        full_request(sample_of(&sample), gaussian_kernel(2), KPCA_SOLVER_LOW_RANK);
    request.train.groups = groups;
    request.variants[KPCA_CENTERED].ridge = request.variants[KPCA_UNCENTERED].ridge = false;
    kpca_arena arena = {0};
    kpca_pipeline_request thinned = request;
    thinned.train = kpca_thin_groups(&arena, request.train);
    kpca_pipeline on_thinned;
    kpca_pipeline on_all;
    bool too_large = false;
    assert_ok(kpca_pipeline_run(&on_thinned, &thinned, test_runtime(), NULL));
    assert_ok(kpca_run_with_groups(&on_all, request, &too_large, test_runtime(), NULL));
    assert_true(too_large);
    assert_int_not_equal(chosen_components(&on_thinned.variants[KPCA_CENTERED]),
                         chosen_components(&on_thinned.variants[KPCA_UNCENTERED]));
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        assert_int_equal(chosen_components(&on_all.variants[v]),
                         chosen_components(&on_thinned.variants[v]));
    }
    kpca_pipeline_free(&on_thinned);
    kpca_pipeline_free(&on_all);

    request.kernel = gaussian_kernel(0.5);
    request.components = thinned.train.x.rows + 10;
    request.solver.rank = request.components + 10;
    assert_ok(kpca_run_with_groups(&on_all, request, &too_large, test_runtime(), NULL));
    assert_int_equal(chosen_components(&on_all.variants[KPCA_CENTERED]), request.components);
    kpca_pipeline_free(&on_all);
    kpca_arena_free(&arena);
    free_sample(&sample);
}

static void groups_are_drawn_whole(void **state)
{
    (void)state;
    kpca_arena arena = {0};
    size_t groups[600];
    for (size_t j = 0; j < COUNT_OF(groups); j++) {
        groups[j] = j % 150;
    }
    const kpca_grouping all = kpca_group_rows(&arena, groups, COUNT_OF(groups));
    const kpca_grouping drawn = kpca_draw_groups(&arena, &all, 100, 1);
    assert_int_equal(drawn.count, 25);
    for (size_t g = 0; g < drawn.count; g++) {
        const size_t *rows = drawn.rows + drawn.starts[g];
        assert_int_equal(kpca_group_size(&drawn, g), 4);
        assert_int_equal(rows[3], rows[0] + 450);
    }
    kpca_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_formula_equals_real_refits_with_every_solver),
        cmocka_unit_test(a_group_that_fits_itself_has_no_prediction),
        cmocka_unit_test(huge_groups_choose_for_each_variant),
        cmocka_unit_test(groups_are_drawn_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
