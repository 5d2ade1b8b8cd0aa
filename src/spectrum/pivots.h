/* Blocked, randomly pivoted Cholesky (Epperly, Tropp and Webber, arXiv:2410.03969):
 * K_u ~ F F^T with F = K(X, S) L^-T, for pivot rows S and K(S, S) = L L^T. */
#ifndef KPCA_SPECTRUM_PIVOTS_H
#define KPCA_SPECTRUM_PIVOTS_H

#include "base/random.h"
#include "kernel/basis.h"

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

/* Whether there are so many rows that pivots are chosen among a sample of them. */
bool kpca_pivots_need_sample(const kpca_pivots *pivots);

typedef struct {
    size_t count;     /* Stop at this many pivots in all, */
    double tolerance; /* or with this fraction of the trace missing, */
    bool give_up;     /* or, if set, once that fraction is clearly out of reach. */
} kpca_pivot_goal;

/* Adds pivots from a pool of rows: all, or a sample that favours those with a large residual. */
kpca_status kpca_pivots_extend(kpca_pivots *pivots, kpca_pivot_goal goal,
                               const kpca_runtime *runtime, kpca_error *err);

/* The fraction of the trace that the residuals' sizes add up to. A matrix saved with few digits
 * is not quite semidefinite, and gives negative ones. */
double kpca_pivots_missing(const kpca_pivots *pivots);

#endif
