/* Each loop is compiled for AVX2 and for any CPU, and the loader picks one. Both work on four lanes
 * without FMA, so they give the same bits. */
#include "online/loops.h"

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_CPU __attribute__((target_clones("avx2", "default")))
#else
#define FOR_EACH_CPU
#endif

enum {
    LANES = 4
};

typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(8), may_alias));

/* Macros, since passing a vector to a function depends on the CPU. */
#define LOAD(address) (*(const lanes *)(address))
#define AT(address) (*(lanes *)(address))
#define TOTAL(v) (((v)[0] + (v)[2]) + ((v)[1] + (v)[3]))

FOR_EACH_CPU static double dot(const double *a, const double *b, size_t n)
{
    lanes even = {0};
    lanes odd = {0};
    size_t i = 0;
    for (; i + LANES + LANES <= n; i += LANES + LANES) {
        even += LOAD(a + i) * LOAD(b + i);
        odd += LOAD(a + i + LANES) * LOAD(b + i + LANES);
    }
    even += odd;
    double sum = TOTAL(even);
    for (; i < n; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

FOR_EACH_CPU static void blend(double *y, double keep, double factor, const double *x, size_t n)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        AT(y + i) = keep * LOAD(y + i) + factor * LOAD(x + i);
    }
    for (; i < n; i++) {
        y[i] = keep * y[i] + factor * x[i];
    }
}

FOR_EACH_CPU static void eliminate(double *row, double *z, size_t n, double pivot, double keep,
                                   double gain)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        const lanes old_row = LOAD(row + i);
        const lanes old_z = LOAD(z + i);
        AT(z + i) = old_z - pivot * old_row;
        AT(row + i) = keep * old_row + gain * old_z;
    }
    for (; i < n; i++) {
        const double old_row = row[i];
        const double old_z = z[i];
        z[i] = old_z - pivot * old_row;
        row[i] = keep * old_row + gain * old_z;
    }
}

/* What row i of S adds to S x, from column `first` to the diagonal. */
static inline double multiply_row_end(const double *s, size_t i, size_t first, const double *x,
                                      double *out)
{
    const double *row = s + kpca_packed(i);
    double sum = row[i] * x[i];
    for (size_t j = first; j < i; j++) {
        sum += row[j] * x[j];
        out[j] += row[j] * x[i];
    }
    return sum;
}

/* Four rows at a time, so that x and out are loaded once for all four. */
FOR_EACH_CPU static void symmetric_multiply(const double *s, size_t n, const double *x, double *out)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        const lanes factors = LOAD(x + i);
        lanes sums[LANES] = {0};
        for (size_t j = 0; j < i; j += LANES) {
            lanes above = LOAD(out + j);
#pragma GCC unroll 4
            for (size_t r = 0; r < LANES; r++) {
                const lanes entries = LOAD(s + kpca_packed(i + r) + j);
                sums[r] += entries * LOAD(x + j);
                above += entries * factors[r];
            }
            AT(out + j) = above;
        }
#pragma GCC unroll 4
        for (size_t r = 0; r < LANES; r++) {
            out[i + r] = TOTAL(sums[r]) + multiply_row_end(s, i + r, i, x, out);
        }
    }
    for (; i < n; i++) {
        out[i] = multiply_row_end(s, i, 0, x, out);
    }
}

FOR_EACH_CPU static void symmetric_update(double *s, size_t n, double factor, const double *v)
{
    for (size_t i = 0; i < n; i++) {
        double *row = s + kpca_packed(i);
        const double scaled = factor * v[i];
        size_t j = 0;
#pragma GCC unroll 2
        for (; j + LANES <= i + 1; j += LANES) {
            AT(row + j) += scaled * LOAD(v + j);
        }
        for (; j <= i; j++) {
            row[j] += scaled * v[j];
        }
    }
}

/* clang gives a cloned function another name, so only a plain one can be called from outside. */

double kpca_dot(const double *a, const double *b, size_t n)
{
    return dot(a, b, n);
}

void kpca_blend(double *y, double keep, double factor, const double *x, size_t n)
{
    blend(y, keep, factor, x, n);
}

void kpca_eliminate(double *row, double *z, size_t n, double pivot, double keep, double gain)
{
    eliminate(row, z, n, pivot, keep, gain);
}

void kpca_symmetric_multiply(const double *s, size_t n, const double *x, double *out)
{
    symmetric_multiply(s, n, x, out);
}

void kpca_symmetric_update(double *s, size_t n, double factor, const double *v)
{
    symmetric_update(s, n, factor, v);
}

static size_t position(size_t i, size_t j)
{
    return i > j ? kpca_packed(i) + j : kpca_packed(j) + i;
}

void kpca_symmetric_row(const double *s, size_t n, size_t i, double *out)
{
    for (size_t j = 0; j < n; j++) {
        out[j] = s[position(i, j)];
    }
}

void kpca_symmetric_remove(double *s, size_t n, size_t i)
{
    const size_t last = n - 1;
    for (size_t j = 0; j < last; j++) {
        s[position(i, j)] = s[position(last, j == i ? last : j)];
    }
}
