/* Every solver against dsyevd, through all that the interface offers. */
#include "regression/predictor.h"
#include "support/check.h"
#include "support/samples.h"

#include <math.h>

static kpca_matrix ridge_predictions(const kpca_variant_result *result, kpca_view x)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    kpca_weights weights;
    kpca_matrix predictions;
    assert_ok(kpca_weights_of(&weights, &result->projected,
                              result->choices[KPCA_ESTIMATOR_RIDGE].settings, NULL));
    assert_ok(kpca_weights_apply(&weights, &spectrum->basis, spectrum->center, x, test_runtime(),
                                 &predictions, NULL));
    kpca_weights_free(&weights);
    return predictions;
}

static void compare_ridge(const kpca_variant_result *result, const kpca_variant_result *reference,
                          kpca_view rows, double tolerance)
{
    kpca_matrix found = ridge_predictions(result, rows);
    kpca_matrix expected = ridge_predictions(reference, rows);
    for (size_t j = 0; j < rows.rows; j++) {
        assert_close(found.data[j], expected.data[j], tolerance);
    }
    kpca_matrix_free(&found);
    kpca_matrix_free(&expected);
}

/* The low-rank solver leaves out a semidefinite part R of the kernel. At the training rows that
 * changes sum_j alpha_j k(x, x_j) by about trace(R) |alpha|, but at a new row, where R(x, x) may be
 * as large as 1, by up to sqrt(trace(R)) |alpha|. Here alpha is the residuals over rho, and
 * leave-one-out's residuals are larger. */
static double low_rank_bound(const kpca_variant_result *result)
{
    const double rho = result->choices[KPCA_ESTIMATOR_RIDGE].settings->rho;
    const double alpha = sqrt((double)result->spectrum.x.rows) * ridge_error(result) / rho;
    return sqrt(result->spectrum.missing_variance) * alpha;
}

/* Ridge's fit is a smooth function of the matrix, so it must agree even inside ties, where single
 * components need not. A truncated fit is compared only at a wide gap. */
static void compare_variant(const kpca_variant_result *result, const kpca_variant_result *reference,
                            kpca_view new_rows, double largest)
{
    const double *lambda = reference->spectrum.eigenvalues;
    for (size_t i = 0; i < reference->spectrum.count; i++) {
        const double value = i < result->spectrum.count ? result->spectrum.eigenvalues[i] : 0;
        assert_close(value, lambda[i], 1e-11 * largest);
    }
    assert_close(ridge_error(result), ridge_error(reference), 1e-10);
    compare_ridge(result, reference, reference->spectrum.x, 1e-9);
    compare_ridge(result, reference, new_rows, 1e-8 + low_rank_bound(result));
    for (size_t d = 1; d <= kpca_min(result->last, reference->last); d++) {
        const double next = d < reference->spectrum.count ? lambda[d] : 0;
        if (lambda[d - 1] - next > 1e-4 * largest) {
            assert_close(result->curves->train[d], reference->curves->train[d], 1e-7);
            assert_close(result->curves->test[d], reference->curves->test[d], 1e-6);
        }
    }
    assert_int_equal(chosen_components(result), chosen_components(reference));
    assert_close(truncation_error(result), truncation_error(reference), 1e-5);
}

static void compare_solvers(kpca_sample train, kpca_kernel kernel)
{
    owned_sample test = draw_sample(20, train.x.cols, wave_target, 0.1, 99);
    kpca_pipeline_request request = full_request(train, kernel, KPCA_SOLVER_DSYEVD);
    request.test = sample_of(&test);
    request.rho = 0.01;
    kpca_pipeline reference;
    assert_ok(kpca_pipeline_run(&reference, &request, test_runtime(), NULL));
    const double largest = reference.variants[KPCA_UNCENTERED].spectrum.eigenvalues[0];

    const kpca_solver solvers[] = {KPCA_SOLVER_TRIDIAGONAL, KPCA_SOLVER_LOW_RANK};
    for (size_t s = 0; s < COUNT_OF(solvers); s++) {
        request.solver.solver = solvers[s];
        kpca_pipeline pipeline;
        assert_ok(kpca_pipeline_run(&pipeline, &request, test_runtime(), NULL));
        for (size_t v = 0; v < KPCA_VARIANTS; v++) {
            assert_string_equal(kpca_route_name(pipeline.variants[v].spectrum.route),
                                kpca_solver_name(solvers[s]));
            assert_between(pipeline.variants[v].spectrum.missing_trace, 0, KPCA_EXACT_TRACE);
            compare_variant(&pipeline.variants[v], &reference.variants[v], request.test.x, largest);
        }
        kpca_pipeline_free(&pipeline);
    }
    kpca_pipeline_free(&reference);
    free_sample(&test);
}

/* The reduction's panels are 32 and 192 wide, and it ends at 64 rows; pivots come 160 at a time;
 * kernel blocks have 128 columns, and visits 512 rows. */
static void solvers_agree_on_both_sides_of_each_block_size(void **state)
{
    (void)state;
    const size_t sizes[] = {2,   3,   4,   5,   31,  32,  33,  64,  65,  97,  127, 128,
                            129, 159, 160, 161, 191, 192, 193, 385, 511, 512, 513};
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        owned_sample sample = draw_sample(sizes[k], 2, wave_target, 0.1, k);
        compare_solvers(sample_of(&sample), gaussian_kernel(1.5));
        free_sample(&sample);
    }
}

static void solvers_agree_for_every_kernel(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(200, 3, wave_target, 0.1, 1);
    compare_solvers(sample_of(&sample), radial_kernel(KPCA_KERNEL_LAPLACIAN, 5));
    compare_solvers(sample_of(&sample), radial_kernel(KPCA_KERNEL_MATERN32, 3));
    compare_solvers(sample_of(&sample), radial_kernel(KPCA_KERNEL_MATERN52, 3));
    compare_solvers(sample_of(&sample), polynomial_kernel(2, 1));
    free_sample(&sample);
}

static void solvers_agree_on_duplicate_rows(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(300, 2, wave_target, 0.1, 1);
    for (size_t i = 0; i < 2 * sample.x.rows; i++) {
        sample.x.data[i] = 2 * round(sample.x.data[i] / 2);
    }
    compare_solvers(sample_of(&sample), gaussian_kernel(1.5));
    free_sample(&sample);
}

/* Evenly spaced on a circle, the eigenvalues come in equal pairs. */
static void solvers_agree_on_tied_eigenvalues(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(48, 2, flat_target, 0.01, 1);
    for (size_t j = 0; j < 48; j++) {
        const double angle = 2 * M_PI * (double)j / 48;
        kpca_column(&sample.x, 0)[j] = 3 * cos(angle);
        kpca_column(&sample.x, 1)[j] = 3 * sin(angle);
        sample.y.data[j] += 1 + sin(angle + 1);
    }
    for (kpca_solver solver = KPCA_SOLVER_DSYEVD; kpca_solver_name(solver); solver++) {
        const kpca_pipeline_request request =
            full_request(sample_of(&sample), gaussian_kernel(1), solver);
        kpca_pipeline pipeline;
        assert_ok(kpca_pipeline_run(&pipeline, &request, test_runtime(), NULL));
        const kpca_variant_result *centered = &pipeline.variants[KPCA_CENTERED];
        for (size_t frequency = 1; frequency <= 10; frequency++) {
            double expected = 0; /* The discrete Fourier transform of a row. */
            for (size_t j = 0; j < 48; j++) {
                const double angle = 2 * M_PI * (double)j / 48;
                expected += exp(-9 * (1 - cos(angle))) * cos((double)frequency * angle);
            }
            assert_close(centered->spectrum.eigenvalues[2 * frequency - 2], expected, 1e-12);
            assert_close(centered->spectrum.eigenvalues[2 * frequency - 1], expected, 1e-12);
        }
        assert_between(centered->curves->train[2], 0.005,
                       0.015); /* The first pair holds the signal. */
        kpca_pipeline_free(&pipeline);
    }
    free_sample(&sample);
}

/* The linear kernel is the polynomial of degree 1 with no offset. */
static void compare_svd(size_t rows, size_t inputs)
{
    owned_sample sample = draw_sample(rows, inputs, wave_target, 0.1, 1);
    kpca_pipeline_request request =
        full_request(sample_of(&sample), polynomial_kernel(1, 0), KPCA_SOLVER_DSYEVD);
    request.test = request.train;
    request.rho = 0.5;
    kpca_pipeline reference;
    kpca_pipeline pipeline;
    assert_ok(kpca_pipeline_run(&reference, &request, test_runtime(), NULL));
    request.kernel.type = KPCA_KERNEL_LINEAR;
    assert_ok(kpca_pipeline_run(&pipeline, &request, test_runtime(), NULL));
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        assert_int_equal(pipeline.variants[v].spectrum.route, KPCA_ROUTE_SVD);
        assert_int_equal(pipeline.variants[v].spectrum.rank,
                         kpca_min(inputs, rows - (v == KPCA_CENTERED)));
        compare_variant(&pipeline.variants[v], &reference.variants[v], request.test.x,
                        reference.variants[KPCA_UNCENTERED].spectrum.eigenvalues[0]);
    }
    kpca_pipeline_free(&pipeline);
    kpca_pipeline_free(&reference);
    free_sample(&sample);
}

static void the_svd_agrees_with_dsyevd(void **state)
{
    (void)state;
    compare_svd(60, 4);
    compare_svd(6, 8);
}

static void overflow_is_an_error_with_every_solver(void **state)
{
    (void)state;
    const double x[] = {1e200, 2e200, 4e200};
    const double y[] = {0, 1, 3};
    const kpca_sample train = {.x = kpca_view_of_vector(x, 3), .y = kpca_view_of_vector(y, 3)};
    for (kpca_solver solver = 0; kpca_solver_name(solver); solver++) {
        const kpca_kernel kernel =
            solver ? polynomial_kernel(2, 1) : (kpca_kernel){.type = KPCA_KERNEL_LINEAR};
        const kpca_pipeline_request request = full_request(train, kernel, solver);
        kpca_pipeline pipeline;
        kpca_error err;
        assert_int_equal(kpca_pipeline_run(&pipeline, &request, test_runtime(), &err),
                         KPCA_ERR_NUMERIC);
        assert_contains(err.message, "overflow");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solvers_agree_on_both_sides_of_each_block_size),
        cmocka_unit_test(solvers_agree_for_every_kernel),
        cmocka_unit_test(solvers_agree_on_duplicate_rows),
        cmocka_unit_test(solvers_agree_on_tied_eigenvalues),
        cmocka_unit_test(the_svd_agrees_with_dsyevd),
        cmocka_unit_test(overflow_is_an_error_with_every_solver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
