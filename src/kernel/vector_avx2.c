/* Compiled with -mavx2 -mfma. A leftover row takes the same operations as a row in a full vector,
 * so that no value depends on its place in the block. */
#include "kernel/vector.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <math.h>
#include <sleef.h>
#include <string.h>

enum {
    LANES = 4,
    VECTORS = 4, /* Independent sums, to cover the latency of FMA. */
    TILE = LANES * VECTORS
};

void kpca_squared_distances_avx2(kpca_view a, const double *point, size_t stride, double *out)
{
    size_t i = 0;
    for (; i + TILE <= a.rows; i += TILE) {
        __m256d sums[VECTORS] = {0};
        for (size_t c = 0; c < a.cols; c++) {
            const double *rows = kpca_view_column(a, c) + i;
            const __m256d coordinate = _mm256_set1_pd(point[c * stride]);
#pragma GCC unroll 4
            for (size_t v = 0; v < VECTORS; v++) {
                const __m256d difference = _mm256_loadu_pd(rows + v * LANES) - coordinate;
                sums[v] = _mm256_fmadd_pd(difference, difference, sums[v]);
            }
        }
#pragma GCC unroll 4
        for (size_t v = 0; v < VECTORS; v++) {
            _mm256_storeu_pd(out + i + v * LANES, sums[v]);
        }
    }
    for (; i < a.rows; i++) {
        double sum = 0;
        for (size_t c = 0; c < a.cols; c++) {
            const double difference = kpca_view_column(a, c)[i] - point[c * stride];
            sum = fma(difference, difference, sum);
        }
        out[i] = sum;
    }
}

static __m256d floored_exp(__m256d exponent)
{
    const __m256d lowest = _mm256_set1_pd(KPCA_EXP_FLOOR);
    const __m256d vanishes = _mm256_cmp_pd(exponent, lowest, _CMP_LT_OQ);
    return _mm256_andnot_pd(vanishes, Sleef_expd4_u10avx2(_mm256_max_pd(lowest, exponent)));
}

void kpca_scaled_exp_avx2(const double *in, double factor, size_t n, double *out)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        _mm256_storeu_pd(out + i, floored_exp(factor * _mm256_loadu_pd(in + i)));
    }
    if (i < n) {
        double rest[LANES] = {0};
        memcpy(rest, in + i, (n - i) * sizeof *rest);
        _mm256_storeu_pd(rest, floored_exp(factor * _mm256_loadu_pd(rest)));
        memcpy(out + i, rest, (n - i) * sizeof *rest);
    }
}

void kpca_square_roots_avx2(double *values, size_t n)
{
#pragma omp simd
    for (size_t i = 0; i < n; i++) {
        values[i] = sqrt(values[i]);
    }
}
#endif
