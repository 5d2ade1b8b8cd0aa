#include "base/random.h"
#include "support/check.h"

#include <math.h>

/* The generator's published output from the state 1, 2, 3, 4. */
static void bits_are_those_of_xoshiro256_starstar(void **state)
{
    (void)state;
    kpca_random random = {{1, 2, 3, 4}};
    const uint64_t expected[] = {11520, 0, 1509978240, 1215971899390074240U};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(kpca_random_bits(&random), expected[i]);
    }
}

/* From a transcription in Python that uses libm's log. */
static void seeded_normal_draws_never_change(void **state)
{
    (void)state;
    kpca_random random = kpca_random_start(1, KPCA_STREAM_TRAIN_INPUTS, 0);
    const double expected[] = {-1.5773868013110135, -0.4895169759889581, 0.7879126669060156};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_close(kpca_random_normal(&random), expected[i], 1e-15);
    }
}

/* Tolerances are five standard errors. */
static void normal_draws_have_normal_moments(void **state)
{
    (void)state;
    const int draws = 200000;
    kpca_random random = kpca_random_start(7, KPCA_STREAM_TEST_NOISE, 3);
    double moments[5] = {0};
    for (int i = 0; i < draws; i++) {
        const double draw = kpca_random_normal(&random);
        for (int power = 1; power <= 4; power++) {
            moments[power] += pow(draw, power) / draws;
        }
    }
    assert_close(moments[1], 0, 5 * sqrt(1.0 / draws));
    assert_close(moments[2], 1, 5 * sqrt(2.0 / draws));
    assert_close(moments[3], 0, 5 * sqrt(15.0 / draws));
    assert_close(moments[4], 3, 5 * sqrt(96.0 / draws));
}

static void subsets_and_shuffles_favour_no_item(void **state)
{
    (void)state;
    const int draws = 20000;
    kpca_random random = kpca_random_start(2, KPCA_STREAM_SAMPLE, 0);
    double chosen_share[5] = {0};
    double first_share[5] = {0};
    for (int i = 0; i < draws; i++) {
        size_t chosen[2];
        kpca_random_subset(&random, 5, 2, chosen);
        assert_true(chosen[0] < chosen[1] && chosen[1] < 5);
        chosen_share[chosen[0]] += 1.0 / draws;
        chosen_share[chosen[1]] += 1.0 / draws;

        double items[5] = {0, 1, 2, 3, 4};
        kpca_random_shuffle(&random, items, 5);
        first_share[(size_t)items[0]] += 1.0 / draws;
    }
    for (size_t item = 0; item < 5; item++) {
        assert_close(chosen_share[item], 0.4, 5 * sqrt(0.24 / draws));
        assert_close(first_share[item], 0.2, 5 * sqrt(0.16 / draws));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_are_those_of_xoshiro256_starstar),
        cmocka_unit_test(seeded_normal_draws_never_change),
        cmocka_unit_test(normal_draws_have_normal_moments),
        cmocka_unit_test(subsets_and_shuffles_favour_no_item),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
