/* Coding targets, and measuring errors and probabilities, on cases small enough to do by hand. */
#include "regression/targets.h"
#include "support/check.h"

#include <math.h>

static void classes_come_back_from_their_columns(void **state)
{
    (void)state;
    for (size_t classes = 2; classes <= 3; classes++) {
        const kpca_targets targets = {.count = 1, .classes = classes};
        const double y[] = {1, 0, (double)classes - 1,
                            (double)classes}; /* The last was not seen. */
        double cells[4 * 3];
        kpca_matrix coded = {cells, 4, kpca_target_columns(targets)};
        kpca_code_targets(targets, kpca_view_of_vector(y, 4), &coded);
        for (size_t i = 0; i < 4; i++) {
            assert_close(kpca_target_value(targets, kpca_view_of(&coded), i), y[i], 0);
        }
        /* A class never seen is an error, whatever is predicted. */
        const kpca_errors errors =
            kpca_measure_errors(targets, kpca_view_of(&coded), kpca_view_of(&coded), 1);
        assert_close(kpca_headline_error(targets, errors), 0.25, 0);
    }
}

static void errors_are_in_the_targets_units_and_skip_rows_with_no_prediction(void **state)
{
    (void)state;
    const kpca_targets targets = {.count = 1, .log = true};
    const double coded[] = {log(2), log(4), log(100), log(9)};
    const double predicted[] = {log(1), log(1), NAN, log(3)};
    const kpca_view y = kpca_view_of_vector(coded, 4);
    const kpca_view fit = kpca_view_of_vector(predicted, 4);
    assert_close(kpca_mean_factor(targets, y, fit), 15.0 / 5, 1e-14);

    const kpca_errors errors = kpca_measure_errors(targets, y, fit, 3); /* Of 3, 3 and 9. */
    assert_int_equal(errors.rows, 3);
    assert_close(errors.rmse, sqrt(2.0 / 3), 1e-14);
    assert_close(errors.mae, 2.0 / 3, 1e-14);
    assert_close(errors.r2, 1 - 2.0 / 26, 1e-14);
}

static void the_shares_of_the_classes_explain_nothing(void **state)
{
    (void)state;
    const kpca_targets targets = {.count = 1, .classes = 3};
    const double coded[] = {1, 1, -1, -1, -1, -1, 1, -1, -1, -1, -1, 1};
    const double means[] = {0, 0, 0, 0, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5};
    const kpca_errors errors =
        kpca_measure_errors(targets, (kpca_view){coded, 4, 3, 4}, (kpca_view){means, 4, 3, 4}, 1);
    assert_close(errors.r2, 0, 1e-15);
}

/* All four rows have the score 1. Three are of class 1, which smoothed is a share of 4/6. */
static void the_sharpness_gives_the_smoothed_share_of_a_class(void **state)
{
    (void)state;
    const kpca_targets targets = {.count = 1, .classes = 2};
    const kpca_view coded = kpca_view_of_vector((double[]){1, 1, -1, 1}, 4);
    const kpca_view scores = kpca_view_of_vector((double[]){1, 1, 1, 1}, 4);
    const double sharpness = kpca_choose_sharpness(targets, coded, scores);
    double probabilities[2];
    kpca_class_probabilities(targets, sharpness, scores, 0, probabilities, 1);
    assert_close(probabilities[1], 4.0 / 6, 1e-5);
    assert_close(kpca_log_loss(targets, sharpness, coded, scores),
                 -(3 * log(4.0 / 6) + log(2.0 / 6)) / 4, 1e-5);

    kpca_class_probabilities(targets, 1e6, scores, 0, probabilities, 1);
    assert_close(probabilities[1], 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classes_come_back_from_their_columns),
        cmocka_unit_test(errors_are_in_the_targets_units_and_skip_rows_with_no_prediction),
        cmocka_unit_test(the_shares_of_the_classes_explain_nothing),
        cmocka_unit_test(the_sharpness_gives_the_smoothed_share_of_a_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
