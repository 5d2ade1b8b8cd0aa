/* The Gaussian-process marginal likelihood of y - mean y under v (K + noise I), where K has a width
 * for each column. With v at its best, y^T A^-1 y / n for A = K + noise I, the cost is
 *     (ln det A + n ln v) / 2n. */
#ifndef KPCA_ANALYSIS_LIKELIHOOD_H
#define KPCA_ANALYSIS_LIKELIHOOD_H

#include "analysis/pipeline.h"

typedef struct {
    kpca_kernel kernel;
    kpca_view x;
    kpca_matrix y, alpha; /* Centered; A^-1 y. */
    kpca_matrix scaled;   /* x over the widths. */
    kpca_matrix a;        /* K above the diagonal; A, then its inverse, on and below it. */
    kpca_matrix column;   /* Scratch. */
} kpca_likelihood;

/* Borrows the sample's inputs. The caller frees the likelihood, whatever the outcome. */
kpca_status kpca_likelihood_new(kpca_likelihood *likelihood, kpca_sample sample,
                                kpca_kernel_type type, kpca_error *err);
void kpca_likelihood_free(kpca_likelihood *likelihood);

/* logs holds ln width for each of the p columns, then ln noise; gradient, if not NULL, gets the
 * derivatives by those. The cost is infinite if A is not numerically positive definite. */
double kpca_likelihood_cost(kpca_likelihood *likelihood, const double *logs, double *gradient);

#endif
