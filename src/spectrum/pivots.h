/* Blocked, randomly pivoted Cholesky (Epperly, Tropp and Webber, arXiv:2410.03969):
 * K_u ~ F F^T with F = K(X, S) L^-T, for pivot rows S and K(S, S) = L L^T.
 *
 * Each part below uses only those above it. */
#ifndef KPCA_SPECTRUM_PIVOTS_H
#define KPCA_SPECTRUM_PIVOTS_H

#include "base/random.h"
#include "kernel/basis.h"

/* ---- The factor: pivots.c ---- */

typedef struct {
    const kpca_kernel *kernel;
    kpca_view x;
    double *diagonal; /* k(x_i, x_i) */
    double *residual; /* k(x_i, x_i) - |F_i|^2, as of the last pass over all the rows. */
    double trace;
    size_t count, cap;
    size_t *rows;       /* S */
    kpca_matrix factor; /* L, in the leading count x count of cap x cap. */
    kpca_matrix whole;  /* F, if the pool held every row; else empty. */
    kpca_random random;
} kpca_pivots;

/* No pivots yet. Borrows the kernel and x. The caller frees them, whatever the outcome. */
kpca_status kpca_pivots_new(kpca_pivots *pivots, const kpca_kernel *kernel, kpca_view x, size_t cap,
                            uint64_t seed, kpca_error *err);
void kpca_pivots_free(kpca_pivots *pivots);

/* About this many rows make a pool for up to `pivots` pivots. */
size_t kpca_pool_size(size_t pivots);

/* Whether there are so many rows that pivots are chosen among a sample of them. */
bool kpca_pivots_need_sample(const kpca_pivots *pivots);

/* The fraction of the trace that the residuals' sizes add up to. A matrix saved with few digits
 * is not quite semidefinite, and gives negative ones. */
double kpca_pivots_missing(const kpca_pivots *pivots);

/* f = f L^-T, for `rows` rows and the lower triangular L: from kernel values to rows of F. */
void kpca_solve_rows(kpca_view l, size_t rows, double *f, size_t ld);

/* residual[i] -= |row i of f|^2 */
void kpca_subtract_row_norms(kpca_view f, double *residual);

/* ---- The rows to choose among, few enough that their part of F can be held: pool.c ---- */

typedef struct {
    size_t count;
    size_t *rows;   /* Among the training rows. */
    double *weight; /* 1 / the chance of being drawn: weighted sums estimate sums over all rows. */
    double *residual; /* Kept current as pivots are added. */
    kpca_matrix x, f;
} kpca_pool;

/* Draws a pool with room for `columns` columns of F, and fills those of the pivots so far. The
 * caller frees it, whatever the outcome. */
kpca_status kpca_pool_draw(kpca_pool *pool, kpca_pivots *pivots, size_t columns,
                           const kpca_runtime *runtime, kpca_error *err);
void kpca_pool_free(kpca_pool *pool);

/* Fills the pool's columns of F from `first` to the last pivot, and lowers its residuals. */
kpca_status kpca_pool_update(kpca_pool *pool, const kpca_pivots *pivots, size_t first,
                             const kpca_runtime *runtime, kpca_error *err);

/* ---- Choosing: pivot_search.c ---- */

typedef struct {
    size_t count;     /* Stop at this many pivots in all, */
    double tolerance; /* or with this fraction of the trace missing, */
    bool give_up;     /* or, if set, once that fraction is clearly out of reach. */
} kpca_pivot_goal;

/* Adds pivots from a pool of rows: all, or a sample that favours those with a large residual. */
kpca_status kpca_pivots_extend(kpca_pivots *pivots, kpca_pivot_goal goal,
                               const kpca_runtime *runtime, kpca_error *err);

/* ---- A pass over all the rows: moments.c ---- */

/* Renews the pivots' residuals. Unless `moments` is NULL, also makes it the r x (r + c) matrix
 * [F^T F, F^T B] for the n x c targets B; only the lower triangle of F^T F is set. */
kpca_status kpca_stream_moments(kpca_pivots *pivots, kpca_view targets, kpca_matrix *moments,
                                const kpca_runtime *runtime, kpca_error *err);

#endif
