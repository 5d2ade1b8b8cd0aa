/* Intervals and novelty, on data whose noise is known, for each kind of model. */
#include "support/fitting.h"

#include <math.h>

enum {
    P = 3,
    NEW_ROWS = 2000
};

typedef struct {
    double predictions[NEW_ROWS], lower[NEW_ROWS], upper[NEW_ROWS], novelty[NEW_ROWS];
} answers;

static const answers *ask(const kpca_model *model, const kpca_matrix *x, double level)
{
    static answers out;
    kpca_query query = query_of(x);
    query.level = level;
    query.predictions = out.predictions;
    query.lower = out.lower;
    query.upper = out.upper;
    query.novelty = out.novelty;
    assert_ok(kpca_apply(model, &query, NULL));
    return &out;
}

/* The third input does nothing but multiply the noise by six where it is positive. */
static owned_sample draw_uneven(size_t n, uint64_t seed)
{
    owned_sample sample = draw_sample(n, P, wave_target, 0.1, seed);
    for (size_t j = 0; j < n; j++) {
        const double row[] = {sample.x.data[j], sample.x.data[n + j]};
        if (sample.x.data[2 * n + j] > 0) {
            sample.y.data[j] += 5 * (sample.y.data[j] - wave_target(row));
        }
    }
    return sample;
}

static double coverage(const answers *out, const double *y, size_t n)
{
    double covered = 0;
    for (size_t i = 0; i < n; i++) {
        covered += out->lower[i] <= y[i] && y[i] <= out->upper[i];
    }
    return covered / (double)n;
}

static double share_flagged(const answers *out, double level)
{
    double flagged = 0;
    for (size_t i = 0; i < NEW_ROWS; i++) {
        flagged += out->novelty[i] <= level;
    }
    return flagged / NEW_ROWS;
}

/* From 500 training rows, coverage at 0.9 has a standard error of 0.015. */
static void check_intervals(const kpca_model *model, const owned_sample *test)
{
    assert_close(coverage(ask(model, &test->x, 0.5), test->y.data, NEW_ROWS), 0.5, 0.08);
    const answers *out = ask(model, &test->x, 0.9);
    assert_close(coverage(out, test->y.data, NEW_ROWS), 0.9, 0.045);
    double widths[2] = {0};
    double rows[2] = {0};
    for (size_t i = 0; i < NEW_ROWS; i++) {
        const bool noisy = kpca_column(&test->x, 2)[i] > 0;
        assert_between(out->predictions[i], out->lower[i], out->upper[i]);
        widths[noisy] += out->upper[i] - out->lower[i];
        rows[noisy]++;
    }
    assert_between(widths[1] / rows[1] / (widths[0] / rows[0]), 2.5, 7);
}

static void check_far_rows(const kpca_model *model)
{
    double x[P][4] = {{0, 6, 10, 40}, {0}, {-2, -2, -2, -2}};
    const answers *out = ask(model, &(kpca_matrix){&x[0][0], 4, P}, 0.9);
    for (size_t i = 1; i < 4; i++) {
        assert_true(out->upper[i] - out->lower[i] >
                    2 * (double)i * (out->upper[0] - out->lower[0]));
        assert_between(wave_target((double[]){x[0][i], 0}), out->lower[i], out->upper[i]);
    }
}

/* Moves one input of each row by 4 sd; a uniform on [-4, 4] has an sd of 2.31. */
static void check_novelty(const kpca_model *model, owned_sample *test)
{
    assert_between(share_flagged(ask(model, &test->x, 0.9), 0.05), 0.02, 0.08);
    assert_close(share_flagged(ask(model, &test->x, 0.9), 0.5), 0.5, 0.08);
    for (size_t i = 0; i < NEW_ROWS; i++) {
        kpca_column(&test->x, i % P)[i] += i % 2 ? 9.24 : -9.24;
    }
    assert_between(share_flagged(ask(model, &test->x, 0.9), 0.05), 0.8, 1);
}

static void check_model(size_t rows, kpca_options options)
{
    owned_sample train = draw_uneven(rows, 1);
    owned_sample test = draw_uneven(NEW_ROWS, 2);
    kpca_model *model = fit_data(data_of(&train), options);
    check_intervals(model, &test);
    check_far_rows(model);
    check_novelty(model, &test);
    kpca_model_free(model);
    free_sample(&train);
    free_sample(&test);
}

static void check_left_out_table(const owned_sample *train, const size_t *groups)
{
    kpca_data data = data_of(train);
    data.groups = groups;
    kpca_options options = default_options();
    options.best = 1;
    kpca_report *report = NULL;
    assert_ok(kpca_analyze(&data, NULL, &options, NULL, &report, NULL));
    const double *lower = report_column(report, "left_out", "lower", NULL);
    const double *upper = report_column(report, "left_out", "upper", NULL);
    double covered = 0;
    for (size_t j = 0; j < data.rows; j++) {
        covered += lower[j] <= data.y[j] && data.y[j] <= upper[j];
    }
    assert_between(covered / (double)data.rows, 0.9, 0.98);
    kpca_report_free(report);
}

/* With no noise the errors follow the gap to the nearest row, which must not be the row itself. */
static void the_report_draws_training_rows_as_if_they_were_new(void **state)
{
    (void)state;
    owned_sample train = draw_sample(200, 2, wave_target, 0, 1);
    size_t groups[200];
    for (size_t j = 0; j < 200; j++) {
        groups[j] = j / 2;
        train.y.data[j] = fabs(train.x.data[j]) * sin(2 * train.x.data[200 + j]);
    }
    check_left_out_table(&train, NULL);
    check_left_out_table(&train, groups);
    free_sample(&train);
}

/* Row 0 lies far from the others, and row 1 has a wild target. Neither may vouch for itself. */
static void a_left_out_interval_ignores_its_own_row(void **state)
{
    (void)state;
    owned_sample train = draw_sample(200, 2, wave_target, 0.1, 1);
    train.x.data[0] = 12;
    train.y.data[1] += 3;
    kpca_report *report = analyze_sample(&train, NULL, options_with_sigma(1));
    const double *lower = report_column(report, "left_out", "lower", NULL);
    const double *upper = report_column(report, "left_out", "upper", NULL);
    assert_true(upper[0] - lower[0] > 4 * (upper[2] - lower[2]));
    assert_between(train.y.data[1] - upper[1], 2, 3);
    kpca_report_free(report);
    free_sample(&train);
}

static void a_truncated_fit_knows_its_errors(void **state)
{
    (void)state;
    check_model(500, options_with_sigma(2));
}

static void ridge_knows_its_errors(void **state)
{
    (void)state;
    kpca_options options = options_with_sigma(2);
    options.estimator = KPCA_ESTIMATOR_RIDGE;
    check_model(500, options);
}

static void a_low_rank_fit_of_many_rows_knows_its_errors(void **state)
{
    (void)state;
    kpca_options options = options_with_sigma(2);
    options.solver = KPCA_SOLVER_LOW_RANK;
    options.rank = 80;
    check_model(10000, options);
}

static void a_learned_kernel_knows_its_errors(void **state)
{
    (void)state;
    kpca_options options = default_options();
    options.best = 1;
    check_model(300, options);
}

static void leaves_know_their_errors(void **state)
{
    (void)state;
    kpca_options options = default_options();
    options.best = 1;
    check_model(2000, options);
}

/* Each sample is scanned four times, and shares its noise with its own scans alone. */
static void intervals_with_groups_hold_for_new_groups(void **state)
{
    (void)state;
    enum {
        SAMPLES = 100,
        ROWS = 4 * SAMPLES
    };
    owned_sample samples = draw_sample(SAMPLES, P, wave_target, 0.5, 1);
    owned_sample train = draw_sample(ROWS, P, flat_target, 0.01, 3);
    owned_sample test = draw_sample(NEW_ROWS, P, wave_target, 0.5, 2);
    size_t groups[ROWS];
    for (size_t j = 0; j < ROWS; j++) {
        groups[j] = j % SAMPLES;
        train.y.data[j] += samples.y.data[groups[j]];
        for (size_t c = 0; c < P; c++) {
            double *cell = &kpca_column(&train.x, c)[j];
            *cell = kpca_column(&samples.x, c)[groups[j]] + *cell / 1000;
        }
    }
    kpca_data data = data_of(&train);
    data.groups = groups;
    kpca_options options = options_with_sigma(1);
    options.estimator = KPCA_ESTIMATOR_RIDGE;
    kpca_model *model = fit_data(data, options);
    const answers *out = ask(model, &test.x, 0.9);
    assert_close(coverage(out, test.y.data, NEW_ROWS), 0.9, 0.08);
    assert_between(share_flagged(out, 0.05), 0, 0.12);
    kpca_model_free(model);
    free_sample(&samples);
    free_sample(&train);
    free_sample(&test);
}

/* The third input is nearly always 0. A new row must fall on the same side of that tie as the
 * training rows did. */
static owned_sample draw_rare_noise(size_t n, uint64_t seed)
{
    owned_sample sample = draw_sample(n, P, wave_target, 0.1, seed);
    for (size_t j = 0; j < n; j++) {
        const bool rare = j % 25 == 0;
        kpca_column(&sample.x, 2)[j] = rare;
        sample.y.data[j] += rare ? (j % 2 ? 2 : -2) : 0;
    }
    return sample;
}

static void a_rare_noisy_level_does_not_widen_the_usual_one(void **state)
{
    (void)state;
    owned_sample train = draw_rare_noise(500, 1);
    owned_sample test = draw_rare_noise(NEW_ROWS, 2);
    kpca_options options = options_with_sigma(1.5);
    options.estimator = KPCA_ESTIMATOR_RIDGE;
    kpca_model *model = fit_data(data_of(&train), options);
    const answers *out = ask(model, &test.x, 0.9);
    assert_close(coverage(out, test.y.data, NEW_ROWS), 0.9, 0.045);
    assert_between((out->upper[0] - out->lower[0]) / (out->upper[1] - out->lower[1]), 4, 40);
    kpca_model_free(model);
    free_sample(&train);
    free_sample(&test);
}

/* Without the second input, x_2 / 2 is unknown, and has an sd of 1.15 against the noise's 0.1. The
 * third input is useless. A uniform input has lighter tails than a normal one, so it is covered
 * more often than asked. */
static void check_missing_inputs(size_t training_gaps, kpca_options options)
{
    owned_sample train = draw_sample(400, P, wave_target, 0.1, 1);
    for (size_t k = 0; k < training_gaps; k++) {
        kpca_column(&train.x, 1)[8 * k] = NAN;
    }
    kpca_model *model = fit_data(data_of(&train), options);
    for (size_t missing = 1; missing <= P; missing++) {
        owned_sample test = draw_sample(NEW_ROWS, P, wave_target, 0.1, 2);
        for (size_t i = 0; missing < P && i < NEW_ROWS; i++) {
            kpca_column(&test.x, missing)[i] = NAN;
        }
        const answers *out = ask(model, &test.x, 0.9);
        assert_between(coverage(out, test.y.data, NEW_ROWS), 0.84, 0.99);
        const double width = rms_difference(out->upper, out->lower, NEW_ROWS);
        assert_between(width, missing == 1 ? 3 : 0.3, missing == 1 ? 5 : 1.2);
        free_sample(&test);
    }
    kpca_model_free(model);
    free_sample(&train);
}

static void a_missing_input_widens_the_interval_by_what_it_would_have_told(void **state)
{
    (void)state;
    kpca_options options = options_with_sigma(1.5);
    options.estimator = KPCA_ESTIMATOR_RIDGE;
    options.impute = 1;
    check_missing_inputs(0, options);
    check_missing_inputs(50, options);
    options = default_options();
    options.best = 1;
    check_missing_inputs(50, options);
}

/* Each input is ordinary alone, but in training the two always agreed. */
static void an_odd_combination_is_novel(void **state)
{
    (void)state;
    owned_sample train = draw_sample(200, 2, flat_target, 0.2, 1);
    for (size_t j = 0; j < 200; j++) {
        train.x.data[200 + j] = train.x.data[j] + train.y.data[j];
    }
    kpca_data data = data_of(&train);
    data.targets = 0;
    kpca_model *model = fit_data(data, default_options());
    double novelty[2];
    kpca_query query = query_of(&(kpca_matrix){(double[]){1, 1, 1, -1}, 2, 2});
    query.novelty = novelty;
    assert_ok(kpca_apply(model, &query, NULL));
    assert_between(novelty[0], 0.1, 1);
    assert_close(novelty[1], 1.0 / 201, 1e-15);
    kpca_model_free(model);
    free_sample(&train);
}

/* The largest of n residuals bounds the next with probability n / (n + 1), and no more. */
static void nine_rows_are_the_least_for_ninety_percent(void **state)
{
    (void)state;
    for (size_t n = 8; n <= 9; n++) {
        owned_sample train = draw_sample(n, 2, wave_target, 0.1, 1);
        kpca_model *model = fit_data(data_of(&train), default_options());
        double ends[2][9];
        kpca_query query = query_of(&train.x);
        query.level = 0.9;
        query.lower = ends[0];
        query.upper = ends[1];
        assert_int_equal(kpca_apply(model, &query, NULL), n == 9 ? KPCA_OK : KPCA_ERR_INPUT);
        kpca_model_free(model);
        free_sample(&train);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_report_draws_training_rows_as_if_they_were_new),
        cmocka_unit_test(a_left_out_interval_ignores_its_own_row),
        cmocka_unit_test(a_truncated_fit_knows_its_errors),
        cmocka_unit_test(ridge_knows_its_errors),
        cmocka_unit_test(a_low_rank_fit_of_many_rows_knows_its_errors),
        cmocka_unit_test(a_learned_kernel_knows_its_errors),
        cmocka_unit_test(leaves_know_their_errors),
        cmocka_unit_test(intervals_with_groups_hold_for_new_groups),
        cmocka_unit_test(a_rare_noisy_level_does_not_widen_the_usual_one),
        cmocka_unit_test(a_missing_input_widens_the_interval_by_what_it_would_have_told),
        cmocka_unit_test(an_odd_combination_is_novel),
        cmocka_unit_test(nine_rows_are_the_least_for_ninety_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
