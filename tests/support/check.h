/* cmocka with what it needs before it, and assertions on doubles (its own work in float). */
#ifndef KPCA_TESTS_CHECK_H
#define KPCA_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "kpca/kpca.h"

/* Each of these fails on NaN. */
#define assert_close(actual, expected, tolerance)                                                  \
    check_close(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_between(actual, low, high)                                                          \
    check_between(actual, low, high, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_ok(status) assert_int_equal(status, KPCA_OK)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void check_close(double actual, double expected, double tolerance, const char *expression,
                 const char *file, int line);
void check_between(double actual, double low, double high, const char *expression, const char *file,
                   int line);
void check_contains(const char *text, const char *part, const char *file, int line);

#endif
