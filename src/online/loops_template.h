/* The loops of loops.h, written once for vectors of any width. The file that includes this defines
 * LANES, the doubles in a vector; TARGET, the functions' attributes; and LOOP_SET, the
 * set's name. */
#include "online/loops.h"

typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(8), may_alias));
typedef float floats __attribute__((vector_size(LANES * sizeof(double)), aligned(4), may_alias));
typedef double pair __attribute__((vector_size(2 * sizeof(double))));
typedef double four __attribute__((vector_size(4 * sizeof(double)), aligned(8), may_alias));

#define LOAD(address) (*(const lanes *)(address))
#define AT(address) (*(lanes *)(address))
#define INLINED TARGET static inline __attribute__((always_inline))

INLINED double total(lanes v)
{
    pair sums = {0};
#pragma GCC unroll 4
    for (size_t l = 0; l < LANES; l += 2) {
        sums += (pair){v[l], v[l + 1]};
    }
    return sums[0] + sums[1];
}

TARGET static double dot(const double *a, const double *b, size_t n)
{
    lanes sums[2] = {0}; /* Two, so that each waits less for its last term. */
    size_t i = 0;
    for (; i + LANES + LANES <= n; i += LANES + LANES) {
        sums[0] += LOAD(a + i) * LOAD(b + i);
        sums[1] += LOAD(a + i + LANES) * LOAD(b + i + LANES);
    }
    if (i + LANES <= n) {
        sums[0] += LOAD(a + i) * LOAD(b + i);
        i += LANES;
    }
    double sum = total(sums[0] + sums[1]);
    for (; i < n; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

TARGET static void blend(double *y, double keep, double factor, const double *x, size_t n)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        AT(y + i) = keep * LOAD(y + i) + factor * LOAD(x + i);
    }
    for (; i < n; i++) {
        y[i] = keep * y[i] + factor * x[i];
    }
}

TARGET static void combine_rows(kpca_padded_matrix a, size_t n, size_t cols, const double *x,
                                double *out)
{
    for (size_t j = 0; j < cols; j += LANES) {
        AT(out + j) = (lanes){0};
    }
    size_t i = 0;
    for (; i + 4 <= n; i += 4) {
        const double *row = kpca_padded_row(a, i);
        const double factors[4] = {x[i], x[i + 1], x[i + 2], x[i + 3]};
        for (size_t j = 0; j < cols; j += LANES) {
            AT(out + j) += factors[0] * LOAD(row + j) + factors[1] * LOAD(row + a.stride + j) +
                           factors[2] * LOAD(row + 2 * a.stride + j) +
                           factors[3] * LOAD(row + 3 * a.stride + j);
        }
    }
    for (; i < n; i++) {
        blend(out, 1, x[i], kpca_padded_row(a, i), kpca_padded(cols));
    }
}

/* ---- Symmetric matrices ---- */

/* Rows i to i + LANES - 1. Left of its diagonal block, an entry also stands for its
 * mirror image. */
INLINED void pass_strip(kpca_padded_matrix s, size_t i, double sign, const double *restrict v,
                        const double *restrict x, double *restrict out, bool update, bool multiply)
{
    const size_t block = i / KPCA_PAD * KPCA_PAD;
    lanes sums[LANES] = {0};
    for (size_t j = 0; j < block + KPCA_PAD; j += LANES) {
        lanes mirrored[2] = {0}; /* Two sums, so that each waits less for its last term. */
#pragma GCC unroll 8
        for (size_t r = 0; r < LANES; r++) {
            double *place = kpca_padded_row(s, i + r) + j;
            lanes entries = LOAD(place);
            if (update) {
                entries += v[i + r] * (sign * LOAD(v + j));
                AT(place) = entries;
            }
            if (multiply) {
                sums[r] += entries * LOAD(x + j);
                mirrored[r % 2] += entries * x[i + r];
            }
        }
        if (multiply && j < block) {
            AT(out + j) += mirrored[0] + mirrored[1];
        }
    }
#pragma GCC unroll 8
    for (size_t r = 0; r < LANES; r++) {
        if (multiply) {
            out[i + r] = total(sums[r]);
        }
    }
}

TARGET static void symmetric_pass(kpca_padded_matrix s, size_t n, double sign, const double *v,
                                  const double *x, double *out)
{
    for (size_t i = 0; i < n; i += LANES) {
        if (v && x) {
            pass_strip(s, i, sign, v, x, out, true, true);
        } else if (v) {
            pass_strip(s, i, sign, v, x, out, true, false);
        } else if (x) {
            pass_strip(s, i, sign, v, x, out, false, true);
        }
    }
}

/* ---- Least squares. Rows are read in whole vectors, since U holds 0 up to its diagonal. ---- */

TARGET static void solve_upper(kpca_padded_matrix upper, size_t n, double *z)
{
    for (size_t i = 0; i < n; i++) {
        const double a = z[i];
        const double *row = kpca_padded_row(upper, i);
        for (size_t j = (i + 1) / LANES * LANES; j <= n; j += LANES) {
            AT(z + j) -= a * LOAD(row + j);
        }
    }
}

TARGET static void add_row(kpca_padded_matrix upper, double *diagonal, size_t n, double *z,
                           size_t first, double weight)
{
    static const double zeros_then_ones[2 * KPCA_PAD] = {[KPCA_PAD] = 1, 1, 1, 1, 1, 1, 1, 1};
    for (size_t i = first; i < n && weight > 0; i++) {
        const double a = z[i];
        const double grown = diagonal[i] + weight * a * a;
        if (!(grown > 0)) {
            continue;
        }
        const double keep = diagonal[i] / grown;
        const double gain = weight * a / grown;
        diagonal[i] = grown;
        weight *= keep;

        double *row = kpca_padded_row(upper, i);
        lanes gains = gain * LOAD(zeros_then_ones + KPCA_PAD - (i + 1) % LANES);
        for (size_t j = (i + 1) / LANES * LANES; j <= n; j += LANES) {
            const lanes old_row = LOAD(row + j);
            const lanes old_z = LOAD(z + j);
            AT(z + j) = old_z - a * old_row;
            AT(row + j) = keep * old_row + gains * old_z;
            gains = gain + (lanes){0};
        }
    }
}

/* ---- Nearest neighbours ---- */

TARGET static void distances(const float *blocks, size_t count, size_t dimension,
                             const float *point, float *out)
{
    enum {
        WIDTH = 2 * LANES
    };
    for (size_t first = 0; first < count; first += (size_t)4 * WIDTH) {
        const size_t within = first % KPCA_POINT_BLOCK;
        const float *coordinates = blocks + (first - within) * dimension + within;
        floats sums[4] = {0};
        for (size_t c = 0; c < dimension; c++, coordinates += KPCA_POINT_BLOCK) {
#pragma GCC unroll 8
            for (size_t k = 0; k < 4; k++) {
                const floats gap = *(const floats *)(coordinates + k * WIDTH) - point[c];
                sums[k] += gap * gap;
            }
        }
#pragma GCC unroll 8
        for (size_t k = 0; k < 4; k++) {
            *(floats *)(out + first + k * WIDTH) = sums[k];
        }
    }
}

/* Turns column j of a packed triangle into that of L D, for L D L^T, with 1 / D on the diagonal. */
INLINED void factor_column(four *triangle, size_t order, size_t j, four *work)
{
    four *pivot_row = triangle + kpca_packed(j);
    for (size_t k = 0; k < j; k++) {
        work[k] = pivot_row[k] * triangle[kpca_packed(k) + k];
    }
    for (size_t i = j; i < order; i++) {
        four *row = triangle + kpca_packed(i);
        four entry = row[j];
        for (size_t k = 0; k < j; k++) {
            entry -= row[k] * work[k];
        }
        row[j] = entry;
    }
    pivot_row[j] = 1 / pivot_row[j];
}

/* The two extra rows become L^-1 k and L^-1 y as the factorization proceeds. */
TARGET static void solve_four(const double *system, size_t n, const double ridges[4], double out[4],
                              double *work)
{
    four *triangle = (four *)work;
    const size_t length = kpca_packed(n + 1) + n;
    for (size_t k = 0; k < length; k++) {
        triangle[k] = (four){system[k], system[k], system[k], system[k]};
    }
    four sum = {0};
    for (size_t j = 0; j < n; j++) {
        four *diagonal = triangle + kpca_packed(j) + j;
        *diagonal += *(const four *)ridges;
        factor_column(triangle, n + 2, j, triangle + length);
        sum += triangle[kpca_packed(n) + j] * *diagonal * triangle[kpca_packed(n + 1) + j];
    }
    *(four *)out = sum;
}

const kpca_loop_set LOOP_SET = {.dot = dot,
                                .blend = blend,
                                .combine_rows = combine_rows,
                                .symmetric_pass = symmetric_pass,
                                .solve_upper = solve_upper,
                                .add_row = add_row,
                                .distances = distances,
                                .solve_four = solve_four};
