/* The inner loops of a step, in a version for each kind of CPU. A step never calls BLAS: at these
 * sizes its threads would cost more than they save, and would change the last bits.
 *
 * A padded array has room up to the next multiple of KPCA_PAD, and holds finite numbers there. */
#ifndef KPCA_ONLINE_LOOPS_H
#define KPCA_ONLINE_LOOPS_H

#include "base/arena.h"

enum {
    KPCA_PAD = 8,         /* Doubles in the widest vector. */
    KPCA_POINT_BLOCK = 64 /* Points whose distances are computed together. */
};

static inline size_t kpca_padded(size_t n)
{
    return (n + KPCA_PAD - 1) / KPCA_PAD * KPCA_PAD;
}

/* A matrix whose rows are padded and aligned. Entry (i, j) is entries[i * stride + j]. */
typedef struct {
    double *entries;
    size_t stride;
} kpca_padded_matrix;

kpca_padded_matrix kpca_padded_matrix_new(kpca_arena *arena, size_t rows, size_t cols);

/* A padded and aligned array. */
static inline double *kpca_padded_vector_new(kpca_arena *arena, size_t n)
{
    return kpca_padded_matrix_new(arena, 1, n).entries;
}

static inline double *kpca_padded_row(kpca_padded_matrix matrix, size_t i)
{
    return matrix.entries + i * matrix.stride;
}

typedef struct {
    double (*dot)(const double *a, const double *b, size_t n);

    /* y = keep * y + factor * x; x may be y. */
    void (*blend)(double *y, double keep, double factor, const double *x, size_t n);

    /* out = A^T x, for A of n rows; out is padded. */
    void (*combine_rows)(kpca_padded_matrix a, size_t n, size_t cols, const double *x, double *out);

    /* For a matrix of symmetric.h: S += sign * v v^T unless v is NULL, and then out = S x unless x
     * is NULL. n is a multiple of KPCA_PAD. */
    void (*symmetric_pass)(kpca_padded_matrix s, size_t n, double sign, const double *v,
                           const double *x, double *out);

    /* For the factorization of rls.h, and a padded z of n + 1 entries: solves U^T a = z
     * in place. */
    void (*solve_upper)(kpca_padded_matrix upper, size_t n, double *z);

    /* Adds the row z with this weight to the factorization, and overwrites z. The entries before
     * `first` must be 0. */
    void (*add_row)(kpca_padded_matrix upper, double *diagonal, size_t n, double *z, size_t first,
                    double weight);

    /* Squared distances to a point, for whole blocks of points. In a block, coordinate c of point i
     * is at c * KPCA_POINT_BLOCK + i. */
    void (*distances)(const float *blocks, size_t count, size_t dimension, const float *point,
                      float *out);

    /* out[f] = k . (K + ridges[f] I)^-1 y, for four ridges at once. `system` is a packed lower
     * triangle whose n + 2 rows are those of K, then k, then y. `work` is four times as long as
     * that and one row more. */
    void (*solve_four)(const double *system, size_t n, const double ridges[4], double out[4],
                       double *work);
} kpca_loop_set;

extern const kpca_loop_set kpca_loops_avx512, kpca_loops_avx2, kpca_loops_portable;

/* The fastest set that this CPU can run. */
static inline const kpca_loop_set *kpca_loops(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) {
        return &kpca_loops_avx512;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return &kpca_loops_avx2;
    }
#endif
    return &kpca_loops_portable;
}

static inline double kpca_dot(const double *a, const double *b, size_t n)
{
    return kpca_loops()->dot(a, b, n);
}

static inline void kpca_blend(double *y, double keep, double factor, const double *x, size_t n)
{
    kpca_loops()->blend(y, keep, factor, x, n);
}

/* Where row i of a packed lower triangle starts. */
static inline size_t kpca_packed(size_t i)
{
    return i * (i + 1) / 2;
}

#endif
