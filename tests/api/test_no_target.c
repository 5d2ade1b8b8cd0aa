/* Plain kernel PCA: scores, and pre-images. */
#include "support/fitting.h"

#include <math.h>

static kpca_model *fit_rows(const kpca_matrix *x, kpca_options options)
{
    return fit_data(data_of(&(owned_sample){.x = *x}), options);
}

static kpca_matrix denoise(const kpca_model *model, const kpca_matrix *x)
{
    kpca_matrix out;
    assert_ok(kpca_matrix_new(&out, x->rows, x->cols, NULL));
    kpca_query query = query_of(x);
    query.denoised = out.data;
    assert_ok(kpca_apply(model, &query, NULL));
    return out;
}

/* The reference values of test_fit.c, which must not depend on a target. */
static void three_points_have_their_scores_without_a_target(void **state)
{
    (void)state;
    double points[] = {0, 1, 3, 2};
    const double expected[] = {-0.5023985317, -0.4121048113, -0.3542356892, 0.4625302284,
                               0.8566342209,  -0.0504254171, 0.3471623873,  0.4325804832};
    kpca_options options = options_with_sigma(1);
    options.standardize = 0;
    for (options.solver = 0; kpca_solver_name(options.solver); options.solver++) {
        kpca_model *model = fit_rows(&(kpca_matrix){points, 3, 1}, options);
        double scores[COUNT_OF(expected)];
        size_t count = 1;
        assert_int_equal(kpca_model_components(model), 2); /* The first has only 74%. */
        assert_int_equal(kpca_model_outputs(model), 0);
        (void)kpca_model_contributions(model, &count);
        assert_int_equal(count, 0);
        assert_ok(kpca_transform(model, points, 4, 1, scores, NULL));
        assert_close(rms_difference(scores, expected, COUNT_OF(expected)), 0, 1e-10);
        kpca_model_free(model);
    }
}

/* The unit circle, with normal noise of sd 0.15 in each input. */
static kpca_matrix draw_circle(size_t n, uint64_t seed)
{
    owned_sample noise = draw_sample(2 * n, 1, flat_target, 0.15, seed);
    kpca_matrix x = {noise.y.data, n, 2};
    for (size_t j = 0; j < n; j++) {
        kpca_column(&x, 0)[j] += cos(noise.x.data[j] * M_PI / 4);
        kpca_column(&x, 1)[j] += sin(noise.x.data[j] * M_PI / 4);
    }
    kpca_matrix_free(&noise.x);
    return x;
}

static double radial_error(const kpca_matrix *x)
{
    double squares = 0;
    for (size_t j = 0; j < x->rows; j++) {
        squares += pow(hypot(x->data[j], x->data[x->rows + j]) - 1, 2);
    }
    return sqrt(squares / (double)x->rows);
}

static double denoised_error(kpca_options options)
{
    kpca_matrix train = draw_circle(400, 1);
    kpca_matrix test = draw_circle(200, 2);
    options.standardize = 0;
    kpca_model *model = fit_rows(&train, options);
    kpca_matrix cleaned = denoise(model, &test);
    const double error = radial_error(&cleaned);
    assert_between(radial_error(&test), 0.13, 0.17);
    assert_between(rms_difference(cleaned.data, test.data, 400), 0,
                   0.2); /* Each keeps its place. */
    kpca_model_free(model);
    kpca_matrix_free(&train);
    kpca_matrix_free(&test);
    kpca_matrix_free(&cleaned);
    return error;
}

static void a_noisy_circle_is_cleaned_by_every_solver(void **state)
{
    (void)state;
    kpca_options options = options_with_sigma(1);
    options.components = 4;
    const double exact = denoised_error(options);
    assert_between(exact, 0, 0.06);
    for (options.solver = KPCA_SOLVER_DSYEVD; kpca_solver_name(options.solver); options.solver++) {
        assert_close(denoised_error(options), exact, 1e-6);
    }
    options.solver = KPCA_SOLVER_LOW_RANK;
    options.rank = 20;
    assert_close(denoised_error(options), exact, 0.005);
}

static void other_kernels_and_uncentered_components_clean_it_too(void **state)
{
    (void)state;
    kpca_options options = options_with_sigma(1);
    options.components = 4;
    options.kernel = KPCA_KERNEL_MATERN52;
    assert_between(denoised_error(options), 0, 0.09);
    options.kernel = KPCA_KERNEL_GAUSSIAN;
    options.components = 5;
    options.centered = 0;
    assert_between(denoised_error(options), 0, 0.09);
}

/* If the kept components span the features, a row is its own pre-image. */
static void all_components_return_the_rows_themselves(void **state)
{
    (void)state;
    owned_sample train = draw_sample(40, 3, flat_target, 0, 1);
    owned_sample test = draw_sample(10, 3, flat_target, 0, 2);
    kpca_add_constant(kpca_column(&train.x, 1), 40, 1000);
    kpca_add_constant(kpca_column(&test.x, 1), 10, 1000);
    for (int kind = 0; kind < 5; kind++) {
        kpca_options options = default_options();
        options.kernel = kind < 4 ? KPCA_KERNEL_LINEAR : KPCA_KERNEL_POLYNOMIAL;
        options.components = 30;
        options.centered = kind % 2 == 0;
        options.standardize = kind >= 2;
        kpca_model *model = fit_rows(&train.x, options);
        kpca_matrix same = denoise(model, &test.x);
        assert_close(rms_difference(same.data, test.x.data, 30), 0, kind < 4 ? 1e-11 : 1e-6);
        kpca_matrix_free(&same);
        kpca_model_free(model);
    }
    free_sample(&train);
    free_sample(&test);
}

static void a_row_that_no_kernel_value_reaches_lands_in_the_data(void **state)
{
    (void)state;
    kpca_matrix train = draw_circle(100, 1);
    kpca_options options = options_with_sigma(0.5);
    options.components = 8;
    kpca_model *model = fit_rows(&train, options);
    kpca_matrix landed = denoise(model, &(kpca_matrix){(double[]){1e6, 1e300}, 1, 2});
    assert_between(radial_error(&landed), 0, 0.3);
    kpca_matrix_free(&landed);
    kpca_matrix_free(&train);
    kpca_model_free(model);
}

static void a_kernel_without_inputs_of_its_own_cannot_denoise(void **state)
{
    (void)state;
    double k[] = {2, 1, 0, 1, 2, 1, 0, 1, 2};
    double out[9];
    kpca_options options = default_options();
    options.kernel = KPCA_KERNEL_PRECOMPUTED;
    kpca_model *model = fit_rows(&(kpca_matrix){k, 3, 3}, options);
    kpca_query query = query_of(&(kpca_matrix){k, 3, 3});
    query.denoised = out;
    kpca_error err;
    assert_int_equal(kpca_apply(model, &query, &err), KPCA_ERR_INPUT);
    assert_contains(err.message, "precomputed");
    kpca_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_points_have_their_scores_without_a_target),
        cmocka_unit_test(a_noisy_circle_is_cleaned_by_every_solver),
        cmocka_unit_test(other_kernels_and_uncentered_components_clean_it_too),
        cmocka_unit_test(all_components_return_the_rows_themselves),
        cmocka_unit_test(a_row_that_no_kernel_value_reaches_lands_in_the_data),
        cmocka_unit_test(a_kernel_without_inputs_of_its_own_cannot_denoise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
