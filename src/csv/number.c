/* How numbers are spelled. The C library converts all but the simplest. */
#include "csv/field.h"

#include "csv/unicode.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_DIGITS = 19, /* 10^19 < 2^64 */
    LONGEST_NUMBER = 1000
};

/* The digits so far, as an integer that is right while they are few. */
typedef struct {
    uint64_t value;
    size_t count;
} digits;

static inline const char *scan_digits(const char *at, digits *d)
{
    const char *first = at;
    uint64_t value = d->value;
    for (; kpca_is_digit(*at); at++) {
        value = 10 * value + (uint64_t)(*at - '0');
    }
    *d = (digits){value, d->count + (size_t)(at - first)};
    return at;
}

/* Groups of three after one kind of separator; in India, 12,34,567. */
static const char *scan_groups(const char *at, digits *d)
{
    const char separator = *at, *end = at, *last = at;
    while (separator == ',' && *end == ',' && kpca_digit_run(end + 1) == 2 && d->count <= 2) {
        end += 3;
    }
    while (*end == separator && kpca_digit_run(end + 1) == 3) {
        last = end += 4;
    }
    while (at < last) {
        at = scan_digits(at + 1, d);
    }
    return at;
}

/* Fortran writes 1.5D+03, and drops the letter to make room for a third digit: 0.1234-100. A D
 * between bare digits, as in the room 1D1, is part of a word. */
static const char *scan_exponent(const char *at, bool has_fraction, size_t decimals)
{
    const bool e = *at == 'e' || *at == 'E', d = *at == 'd' || *at == 'D';
    const char *sign = at + (e || d), *first = sign + (*sign == '-' || *sign == '+');
    const size_t length = kpca_digit_run(first);
    const bool bare = decimals >= 3 && first != at && length == 3 && *first >= '1' && *first <= '3';
    return length > 0 && (e || (d && (has_fraction || first != sign)) || bare) ? first + length
                                                                               : at;
}

/* Asking for the C locale allocates nothing. */
static double convert(const char *at, const char *exponent, const char *end, char mark)
{
    char text[LONGEST_NUMBER + 2], *out = text;
    for (; at < exponent; at++) {
        *out = (char)(*at == mark ? '.' : *at);
        out += kpca_is_digit(*at) || *at == mark;
    }
    *out++ = 'e';
    at += at < end && kpca_is_letter(*at);
    *(char *)mempcpy(out, at, (size_t)(end - at)) = '\0';
    return strtod_l(text, NULL, newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

/* The digits over 10^scale, several times as fast as strtod; NaN where that is needed. Up to 15
 * digits are exact in a double, so the quotient rounds correctly. More are exact in a long double,
 * whose quotient rounds correctly unless it lies midway between two doubles. */
static double divide(digits d, long scale)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (LDBL_MANT_DIG < 64 || d.count > EXACT_DIGITS || scale < 0 || scale > 22) {
        return NAN;
    }
    if (d.count <= DBL_DIG && FLT_EVAL_METHOD == 0) {
        return (double)(int64_t)d.value / powers[scale];
    }
    const long double quotient = (long double)d.value / powers[scale];
    const long double mirrored = 2 * quotient - (double)quotient;
    return mirrored != quotient && mirrored == (double)mirrored ? NAN : (double)quotient;
}

const char *kpca_scan_number(const char *text, char mark, kpca_number *number)
{
    const char other_mark = mark == '.' ? ',' : '.',
               *start = text + ((*text == '-') | (*text == '+'));
    digits d = {0};
    const char *at = scan_digits(start, &d), *separator = at;
    if ((*at == other_mark || *at == ' ' || *at == '\'') && d.count > 0 && d.count <= 3 &&
        *start != '0') {
        at = scan_groups(at, &d);
    }
    const size_t whole = d.count;
    const bool grouped = at != separator;
    const bool has_fraction = *at == mark && (kpca_is_digit(at[1]) || (whole > 0 && mark == '.'));
    number->marked = has_fraction || (grouped && *separator == other_mark);
    at = has_fraction ? scan_digits(at + 1, &d) : at;
    const char *end = *at ? scan_exponent(at, has_fraction, d.count - whole) : at;
    if (d.count == 0 || end - start > LONGEST_NUMBER) {
        return NULL;
    }

    const long exponent = end > at && end - at < 8 ? strtol(at + kpca_is_letter(*at), NULL, 10) : 0;
    double value = end - at < 8 ? divide(d, (long)(d.count - whole) - exponent) : NAN;
    value = isnan(value) ? convert(start, at, end, mark) : value;
    number->value = value * (1 - 2 * (*text == '-')); /* A branch on the sign would mispredict. */
    return end;
}
