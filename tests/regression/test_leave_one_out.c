/* The shortcuts against real refits without each row, solved by LAPACK's own drivers. */
#include "base/lapack_status.h"
#include "support/check.h"
#include "support/samples.h"

#include <math.h>

enum {
    N = 30
};

/* Kernel ridge on all rows but one, with an unpenalized intercept if centered:
 * [K + rho I, 1; 1^T, 0] [a; b] = [y; 0]. */
static double refit_ridge(const double *k, const double *y, size_t out, double rho, bool centered)
{
    double system[N * N] = {0};
    double solution[N] = {0};
    for (size_t j = 0; j < N; j++) { /* The slot of the row left out holds the intercept. */
        for (size_t i = 0; i < N; i++) {
            const bool border = i == out || j == out;
            system[i + j * N] = border ? (i != j) == centered : k[i + j * N] + (i == j) * rho;
        }
        solution[j] = j == out ? 0 : y[j];
    }
    lapack_int pivots[N];
    assert_int_equal(LAPACKE_dgesv(LAPACK_COL_MAJOR, N, 1, system, N, pivots, solution, N), 0);
    double prediction = 0;
    for (size_t j = 0; j < N; j++) {
        prediction += solution[j] * (j == out ? 1 : k[out + j * N]);
    }
    return prediction;
}

static void check_ridge(kpca_kernel kernel, kpca_solver solver)
{
    owned_sample sample = draw_sample(N, 2, wave_target, 0.2, 1);
    const kpca_sample train = sample_of(&sample);
    double k[N * N];
    kpca_kernel_block(&kernel, train.x, train.x, k, N);
    kpca_pipeline_request request = full_request(train, kernel, solver);
    request.rho = 0.05;
    kpca_pipeline pipeline;
    assert_ok(kpca_pipeline_run(&pipeline, &request, test_runtime(), NULL));
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        double squares = 0;
        for (size_t out = 0; out < N; out++) {
            squares += pow(
                train.y.data[out] - refit_ridge(k, train.y.data, out, 0.05, v == KPCA_CENTERED), 2);
        }
        assert_close(ridge_error(&pipeline.variants[v]), sqrt(squares / N), 1e-10);
    }
    kpca_pipeline_free(&pipeline);
    free_sample(&sample);
}

static void ridge_equals_real_refits_at_full_and_lower_rank(void **state)
{
    (void)state;
    for (kpca_solver solver = KPCA_SOLVER_DSYEVD; kpca_solver_name(solver); solver++) {
        check_ridge(gaussian_kernel(1.5), solver);
        check_ridge(polynomial_kernel(2, 1), solver);
    }
    check_ridge((kpca_kernel){.type = KPCA_KERNEL_LINEAR}, KPCA_SOLVER_AUTO);
}

/* All linear components span the inputs, so leaving a row out is ordinary least squares. */
static void truncation_equals_real_refits_of_least_squares(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(N, 2, wave_target, 0.2, 2);
    double squares = 0;
    for (size_t out = 0; out < N; out++) {
        double design[3][N] = {0};
        double y[N] = {0};
        for (size_t j = 0; j < N; j++) {
            const double kept = j != out;
            design[0][j] = kept;
            design[1][j] = kept * sample.x.data[j];
            design[2][j] = kept * sample.x.data[N + j];
            y[j] = kept * sample.y.data[j];
        }
        assert_int_equal(LAPACKE_dgels(LAPACK_COL_MAJOR, 'N', N, 3, 1, &design[0][0], N, y, N), 0);
        const double fit = y[0] + y[1] * sample.x.data[out] + y[2] * sample.x.data[N + out];
        squares += pow(sample.y.data[out] - fit, 2);
    }
    const kpca_pipeline_request request = full_request(
        sample_of(&sample), (kpca_kernel){.type = KPCA_KERNEL_LINEAR}, KPCA_SOLVER_AUTO);
    kpca_pipeline pipeline;
    assert_ok(kpca_pipeline_run(&pipeline, &request, test_runtime(), NULL));
    assert_close(pipeline.variants[KPCA_CENTERED].curves->loo[2], sqrt(squares / N), 1e-13);
    kpca_pipeline_free(&pipeline);
    free_sample(&sample);
}

/* Each uncentered component of the identity matrix is one row, whose leverage is then 1. */
static void a_leverage_of_one_is_discarded_not_clamped(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(N, 2, wave_target, 0.2, 3);
    for (kpca_solver solver = KPCA_SOLVER_DSYEVD; solver <= KPCA_SOLVER_LOW_RANK; solver++) {
        const kpca_pipeline_request request =
            full_request(sample_of(&sample), gaussian_kernel(1e-4), solver);
        kpca_pipeline pipeline;
        assert_ok(kpca_pipeline_run(&pipeline, &request, test_runtime(), NULL));
        assert_true(isnan(pipeline.variants[KPCA_UNCENTERED].curves->loo[N]));
        assert_true(isnan(pipeline.variants[KPCA_CENTERED].curves->loo[N - 1]));
        assert_between(truncation_error(&pipeline.variants[KPCA_CENTERED]), 0.5, 2);
        kpca_pipeline_free(&pipeline);
    }
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ridge_equals_real_refits_at_full_and_lower_rank),
        cmocka_unit_test(truncation_equals_real_refits_of_least_squares),
        cmocka_unit_test(a_leverage_of_one_is_discarded_not_clamped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
