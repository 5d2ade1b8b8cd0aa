/* K_u = H T H^T with T tridiagonal, and H's first column along 1. H is a product of Householder
 * reflectors: the first maps 1 onto e_1, and the reduction's own leave e_1 alone. */
#ifndef KPCA_SPECTRUM_REDUCTION_H
#define KPCA_SPECTRUM_REDUCTION_H

#include "base/matrix.h"
#include "base/runtime.h"

typedef struct {
    double *diagonal, *subdiagonal; /* Of T. */
    double *tau;                    /* Reflector j is I - tau_j v_j v_j^T, */
    kpca_matrix reflectors;         /* with the v_j here, packed in panels. */
    kpca_matrix factors;            /* A panel V of them is I - V S V^T; the S, side by side. */
} kpca_reduction;

/* Starts from {.reflectors = K_u}. The caller frees the reduction, whatever the outcome. */
kpca_status kpca_reduce(kpca_reduction *reduction, const kpca_runtime *runtime, kpca_error *err);
void kpca_reduction_free(kpca_reduction *reduction);

/* c = H c, or H^T c if `transposed`. */
kpca_status kpca_reduction_apply(const kpca_reduction *reduction, bool transposed, kpca_matrix *c,
                                 const kpca_runtime *runtime, kpca_error *err);

#endif
