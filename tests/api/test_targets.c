/* Several targets, many classes, and the logarithm of a target. */
#include "base/statistics.h"
#include "support/fitting.h"

#include <math.h>

enum {
    N = 120,
    TARGETS = 3
};

/* A smooth target, a quick one on a large scale, and pure noise: each needs its own d or rho. */
static owned_sample draw_targets(void)
{
    owned_sample sample = draw_sample(N, 2, flat_target, 0, 1);
    const target_function functions[TARGETS] = {wave_target, sinc_target, flat_target};
    kpca_matrix_free(&sample.y);
    assert_ok(kpca_matrix_new(&sample.y, N, TARGETS, NULL));
    for (size_t t = 0; t < TARGETS; t++) {
        owned_sample one = draw_sample(N, 2, functions[t], 0.1, 1);
        for (size_t j = 0; j < N; j++) {
            kpca_column(&sample.y, t)[j] = (t == 1 ? 50 : 1) * one.y.data[j];
        }
        free_sample(&one);
    }
    return sample;
}

static void check_separate_fits(const owned_sample *sample, const kpca_matrix *x,
                                kpca_options options)
{
    kpca_model *joint = fit_data(data_of(sample), options);
    kpca_matrix together = predict_rows(joint, x);
    size_t most_components = 0;
    for (size_t t = 0; t < TARGETS; t++) {
        const owned_sample one = {sample->x, {kpca_column(&sample->y, t), N, 1}};
        kpca_model *single = fit_data(data_of(&one), options);
        kpca_matrix alone = predict_rows(single, x);
        for (size_t i = 0; i < x->rows; i++) {
            assert_close(kpca_column(&together, t)[i], alone.data[i], 1e-9);
        }
        size_t rank = 0;
        const double *contributions = kpca_model_contributions(joint, &rank);
        assert_close(contributions[t * rank], kpca_model_contributions(single, &rank)[0], 1e-9);
        most_components = kpca_max(most_components, kpca_model_components(single));
        kpca_matrix_free(&alone);
        kpca_model_free(single);
    }
    assert_int_equal(kpca_model_components(joint), most_components);
    kpca_matrix_free(&together);
    kpca_model_free(joint);
}

static void targets_together_equal_separate_fits_with_every_solver(void **state)
{
    (void)state;
    owned_sample sample = draw_targets();
    owned_sample test = draw_sample(40, 2, flat_target, 0, 2);
    kpca_options options = options_with_sigma(0.5);
    for (options.solver = 0; kpca_solver_name(options.solver); options.solver++) {
        for (int kind = 0; kind < 4; kind++) {
            options.centered = kind % 2;
            options.estimator = (kpca_estimator)(kind / 2);
            options.rank = options.solver == KPCA_SOLVER_LOW_RANK && options.centered ? 50 : 0;
            check_separate_fits(&sample, &test.x, options);
        }
    }
    free_sample(&sample);
    free_sample(&test);
}

/* Equal sectors around the origin. With noise, the angle is blurred by that many radians. */
static owned_sample draw_sectors(size_t n, size_t classes, double noise, uint64_t seed)
{
    owned_sample sample = draw_sample(n, 2, flat_target, noise, seed);
    for (size_t j = 0; j < n; j++) {
        const double angle = atan2(sample.x.data[n + j], sample.x.data[j]) + sample.y.data[j];
        sample.y.data[j] = floor(fmod(angle / (2 * M_PI) + 2, 1) * (double)classes);
    }
    return sample;
}

/* Probabilities are calibrated if the likeliest class is right as often as they say. */
static void check_classes(size_t classes, kpca_options options)
{
    enum {
        NEW_ROWS = 2000,
        MOST_CLASSES = 5
    };
    static double probabilities[MOST_CLASSES][NEW_ROWS];
    size_t labels[NEW_ROWS];
    owned_sample train = draw_sectors(300, classes, 0.2, 1);
    owned_sample test = draw_sectors(NEW_ROWS, classes, 0.2, 2);
    kpca_data data = data_of(&train);
    data.classes = classes;
    kpca_model *model = fit_data(data, options);
    kpca_query query = query_of(&test.x);
    query.labels = labels;
    query.probabilities = &probabilities[0][0];
    assert_ok(kpca_apply(model, &query, NULL));
    assert_int_equal(kpca_model_outputs(model), classes == 2 ? 1 : classes);

    double right = 0;
    double confidence = 0;
    for (size_t i = 0; i < NEW_ROWS; i++) {
        double total = 0;
        for (size_t k = 0; k < classes; k++) {
            assert_between(probabilities[k][i], 0, probabilities[labels[i]][i]);
            total += probabilities[k][i];
        }
        assert_close(total, 1, 1e-12);
        right += (double)labels[i] == test.y.data[i];
        confidence += probabilities[labels[i]][i];
    }
    /* The blur carries a row over each boundary with probability E|blur| / 2 pi. */
    const double least_error = (double)classes * 0.2 * sqrt(2 / M_PI) / (2 * M_PI);
    assert_between(1 - right / NEW_ROWS, least_error - 0.03, least_error + 0.05);
    assert_close(confidence / NEW_ROWS, right / NEW_ROWS, 0.05);
    kpca_model_free(model);
    free_sample(&train);
    free_sample(&test);
}

static void classes_get_calibrated_probabilities_with_every_solver(void **state)
{
    (void)state;
    kpca_options options = options_with_sigma(0.8);
    for (options.solver = KPCA_SOLVER_DSYEVD; kpca_solver_name(options.solver); options.solver++) {
        for (options.estimator = 0; kpca_estimator_of(options.estimator); options.estimator++) {
            check_classes(2, options);
            check_classes(5, options);
        }
    }
}

static void a_class_number_must_be_one_of_the_classes(void **state)
{
    (void)state;
    owned_sample sample = draw_sectors(30, 3, 0, 1);
    kpca_data data = data_of(&sample);
    data.classes = 3;
    const double wrong[] = {3, -1, 0.5, NAN};
    for (size_t k = 0; k < COUNT_OF(wrong); k++) {
        kpca_model *model = NULL;
        sample.y.data[7] = wrong[k];
        assert_int_equal(kpca_train(&data, NULL, NULL, &model, NULL, NULL), KPCA_ERR_INPUT);
    }
    free_sample(&sample);
}

static owned_sample draw_skewed(size_t n, uint64_t seed)
{
    owned_sample sample = draw_sample(n, 2, wave_target, 0.7, seed);
    for (size_t j = 0; j < n; j++) {
        sample.y.data[j] = exp(sample.y.data[j]);
    }
    return sample;
}

/* With normal noise of sd s in ln y, the mean of y is exp(s^2 / 2) = 1.28 times its median, and the
 * ends of a 90% interval are exp(2 * 1.645 s) = 10 times apart. */
static void a_log_target_is_predicted_by_its_mean(void **state)
{
    (void)state;
    enum {
        NEW_ROWS = 1000
    };
    owned_sample train = draw_skewed(800, 1);
    owned_sample truth = draw_sample(NEW_ROWS, 2, wave_target, 0, 2);
    kpca_options options = options_with_sigma(1.2);
    options.log_target = 1;
    kpca_model *model = fit_data(data_of(&train), options);
    double means[NEW_ROWS];
    double lower[NEW_ROWS];
    double upper[NEW_ROWS];
    kpca_query query = query_of(&truth.x);
    query.level = 0.9;
    query.predictions = means;
    query.lower = lower;
    query.upper = upper;
    assert_ok(kpca_apply(model, &query, NULL));
    for (size_t i = 0; i < NEW_ROWS; i++) {
        assert_true(0 < lower[i] && lower[i] < means[i] && means[i] < upper[i]);
        upper[i] /= lower[i];
        means[i] /= exp(truth.y.data[i]);
    }
    assert_close(kpca_select_median(means, NEW_ROWS), 1.28, 0.12);
    assert_close(kpca_select_median(upper, NEW_ROWS), 10, 2);
    kpca_model_free(model);

    kpca_error err;
    const kpca_data data = data_of(&train);
    train.y.data[3] = 0;
    assert_int_equal(kpca_train(&data, NULL, &options, &model, NULL, &err), KPCA_ERR_INPUT);
    assert_contains(err.message, "`log_target`");
    free_sample(&train);
    free_sample(&truth);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(targets_together_equal_separate_fits_with_every_solver),
        cmocka_unit_test(classes_get_calibrated_probabilities_with_every_solver),
        cmocka_unit_test(a_class_number_must_be_one_of_the_classes),
        cmocka_unit_test(a_log_target_is_predicted_by_its_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
