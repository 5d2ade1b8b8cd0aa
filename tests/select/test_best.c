/* What `best` and `per_column` learn, through the public API. */
#include "support/fitting.h"

#include "base/random.h"
#include "base/statistics.h"
#include "model/model.h"
#include "select/log_target.h"

#include <math.h>
#include <string.h>

static kpca_options best_options(void)
{
    kpca_options options = default_options();
    options.best = 1;
    return options;
}

static kpca_options per_column_options(void)
{
    kpca_options options = default_options();
    options.per_column = 1;
    return options;
}

static kpca_matrix fit_and_predict(kpca_data data, kpca_options options, const kpca_matrix *x)
{
    kpca_model *model = fit_data(data, options);
    const kpca_matrix predictions = predict_rows(model, x);
    kpca_model_free(model);
    return predictions;
}

static double error_on(kpca_data data, kpca_options options, const owned_sample *test)
{
    kpca_matrix predictions = fit_and_predict(data, options, &test->x);
    const double error = rms_difference(predictions.data, test->y.data, test->y.rows);
    kpca_matrix_free(&predictions);
    return error;
}

/* On new rows without noise. */
static double true_error(size_t n, size_t p, target_function target, double noise,
                         kpca_options options)
{
    owned_sample train = draw_sample(n, p, target, noise, 1);
    owned_sample test = draw_sample(300, p, target, 0, 2);
    const double error = error_on(data_of(&train), options, &test);
    free_sample(&train);
    free_sample(&test);
    return error;
}

/* With four idle inputs, one width for all must do much worse. */
static void idle_inputs_cost_little_at_every_size(void **state)
{
    (void)state;
    const double one_width = true_error(150, 6, wave_target, 0.2, default_options());
    double allowed = one_width / 3;
    const size_t sizes[] = {150, 400, 1100}; /* Without a pilot, with one, and in blocks. */
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        const double error = true_error(sizes[k], 6, wave_target, 0.2, best_options());
        assert_between(error, 0, allowed);
        allowed = 0.8 * error;
    }
}

static double fast_target(const double *x)
{
    return sin(4 * x[2]);
}

static void a_target_that_is_fast_in_one_input_is_found(void **state)
{
    (void)state;
    assert_between(true_error(150, 4, fast_target, 0.05, best_options()), 0, 0.05);
    assert_between(true_error(150, 4, fast_target, 0.05, per_column_options()), 0, 0.05);
}

static owned_sample draw_bowl(size_t n, double noise, uint64_t seed)
{
    owned_sample bowl = draw_sample(n, 1, flat_target, noise, seed);
    kpca_matrix_free(&bowl.x);
    assert_ok(kpca_matrix_new(&bowl.x, n, 100, NULL));
    kpca_random random = kpca_random_start(seed, KPCA_STREAM_TRAIN_NOISE, 1);
    for (size_t k = 0; k < n * bowl.x.cols; k++) {
        bowl.x.data[k] = 2 * kpca_random_uniform(&random) - 1;
    }
    for (size_t i = 0; i < n; i++) {
        bowl.y.data[i] += bowl.x.data[i] + bowl.x.data[i + n] + 2 * pow(bowl.x.data[i + 2 * n], 2);
    }
    return bowl;
}

/* No straight line shows the bowl 2 x^2, whose sd is 0.6. */
static void a_curved_effect_is_found_among_many_idle_inputs(void **state)
{
    (void)state;
    owned_sample train = draw_bowl(200, 0.2, 1);
    owned_sample test = draw_bowl(200, 0, 2);
    assert_between(error_on(data_of(&train), best_options(), &test), 0, 0.2);
    free_sample(&train);
    free_sample(&test);
}

static double growth_target(const double *x)
{
    return 0.5 * x[0] + 0.5 * sin(x[1]);
}

static bool fits_logarithm(const owned_sample *train, const owned_sample *test)
{
    const kpca_data train_data = data_of(train);
    const kpca_data test_data = data_of(test);
    const kpca_options options = best_options();
    kpca_model *model = NULL;
    assert_ok(kpca_train(&train_data, &test_data, &options, &model, NULL, NULL));
    const bool log = model->targets.log;
    kpca_matrix predictions = predict_rows(model, &test->x);
    assert_between(rms_difference(predictions.data, test->y.data, test->y.rows), 0,
                   0.3 * kpca_sd(test->y.data, test->y.rows));
    kpca_matrix_free(&predictions);
    kpca_model_free(model);
    return log;
}

/* The model stays as it is, and the test error is measured although there is no logarithm. */
static void check_negated_test_rows(const owned_sample *train, const owned_sample *test)
{
    const kpca_data train_data = data_of(train);
    const kpca_data test_data = data_of(test);
    const kpca_options options = best_options();
    const size_t n = test->y.rows;
    kpca_matrix alone = fit_and_predict(train_data, options, &test->x);
    for (size_t i = 0; i < n; i++) {
        test->y.data[i] = -test->y.data[i];
    }
    kpca_model *model = NULL;
    kpca_report *report = NULL;
    assert_ok(kpca_analyze(&train_data, &test_data, &options, &model, &report, NULL));
    kpca_matrix beside = predict_rows(model, &test->x);
    assert_close(rms_difference(beside.data, alone.data, n), 0, 1e-8);
    assert_close(kpca_report_number(report, "best.test_error"),
                 rms_difference(alone.data, test->y.data, n), 1e-8);
    kpca_matrix_free(&alone);
    kpca_matrix_free(&beside);
    kpca_report_free(report);
    kpca_model_free(model);
}

static void the_logarithm_is_taken_only_where_it_helps(void **state)
{
    (void)state;
    owned_sample train = draw_sample(150, 2, growth_target, 0.1, 1);
    owned_sample test = draw_sample(150, 2, growth_target, 0, 2);
    for (size_t i = 0; i < 150; i++) { /* The noise multiplies. */
        train.y.data[i] = exp(train.y.data[i]);
        test.y.data[i] = exp(test.y.data[i]);
    }
    assert_true(fits_logarithm(&train, &test));
    check_negated_test_rows(&train, &test);

    for (size_t i = 0; i < 150;
         i++) { /* As skewed, but a polynomial, which a logarithm sharpens. */
        train.y.data[i] = 0.01 + pow(train.x.data[i], 4);
        test.y.data[i] = 0.01 + pow(test.x.data[i], 4);
    }
    assert_true(kpca_log_is_worth_trying(kpca_view_of(&train.y)));
    assert_false(fits_logarithm(&train, &test));
    free_sample(&train);
    free_sample(&test);
}

static void check_invariance(size_t n)
{
    owned_sample train = draw_sample(n, 3, wave_target, 0.2, 1);
    owned_sample other = draw_sample(n, 3, flat_target, 0, 1);
    const double units[] = {1000, 0.01, 7};
    for (size_t i = 0; i < n; i++) {
        train.x.data[i] = exp(train.x.data[i] / 2); /* So that the warp has work to do. */
        for (size_t c = 0; c < 3; c++) {
            kpca_column(&other.x, c)[n - 1 - i] = units[c] * kpca_column(&train.x, c)[i] - 50;
        }
        other.y.data[n - 1 - i] = 1e4 * train.y.data[i] + 1e6;
    }
    kpca_options options = best_options();
    options.memory = n > 1000 ? 2000000 : options.memory; /* Several leaves. */
    options.threads = 1;
    kpca_matrix plain = fit_and_predict(data_of(&train), options, &train.x);
    options.threads = 2;
    kpca_matrix changed = fit_and_predict(data_of(&other), options, &other.x);
    for (size_t i = 0; i < n; i++) {
        assert_close((changed.data[n - 1 - i] - 1e6) / 1e4, plain.data[i], 1e-6);
    }
    kpca_matrix_free(&plain);
    kpca_matrix_free(&changed);
    free_sample(&train);
    free_sample(&other);
}

static void units_offsets_row_order_and_threads_do_not_matter(void **state)
{
    (void)state;
    check_invariance(120);
    check_invariance(1050);
}

static void constant_columns_and_copies_leave_the_kernel_as_it_is(void **state)
{
    (void)state;
    const size_t n = 60;
    owned_sample train = draw_sample(n, 2, wave_target, 0.2, 1);
    owned_sample padded = draw_sample(2 * n, 3, flat_target, 0, 1);
    kpca_set_constant(padded.x.data, 2 * n, 0.1);
    for (size_t first = 0; first <= n; first += n) {
        kpca_view_copy_to(kpca_view_of(&train.x), kpca_column(&padded.x, 1) + first, 2 * n);
        kpca_view_copy_to(kpca_view_of(&train.y), padded.y.data + first, n);
    }
    kpca_model *plain = fit_data(data_of(&train), best_options());
    kpca_model *model = fit_data(data_of(&padded), best_options());
    assert_int_equal(model->map.stretch.rows, 2);
    for (size_t k = 0; k < 6; k++) { /* The first two are the sources. */
        assert_close(model->map.stretch.data[k], plain->map.stretch.data[k] + (k < 2), 1e-6);
    }
    kpca_model_free(plain);
    kpca_model_free(model);
    free_sample(&train);
    free_sample(&padded);
}

static void tiny_tables_are_predicted_within_reason(void **state)
{
    (void)state;
    for (size_t n = 4; n <= 12; n += 2) {
        assert_between(true_error(n, 2, wave_target, 0.1, best_options()), 0, 2.5);
    }
}

static void a_constant_target_does_not_disturb_another(void **state)
{
    (void)state;
    const size_t n = 80;
    owned_sample train = draw_sample(n, 3, wave_target, 0.2, 1);
    kpca_matrix alone = fit_and_predict(data_of(&train), best_options(), &train.x);
    double y[2 * 80];
    kpca_set_constant(y, n, 0.3);
    memcpy(y + n, train.y.data, n * sizeof *y);
    kpca_data data = data_of(&train);
    data.y = y;
    data.targets = 2;
    kpca_matrix both = fit_and_predict(data, best_options(), &train.x);
    for (size_t i = 0; i < n; i++) {
        assert_close(both.data[i], 0.3, 1e-12);
        assert_close(both.data[n + i], alone.data[i], 1e-6);
    }
    kpca_matrix_free(&alone);
    kpca_matrix_free(&both);
    free_sample(&train);
}

/* Three overlapping peaks. The target is the height of the weakest, which no one column shows. */
static owned_sample draw_spectra(size_t n, size_t p, uint64_t seed)
{
    owned_sample spectra = draw_sample(n, 3, flat_target, 0, seed);
    kpca_matrix heights = spectra.x;
    assert_ok(kpca_matrix_new(&spectra.x, n, p, NULL));
    kpca_random random = kpca_random_start(seed, KPCA_STREAM_TRAIN_NOISE, 1);
    for (size_t k = 0; k < n * p; k++) {
        const size_t column = k / n;
        spectra.x.data[k] = 0.01 * kpca_random_normal(&random);
        for (size_t peak = 0; peak < 3; peak++) {
            const double away = 2 * (double)column / (double)p - 0.5 * (double)(peak + 1);
            spectra.x.data[k] +=
                (peak == 1 ? 0.1 : 1) * kpca_column(&heights, peak)[k % n] * exp(-2 * away * away);
        }
    }
    memcpy(spectra.y.data, kpca_column(&heights, 1), n * sizeof *heights.data);
    kpca_matrix_free(&heights);
    return spectra;
}

static void spectra_are_seen_through_their_axes(void **state)
{
    (void)state;
    for (size_t p = 40; p <= 120; p += 80) { /* Fewer columns than rows, and more. */
        owned_sample train = draw_spectra(60, p, 1);
        owned_sample test = draw_spectra(100, p, 2);
        kpca_model *model = fit_data(data_of(&train), best_options());
        assert_int_equal(model->map.axes.rows, p);
        kpca_matrix predictions = predict_rows(model, &test.x);
        assert_between(rms_difference(predictions.data, test.y.data, 100), 0, 0.15);
        kpca_matrix_free(&predictions);
        kpca_model_free(model);
        free_sample(&train);
        free_sample(&test);
    }
}

static double sine_target(const double *x)
{
    return sin(x[0]);
}

static double second_factor_over_first(kpca_data data, kpca_options options)
{
    kpca_model *model = fit_data(data, options);
    const kpca_input_map *map = &model->map;
    const double *divisors = kpca_column(&map->scaling, KPCA_DIVISOR);
    double ratio = divisors[0] / divisors[1];
    if (options.best) {
        const double *smooth = kpca_column(&map->stretch, KPCA_SMOOTH);
        const double *rough = kpca_column(&map->stretch, KPCA_ROUGH);
        ratio *= smooth[1] * rough[1] / (smooth[0] * rough[0]);
    }
    kpca_model_free(model);
    return ratio;
}

/* The second input tells the batch, and nothing else. Each batch has an offset of its own. */
static void the_noise_that_groups_share_is_not_learned(void **state)
{
    (void)state;
    size_t groups[160];
    owned_sample train = draw_sample(160, 2, sine_target, 0.1, 1);
    owned_sample batches = draw_sample(20, 1, flat_target, 0.7, 2);
    for (size_t i = 0; i < 160; i++) {
        groups[i] = i % 20;
        kpca_column(&train.x, 1)[i] = batches.x.data[groups[i]];
        train.y.data[i] += batches.y.data[groups[i]];
    }
    const kpca_options options[] = {best_options(), per_column_options()};
    for (size_t k = 0; k < COUNT_OF(options); k++) {
        kpca_data data = data_of(&train);
        assert_true(second_factor_over_first(data, options[k]) > 1);
        data.groups = groups;
        assert_true(second_factor_over_first(data, options[k]) < 0.5);
    }
    free_sample(&train);
    free_sample(&batches);
}

static void repeated_scans_keep_their_signal(void **state)
{
    (void)state;
    size_t groups[180];
    owned_sample specimens = draw_sample(60, 3, wave_target, 0.2, 1);
    owned_sample scans = draw_sample(180, 3, flat_target, 0, 2);
    owned_sample test = draw_sample(300, 3, wave_target, 0, 3);
    for (size_t i = 0; i < 180; i++) {
        groups[i] = i / 3;
        scans.y.data[i] = specimens.y.data[groups[i]];
        for (size_t c = 0; c < 3; c++) {
            double *cell = &kpca_column(&scans.x, c)[i];
            *cell = kpca_column(&specimens.x, c)[groups[i]] + 0.003 * *cell;
        }
    }
    kpca_data data = data_of(&scans);
    data.groups = groups;
    assert_between(error_on(data, best_options(), &test), 0, 0.2);
    free_sample(&specimens);
    free_sample(&scans);
    free_sample(&test);
}

static double ring_class(const double *x)
{
    return fmin(2, floor(hypot(x[0], x[1]) / 1.7));
}

static void classes_are_learned_from_blocks(void **state)
{
    (void)state;
    owned_sample train = draw_sample(1100, 3, ring_class, 0, 1);
    owned_sample test = draw_sample(300, 3, ring_class, 0, 2);
    kpca_data data = data_of(&train);
    data.classes = 3;
    kpca_matrix scores = fit_and_predict(data, best_options(), &test.x);
    double wrong = 0;
    for (size_t i = 0; i < 300; i++) {
        wrong += (double)kpca_predicted_class(kpca_view_of(&scores), i) != test.y.data[i];
    }
    assert_between(wrong / 300, 0, 0.05);
    kpca_matrix_free(&scores);
    free_sample(&train);
    free_sample(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_inputs_cost_little_at_every_size),
        cmocka_unit_test(a_target_that_is_fast_in_one_input_is_found),
        cmocka_unit_test(a_curved_effect_is_found_among_many_idle_inputs),
        cmocka_unit_test(the_logarithm_is_taken_only_where_it_helps),
        cmocka_unit_test(units_offsets_row_order_and_threads_do_not_matter),
        cmocka_unit_test(constant_columns_and_copies_leave_the_kernel_as_it_is),
        cmocka_unit_test(tiny_tables_are_predicted_within_reason),
        cmocka_unit_test(a_constant_target_does_not_disturb_another),
        cmocka_unit_test(spectra_are_seen_through_their_axes),
        cmocka_unit_test(the_noise_that_groups_share_is_not_learned),
        cmocka_unit_test(repeated_scans_keep_their_signal),
        cmocka_unit_test(classes_are_learned_from_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
