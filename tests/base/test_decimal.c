#include "base/decimal.h"
#include "base/random.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void assert_spelled_as_by_printf(double value)
{
    for (int precision = 15; precision <= 17; precision += 2) {
        char expected[KPCA_NUMBER_SIZE];
        char text[KPCA_NUMBER_SIZE];
        (void)snprintf(expected, sizeof expected, "%.*g", precision, value);
        const size_t length = kpca_format_decimal(value, precision, text);
        if (length > 0) {
            assert_string_equal(text, expected);
            assert_int_equal(length, strlen(expected));
        }
#ifdef __SIZEOF_INT128__
        assert_int_equal(length > 0, fabs(value) >= 1e-8 && fabs(value) < 1e14);
#endif
    }
}

/* Values with few bits end in a 5, so they give exact ties. */
static void random_values_and_ties_agree_with_printf(void **state)
{
    (void)state;
    kpca_random random = kpca_random_start(1, KPCA_STREAM_SAMPLE, 0);
    for (int i = 0; i < 100000; i++) {
        const int exponent = (int)kpca_random_below(&random, 80) - 30;
        const int bits = (int)kpca_random_below(&random, 54);
        const double value = kpca_random_normal(&random);
        assert_spelled_as_by_printf(ldexp(value, exponent));
        assert_spelled_as_by_printf(ldexp(rint(ldexp(value, bits)), exponent - bits));
    }
}

static void values_beside_powers_of_ten_agree_with_printf(void **state)
{
    (void)state;
    for (int exponent = -9; exponent <= 15; exponent++) {
        for (int step = -20; step <= 20; step++) {
            assert_spelled_as_by_printf(pow(10, exponent) * (1 + ldexp(step, -53)));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_values_and_ties_agree_with_printf),
        cmocka_unit_test(values_beside_powers_of_ten_agree_with_printf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
