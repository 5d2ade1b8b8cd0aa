#include "base/random.h"

#include <math.h>

static uint64_t splitmix64(uint64_t *counter)
{
    uint64_t z = (*counter += 0x9E3779B97F4A7C15U);
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

kpca_random kpca_random_start(uint64_t seed, kpca_stream stream, uint64_t index)
{
    uint64_t counter = seed;
    counter = splitmix64(&counter) ^ (uint64_t)stream;
    counter = splitmix64(&counter) ^ index;
    counter = splitmix64(&counter);

    kpca_random random;
    for (int i = 0; i < 4; i++) {
        random.state[i] = splitmix64(&counter);
    }
    return random;
}

static uint64_t rotate_left(uint64_t x, int bits)
{
    return (x << bits) | (x >> (64 - bits));
}

uint64_t kpca_random_bits(kpca_random *random)
{
    uint64_t *s = random->state;
    const uint64_t result = rotate_left(s[1] * 5, 7) * 9;
    const uint64_t shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate_left(s[3], 45);
    return result;
}

double kpca_random_uniform(kpca_random *random)
{
    return (double)(kpca_random_bits(random) >> 11) * 0x1p-53;
}

size_t kpca_random_below(kpca_random *random, size_t bound)
{
    const uint64_t biased_below = (0 - (uint64_t)bound) % bound; /* 2^64 mod bound */
    uint64_t bits = kpca_random_bits(random);
    while (bits < biased_below) {
        bits = kpca_random_bits(random);
    }
    return (size_t)(bits % bound);
}

/* libm's log differs between platforms in the last bit; IEEE arithmetic does not. With
 * x = m 2^e and t = (m - 1) / (m + 1), ln x = e ln 2 + 2 (t + t^3 / 3 + t^5 / 5 + ...). */
static double portable_log(double x)
{
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    if (mantissa < M_SQRT1_2) {
        mantissa *= 2;
        exponent--;
    }
    const double t = (mantissa - 1) / (mantissa + 1); /* |t| < 0.172 */
    double series = 0;
    for (int k = 23; k >= 1; k -= 2) {
        series = series * (t * t) + 1.0 / k;
    }
    return exponent * M_LN2 + 2 * t * series;
}

/* Marsaglia's polar method. */
double kpca_random_normal(kpca_random *random)
{
    for (;;) {
        const double u = 2 * kpca_random_uniform(random) - 1;
        const double v = 2 * kpca_random_uniform(random) - 1;
        const double radius2 = u * u + v * v;
        if (radius2 > 0 && radius2 < 1) {
            return u * sqrt(-2 * portable_log(radius2) / radius2);
        }
    }
}

void kpca_random_subset(kpca_random *random, size_t n, size_t count, size_t *chosen)
{
    size_t taken = 0;
    for (size_t i = 0; i < n && taken < count; i++) {
        if (kpca_random_below(random, n - i) < count - taken) {
            chosen[taken++] = i;
        }
    }
}

void kpca_random_shuffle(kpca_random *random, double *values, size_t n)
{
    for (size_t left = n; left > 1; left--) {
        const size_t pick = kpca_random_below(random, left);
        const double last = values[left - 1];
        values[left - 1] = values[pick];
        values[pick] = last;
    }
}

void kpca_random_shuffle_indices(kpca_random *random, size_t *indices, size_t n)
{
    for (size_t i = n; i > 1; i--) {
        const size_t j = kpca_random_below(random, i);
        const size_t swapped = indices[i - 1];
        indices[i - 1] = indices[j];
        indices[j] = swapped;
    }
}
