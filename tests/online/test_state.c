#include "support/streams.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ROWS = 300,
    FIXTURE_ROWS = 100
};

static double x[2 * ROWS], y[ROWS];
static kpca_filter_result unbroken[ROWS], resumed[ROWS];

static kpca_filter *through_bytes(kpca_filter *filter)
{
    size_t length = 0;
    assert_ok(kpca_filter_to_bytes(filter, NULL, 0, &length, NULL));
    char *bytes = malloc(length);
    assert_ok(kpca_filter_to_bytes(filter, bytes, length, &length, NULL));
    kpca_filter_free(filter);
    assert_ok(kpca_filter_from_bytes(bytes, length, &filter, NULL));
    free(bytes);
    return filter;
}

static void check_resuming(size_t inputs, kpca_filter_options options)
{
    const kpca_filter_summary expected = run_filter(inputs, options, x, y, ROWS, unbroken);
    kpca_filter *filter = new_filter(inputs, options);
    for (size_t t = 0; t < ROWS; t++) {
        if (t < 5 || t % 8 == 0 || t == 41) {
            filter = through_bytes(filter);
        }
        assert_ok(kpca_filter_step(filter, x + inputs * t, y[t], &resumed[t], NULL));
    }
    const kpca_filter_summary found = summary_of(filter);
    assert_memory_equal(resumed, unbroken, sizeof resumed);
    assert_memory_equal(&found, &expected, sizeof found);
    kpca_filter_free(filter);
}

/* A gap, a spike and a switch. */
static void damage(void)
{
    y[0] = y[70] = NAN;
    y[40] = y[41] = 30;
    y[159] -= copysign(1, y[159]); /* A surprise, just before the filter is saved. */
    for (size_t t = 200; t < ROWS; t++) {
        y[t] += 3;
    }
}

static void a_resumed_filter_goes_on_bit_for_bit(void **state)
{
    (void)state;
    for (kpca_filter_algorithm a = 0; kpca_filter_algorithm_name(a); a++) {
        kpca_filter_options options = oracle_options(a);
        options.horizon = 3;
        draw_series(y, ROWS);
        damage();
        check_resuming(0, options);

        options.horizon = 1;
        options.lags = 0;
        draw_table(x, y, ROWS);
        damage();
        x[161] = NAN;
        check_resuming(2, options);
    }
}

static void a_file_keeps_the_options_and_the_metadata(void **state)
{
    (void)state;
    kpca_filter *filter = new_filter(0, oracle_options(KPCA_FILTER_MULTIKERNEL));
    assert_int_equal(kpca_filter_set_metadata(filter, "\xff", NULL), KPCA_ERR_USAGE);
    assert_ok(kpca_filter_set_metadata(filter, "Größe\n", NULL));
    assert_ok(kpca_filter_save(filter, scratch_path("state"), NULL));
    kpca_filter_free(filter);
    assert_ok(kpca_filter_load(scratch_path("state"), &filter, NULL));
    kpca_filter_options options;
    kpca_filter_get_options(filter, &options, sizeof options);
    assert_true(options.sigma[1] == 0.25 && options.step == 0.5 && isnan(options.leak));
    assert_string_equal(kpca_filter_metadata(filter), "Größe\n");
    kpca_filter_free(filter);
}

static const char *fixture(kpca_filter_algorithm algorithm)
{
    static char path[64];
    snprintf(path, sizeof path, "tests/fixtures/version1_%s.state",
             kpca_filter_algorithm_name(algorithm));
    return path;
}

static void a_damaged_or_later_file_is_refused(void **state)
{
    (void)state;
    size_t length = 0;
    char *bytes = scratch_read(fixture(KPCA_FILTER_KNLMS), &length);
    kpca_filter *filter = NULL;
    kpca_error err;
    for (size_t i = 0; i < length; i += 7) {
        assert_int_not_equal(kpca_filter_from_bytes(bytes, i, &filter, NULL), KPCA_OK);
        bytes[i] ^= 4;
        assert_int_not_equal(kpca_filter_from_bytes(bytes, length, &filter, NULL), KPCA_OK);
        bytes[i] ^= 4;
        assert_null(filter);
    }
    bytes[strlen("kpca-repro filter ")] = '9';
    assert_int_not_equal(kpca_filter_from_bytes(bytes, length, &filter, &err), KPCA_OK);
    assert_contains(err.message, "upgrade");
}

/* Each fixture has seen the first rows of the oracle's series. Never write them again. */
static void states_of_version_1_go_on(void **state)
{
    (void)state;
    double expected[ORACLE_ROWS];
    read_oracle("y", y);
    for (kpca_filter_algorithm a = 0; kpca_filter_algorithm_name(a); a++) {
        kpca_filter *filter = NULL;
        assert_ok(kpca_filter_load(fixture(a), &filter, NULL));
        assert_int_equal(summary_of(filter).rows, FIXTURE_ROWS);
        assert_ok(kpca_filter_run(filter, NULL, y + FIXTURE_ROWS, ORACLE_ROWS - FIXTURE_ROWS,
                                  resumed + FIXTURE_ROWS, NULL));
        kpca_filter_free(filter);
        if (a == KPCA_FILTER_AUTO) {
            /* Before its next rebuild. The series has the sd 0.7, and a new filter errs by more. */
            assert_between(rmse_between(resumed, y, FIXTURE_ROWS, FIXTURE_ROWS + 25), 0, 0.1);
            continue;
        }
        read_oracle(kpca_filter_algorithm_name(a), expected);
        assert_between(rmse_between(resumed, expected, FIXTURE_ROWS, ORACLE_ROWS), 0, 1e-8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resumed_filter_goes_on_bit_for_bit),
        cmocka_unit_test(a_file_keeps_the_options_and_the_metadata),
        cmocka_unit_test(a_damaged_or_later_file_is_refused),
        cmocka_unit_test(states_of_version_1_go_on),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
