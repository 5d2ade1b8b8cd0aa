/* The short way through the public API: one target, and plain arrays. */
#include "support/fitting.h"
#include "support/scratch.h"

#include <math.h>

enum {
    N = 300,
    P = 2
};

static double rows[N][P];
static double y[N];
static const double *const x = &rows[0][0];

static kpca_model *fit_wave(const kpca_options *options)
{
    owned_sample sample = draw_sample(N, P, wave_target, 0.1, 1);
    kpca_view_transpose_to(kpca_view_of(&sample.x), &rows[0][0], P);
    kpca_view_copy_to(kpca_view_of(&sample.y), y, N);
    free_sample(&sample);
    kpca_model *model = NULL;
    assert_ok(kpca_fit(x, N, P, y, options, &model, NULL));
    return model;
}

static void the_defaults_recover_a_smooth_function(void **state)
{
    (void)state;
    kpca_model *model = fit_wave(NULL);
    const double points[3][P] = {{0, 0}, {1.5, -2}, {-2.5, 3}};
    double predictions[3];
    assert_ok(kpca_predict(model, &points[0][0], 3, P, predictions, NULL));
    for (size_t i = 0; i < 3; i++) {
        assert_close(predictions[i], wave_target(points[i]), 0.1);
    }
    assert_string_equal(kpca_version(), KPCA_VERSION);
    kpca_model_free(model);
}

/* Reference values for x = 0, 1, 3 and sigma 1; the fourth point is new. */
static void three_points_have_their_spectrum_and_scores(void **state)
{
    (void)state;
    const double points[] = {0, 1, 3, 2};
    const double expected[4][2] = {{-0.5023985317, -0.4121048113},
                                   {-0.3542356892, 0.4625302284},
                                   {0.8566342209, -0.0504254171},
                                   {0.3471623873, 0.4325804832}};
    const double lambda[] = {1.1117093966, 0.3863073104};
    kpca_options options = default_options();
    options.sigma = 1;
    options.standardize = 0;
    options.components = 2;
    for (options.solver = 0; kpca_solver_name(options.solver); options.solver++) {
        kpca_model *model = NULL;
        double scores[4][2];
        size_t count = 0;
        assert_ok(kpca_fit(points, 3, 1, points, &options, &model, NULL));
        assert_ok(kpca_transform(model, points, 4, 1, &scores[0][0], NULL));
        for (size_t i = 0; i < 2; i++) {
            assert_close(kpca_model_eigenvalues(model, &count)[i], lambda[i], 1e-10);
            assert_close(kpca_model_contributions(model, &count)[i],
                         fabs(expected[1][i] + 3 * expected[2][i]) / sqrt(lambda[i]), 1e-9);
            for (size_t j = 0; j < 4; j++) {
                assert_close(scores[j][i], expected[j][i], 1e-10);
            }
        }
        assert_int_equal(count, 2);
        assert_close(kpca_model_sigma(model), 1, 0);
        kpca_model_free(model);
    }
}

static void check_reloaded(const kpca_options *options)
{
    kpca_model *model = fit_wave(options);
    kpca_model *reloaded = NULL;
    assert_ok(kpca_model_save(model, scratch_path("model"), NULL));
    assert_ok(kpca_model_load(scratch_path("model"), &reloaded, NULL));
    assert_int_equal(kpca_model_components(reloaded), 2);

    double before[2 * N];
    double after[2 * N];
    assert_ok(kpca_transform(model, x, N, P, before, NULL));
    assert_ok(kpca_transform(reloaded, x, N, P, after, NULL));
    assert_memory_equal(before, after, sizeof before);
    assert_ok(kpca_predict(model, x, N, P, before, NULL));
    assert_ok(kpca_predict(reloaded, x, N, P, after, NULL));
    assert_memory_equal(before, after, N * sizeof *before);

    double alone = 0;
    assert_ok(kpca_predict(reloaded, rows[N - 1], 1, P, &alone, NULL));
    assert_close(alone, before[N - 1], 1e-9);
    kpca_model_free(model);
    kpca_model_free(reloaded);
}

static void every_kind_of_model_reloads_to_the_same_bits(void **state)
{
    (void)state;
    kpca_options options = default_options();
    options.components = 2;
    for (options.kernel = 0; options.kernel < KPCA_KERNEL_PRECOMPUTED; options.kernel++) {
        options.sigma = kpca_kernel_has_width(options.kernel) ? 1 : 0;
        for (int kind = 0; kind < 4; kind++) {
            options.centered = kind % 2;
            options.estimator = (kpca_estimator)(kind / 2);
            options.solver = (kpca_solver)kind;
            check_reloaded(&options);
        }
    }
}

static void a_low_rank_model_keeps_only_its_pivots(void **state)
{
    (void)state;
    kpca_options options = default_options();
    options.sigma = 1;
    options.solver = KPCA_SOLVER_LOW_RANK;
    options.rank = 12;
    kpca_model *model = fit_wave(&options);
    assert_ok(kpca_model_save(model, scratch_path("small"), NULL));
    assert_contains(scratch_read(scratch_path("small"), NULL),
                    "{\"name\":\"anchors\",\"shape\":[12,2]}");
    kpca_model_free(model);
    assert_ok(kpca_model_load(scratch_path("small"), &model, NULL));
    assert_between(kpca_model_missing_trace(model), 1e-3, 1);
    kpca_model_free(model);
}

/* What it keeps for intervals and novelty comes from samples of the rows. */
static void past_some_rows_a_low_rank_model_stops_growing(void **state)
{
    (void)state;
    kpca_options options = options_with_sigma(1);
    options.solver = KPCA_SOLVER_LOW_RANK;
    options.rank = 12;
    for (size_t n = 10000; n <= 40000; n *= 4) {
        owned_sample sample = draw_sample(n, P, wave_target, 0.1, 1);
        kpca_model *model = fit_data(data_of(&sample), options);
        size_t length = 0;
        assert_ok(kpca_model_to_bytes(model, NULL, 0, &length, NULL));
        assert_in_range(length, 150000, 165000);
        kpca_model_free(model);
        free_sample(&sample);
    }
}

static void bad_arrays_are_refused_and_the_output_left_alone(void **state)
{
    (void)state;
    kpca_options options = default_options();
    options.sigma = 1;
    kpca_model *model = fit_wave(&options);
    const double bad[] = {1, NAN, 2, 3};
    const double equal[] = {5, 5, 5, 5};
    const double huge[] = {1e80, 0};
    double out = 7;
    kpca_error err;
    assert_int_equal(kpca_predict(model, bad, 1, P, &out, &err), KPCA_ERR_INPUT);
    assert_int_equal(kpca_predict(model, x, 1, 3, &out, &err), KPCA_ERR_INPUT);
    assert_contains(err.message, "3 columns");
    assert_int_equal(kpca_predict(NULL, x, 1, P, &out, &err), KPCA_ERR_USAGE);
    assert_close(out, 7, 0);
    assert_ok(kpca_predict(model, NULL, 0, P, NULL, &err));
    kpca_model_free(model);

    assert_int_equal(kpca_fit(bad, 4, 1, y, NULL, &model, &err), KPCA_ERR_INPUT);
    assert_int_equal(kpca_fit(x, 4, 1, bad, NULL, &model, &err), KPCA_ERR_INPUT);
    assert_int_equal(kpca_fit(x, 1, P, y, NULL, &model, &err), KPCA_ERR_INPUT);
    assert_int_equal(kpca_fit(x, 2, P, huge, NULL, &model, &err), KPCA_ERR_INPUT);
    assert_int_equal(kpca_fit(NULL, 4, 1, y, NULL, &model, &err), KPCA_ERR_USAGE);
    assert_int_equal(kpca_fit(equal, 4, 1, y, NULL, &model, &err), KPCA_ERR_INPUT);
    assert_contains(err.message, "all rows have equal inputs");
    assert_null(model);
}

static void a_constant_target_is_predicted_as_it_is(void **state)
{
    (void)state;
    const double points[] = {0, 1, 3, 4, 8};
    const double constant[] = {5, 5, 5, 5, 5};
    kpca_options options = default_options();
    options.per_column = 1;
    kpca_model *model = NULL;
    double prediction = 0;
    assert_ok(kpca_fit(points, 5, 1, constant, &options, &model, NULL));
    assert_ok(kpca_predict(model, points + 2, 1, 1, &prediction, NULL));
    assert_close(prediction, 5, 0);
    assert_int_equal(kpca_model_components(model), 0);
    assert_int_equal(kpca_model_scores(model), 1);
    kpca_model_free(model);
}

static void bad_options_are_wrong_usage(void **state)
{
    (void)state;
    kpca_options bad[10];
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        bad[i] = default_options();
    }
    bad[0].size = 0;
    bad[1].size += 3;
    bad[2].solver = (kpca_solver)9;
    bad[3].estimator = (kpca_estimator)9;
    bad[4].rho = -1;
    bad[5].components = -2;
    bad[6].memory = 0;
    bad[7].per_column = bad[8].per_column = 1;
    bad[9].rho = 0.1;
    bad[7].sigma = 1;
    bad[8].kernel = KPCA_KERNEL_LINEAR;
    const double points[] = {0, 1, 3};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        kpca_model *model = NULL;
        assert_int_equal(kpca_fit(points, 3, 1, points, &bad[i], &model, NULL), KPCA_ERR_USAGE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_recover_a_smooth_function),
        cmocka_unit_test(three_points_have_their_spectrum_and_scores),
        cmocka_unit_test(every_kind_of_model_reloads_to_the_same_bits),
        cmocka_unit_test(a_low_rank_model_keeps_only_its_pivots),
        cmocka_unit_test(past_some_rows_a_low_rank_model_stops_growing),
        cmocka_unit_test(bad_arrays_are_refused_and_the_output_left_alone),
        cmocka_unit_test(a_constant_target_is_predicted_as_it_is),
        cmocka_unit_test(bad_options_are_wrong_usage),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
