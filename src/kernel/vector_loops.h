/* The loops of a vector path, for any number of lanes. The file that includes this first defines
 * the type `lanes`, and lanes_fma, lanes_sqrt and lanes_exp on it.
 *
 * A leftover row takes the same operations as a row in a full vector, so no value depends on its
 * place in the block, or on the number of lanes. */
#ifndef KPCA_KERNEL_VECTOR_LOOPS_H
#define KPCA_KERNEL_VECTOR_LOOPS_H

#include "kernel/vector.h"

#include <math.h>
#include <string.h>

enum {
    LANES = sizeof(lanes) / sizeof(double),
    VECTORS = 4, /* Independent sums, to cover the latency of FMA. */
    TILE = LANES * VECTORS
};

/* Of the first `count` lanes. */
static inline lanes load(const double *from, size_t count)
{
    lanes value = {0};
    memcpy(&value, from, count * sizeof *from);
    return value;
}

static inline void store(double *to, lanes value, size_t count)
{
    memcpy(to, &value, count * sizeof *to);
}

/* For `vectors` whole vectors of rows, from row `first`. */
static inline void sum_squares(kpca_view a, const double *point, size_t stride, size_t first,
                               size_t vectors, double *out)
{
    lanes sums[VECTORS] = {0};
    for (size_t c = 0; c < a.cols; c++) {
        const double *rows = kpca_view_column(a, c) + first;
#pragma GCC unroll 4
        for (size_t v = 0; v < vectors; v++) {
            const lanes difference = load(rows + v * LANES, LANES) - point[c * stride];
            sums[v] = lanes_fma(difference, difference, sums[v]);
        }
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < vectors; v++) {
        store(out + first + v * LANES, sums[v], LANES);
    }
}

static void squared_distances(kpca_view a, const double *point, size_t stride, double *out)
{
    size_t i = 0;
    for (; i + TILE <= a.rows; i += TILE) {
        sum_squares(a, point, stride, i, VECTORS, out);
    }
    for (; i < a.rows && a.rows >= LANES; i += LANES) { /* The last may overlap the one before. */
        sum_squares(a, point, stride, kpca_min(i, a.rows - LANES), 1, out);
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

static inline lanes floored_exp(lanes exponent)
{
    typedef int64_t bits __attribute__((vector_size(sizeof(lanes))));
    const bits kept = ~(bits)(exponent < KPCA_EXP_FLOOR);
    return (lanes)(kept & (bits)lanes_exp((lanes)(kept & (bits)exponent)));
}

static void scaled_exp(const double *in, double factor, size_t n, double *out)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        store(out + i, floored_exp(factor * load(in + i, LANES)), LANES);
    }
    if (i < n) {
        store(out + i, floored_exp(factor * load(in + i, n - i)), n - i);
    }
}

static void square_roots(double *values, size_t n)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        store(values + i, lanes_sqrt(load(values + i, LANES)), LANES);
    }
    for (; i < n; i++) {
        values[i] = sqrt(values[i]);
    }
}

#endif
