#include "csv/number.h"

#include "csv/unicode.h"

#include <float.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_DIGITS = 19,     /* 10^19 < 2^64 */
    DECIDING_DIGITS = 780, /* No midpoint between two doubles has more than 768. */
    HUGE_EXPONENT = 100000000
};

/* The number is (the digits in [start, end)) * 10^exponent. */
typedef struct {
    const char *start, *end;
    uint64_t mantissa; /* Those digits, if they are at most EXACT_DIGITS. */
    long digits;       /* Without leading zeros. */
    long exponent;
} decimal;

static inline const char *scan_digits(const char *at, decimal *d)
{
    uint64_t mantissa = d->mantissa;
    while (d->digits == 0 && *at == '0') {
        at++;
    }
    const char *first = at;
    for (; kpca_is_digit(*at); at++) {
        mantissa = 10 * mantissa + (uint64_t)(*at - '0');
    }
    d->mantissa = mantissa;
    d->digits += at - first;
    return at;
}

/* Groups of three after one kind of separator; in India, 12,34,567. */
static const char *scan_groups(const char *at, decimal *d)
{
    const char separator = *at, *end = at;
    while (separator == ',' && *end == ',' && kpca_digit_run(end + 1) == 2 && at - d->start <= 2) {
        end += 3;
    }
    const char *last = NULL;
    while (*end == separator && kpca_digit_run(end + 1) == 3) {
        last = end += 4;
    }
    while (last && at < last) {
        at = scan_digits(at + 1, d);
    }
    return at;
}

static const char *scan_exponent(const char *at, bool has_fraction, decimal *d)
{
    const bool lettered = *at == 'e' || *at == 'E' || *at == 'd' || *at == 'D';
    const char *sign = at + lettered;
    const char *digits = sign + (*sign == '-' || *sign == '+');

    /* Fortran drops the letter to make room for a third digit: 0.1234-100. */
    const bool bare = has_fraction && digits != at && kpca_digit_run(digits) == 3 &&
                      *digits >= '1' && *digits <= '3' && d->exponent <= -3;
    if (!kpca_is_digit(*digits) || !(lettered || bare)) {
        return at;
    }
    long exponent = 0;
    for (; kpca_is_digit(*digits); digits++) {
        exponent = exponent < HUGE_EXPONENT ? 10 * exponent + (*digits - '0') : exponent;
    }
    d->exponent += *sign == '-' ? -exponent : exponent;
    return digits;
}

/* Without a decimal mark, strtod does not depend on the locale. */
static double convert_any(const decimal *d)
{
    char text[DECIDING_DIGITS + 32];
    long kept = 0;
    bool more = false;
    for (const char *at = d->start; at < d->end; at++) {
        if (!kpca_is_digit(*at) || (kept == 0 && *at == '0')) {
            continue;
        }
        if (kept < DECIDING_DIGITS) {
            text[kept++] = *at;
        } else {
            more = more || *at != '0';
        }
    }
    (void)snprintf(text + kept, 32, "%de%ld", more, d->exponent + d->digits - kept - 1);
    return strtod(text, NULL);
}

/* One operation on exact operands is correctly rounded (Clinger). In extended precision, a second
 * rounding to double is too, unless the first landed midway between two doubles. */
static double convert(const decimal *d)
{
    static const long double powers[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                         1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                         1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                         1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    const long scale = labs(d->exponent);
    if (d->digits == 0) {
        return 0;
    }

    if (FLT_EVAL_METHOD == 0 && d->digits <= 15 && scale <= 22) {
        const double mantissa = (double)(int64_t)d->mantissa, power = (double)powers[scale];
        return d->exponent < 0 ? mantissa / power : mantissa * power;
    }
    if ((LDBL_MANT_DIG == 64 || LDBL_MANT_DIG == 113) && d->digits <= EXACT_DIGITS && scale <= 27) {
        const long double mantissa = d->mantissa;
        const long double wide =
            d->exponent < 0 ? mantissa / powers[scale] : mantissa * powers[scale];
        const double nearest = (double)wide;
        const long double mirrored = wide + (wide - nearest);
        if (wide == nearest || mirrored != (double)mirrored) {
            return nearest;
        }
    }
    return convert_any(d);
}

const char *kpca_scan_number(const char *text, char mark, kpca_number *number)
{
    const char other_mark = mark == '.' ? ',' : '.';
    decimal d = {.start = text + (*text == '-' || *text == '+')};
    const char *at = scan_digits(d.start, &d);
    const bool has_whole = at != d.start;
    number->marked = false;
    if (*at == '\0' && d.digits <= 15 && has_whole) { /* The commonest case, and exact. */
        number->value = *text == '-' ? -(double)(int64_t)d.mantissa : (double)(int64_t)d.mantissa;
        return at;
    }
    if ((*at == other_mark || *at == ' ' || *at == '\'') && has_whole && at - d.start <= 3 &&
        *d.start != '0') {
        const char *separator = at;
        at = scan_groups(at, &d);
        number->marked = at != separator && *separator == other_mark;
    }
    const bool has_fraction = *at == mark && (kpca_is_digit(at[1]) || (has_whole && mark == '.'));
    if (has_fraction) {
        const char *fraction = at + 1;
        at = scan_digits(fraction, &d);
        d.exponent = fraction - at;
        number->marked = true;
    } else if (!has_whole) {
        return NULL;
    }
    d.end = at;
    if (*at != '\0') {
        at = scan_exponent(at, has_fraction, &d);
    }
    number->value = *text == '-' ? -convert(&d) : convert(&d);
    return at;
}
