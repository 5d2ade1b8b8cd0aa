#include "base/decimal.h"

#include <math.h>
#include <string.h>

#ifdef __SIZEOF_INT128__

__extension__ typedef unsigned __int128 wide;

static uint64_t power_of_five(int k)
{
    uint64_t power = 1;
    for (uint64_t square = 5; k > 0; k /= 2, square *= square) {
        power *= k % 2 ? square : 1;
    }
    return power;
}

/* m 2^-s 10^k = m 5^k / 2^(s - k), rounded half to even. With k <= 25, m 5^k < 2^112. */
static uint64_t scale_and_round(uint64_t m, int s, int k)
{
    const wide product = (wide)m * power_of_five(k);
    const int shift = s - k;
    const wide odd = (product >> shift) & 1;
    return (uint64_t)((product + ((wide)1 << (shift - 1)) - 1 + odd) >> shift);
}

/* Writes the leading digits, and returns the power of ten of the first. */
static int write_digits(double magnitude, int precision, char *digits)
{
    int binary = 0;
    const uint64_t m = (uint64_t)(frexp(magnitude, &binary) * 0x1p53);
    const uint64_t limit = power_of_five(precision) << precision;
    int exponent = (int)floor((binary - 1) * (M_LN2 / M_LN10)); /* Right, or one too low. */
    uint64_t whole = scale_and_round(m, 53 - binary, precision - 1 - exponent);
    while (whole >= limit) {
        whole = scale_and_round(m, 53 - binary, precision - 1 - ++exponent);
    }
    for (int i = precision - 1; i >= 0; i--, whole /= 10) {
        digits[i] = (char)('0' + whole % 10);
    }
    return exponent;
}

static char *append(char *end, const char *characters, int count)
{
    memcpy(end, characters, (size_t)count);
    return end + count;
}

size_t kpca_format_decimal(double value, int precision, char buffer[KPCA_NUMBER_SIZE])
{
    if (!(fabs(value) >= 1e-8 && fabs(value) < 1e14)) {
        return 0;
    }
    char digits[KPCA_NUMBER_SIZE] = "";
    const int exponent = write_digits(fabs(value), precision, digits);
    int count = precision;
    while (count > 1 && digits[count - 1] == '0') {
        count--;
    }
    const bool scientific = exponent < -4;
    char *end = append(buffer, "-", value < 0);
    if (exponent < 0 && !scientific) {
        end = append(append(end, "0.000", 1 - exponent), digits, count);
    } else {
        const int leading = scientific ? 1 : exponent + 1;
        end = append(end, digits, leading);
        if (count > leading) {
            end = append(append(end, ".", 1), digits + leading, count - leading);
        }
    }
    if (scientific) {
        end = append(end, "e-0", 3);
        *end++ = (char)('0' - exponent);
    }
    *end = '\0';
    return (size_t)(end - buffer);
}

#else

size_t kpca_format_decimal(double value, int precision, char buffer[KPCA_NUMBER_SIZE])
{
    (void)value;
    (void)precision;
    (void)buffer;
    return 0;
}

#endif
