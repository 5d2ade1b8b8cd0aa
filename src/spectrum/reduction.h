/* A = H T H^T for a symmetric A, with T tridiagonal. H is a product of Householder reflectors, all
 * but the first of which leave e_1 alone. */
#ifndef KPCA_SPECTRUM_REDUCTION_H
#define KPCA_SPECTRUM_REDUCTION_H

#include "base/matrix.h"
#include "base/runtime.h"

typedef struct {
    bool starts_along_ones; /* The first reflector maps 1 onto e_1; otherwise it is the identity. */
    double *diagonal, *subdiagonal; /* Of T. */
    double *tau;                    /* Reflector j is I - tau_j v_j v_j^T, */
    kpca_matrix reflectors;         /* with the v_j here, packed in panels. */
    kpca_matrix factors;            /* A panel V of them is I - V S V^T; the S, side by side. */
} kpca_reduction;

/* Starts from {.reflectors = A}, and reads its lower triangle. The caller frees the reduction,
 * whatever the outcome. */
kpca_status kpca_reduce(kpca_reduction *reduction, const kpca_runtime *runtime, kpca_error *err);
void kpca_reduction_free(kpca_reduction *reduction);

/* The eigenvalues of T, descending, and its eigenvectors as a new matrix, which the caller frees
 * whatever the outcome. `without_first` sets T's first row and column to zero. */
kpca_status kpca_reduction_eigen(const kpca_reduction *reduction, bool without_first,
                                 double *eigenvalues, kpca_matrix *z, kpca_error *err);

/* c = H c, or H^T c if `transposed`. */
kpca_status kpca_reduction_apply(const kpca_reduction *reduction, bool transposed, kpca_matrix *c,
                                 const kpca_runtime *runtime, kpca_error *err);

/* All three steps: replaces the symmetric a by its eigenvectors, as kpca_symmetric_eigen does. It
 * is faster on a large matrix whose eigenvalues fall steeply. */
kpca_status kpca_graded_eigen(kpca_matrix *a, double *eigenvalues, const kpca_runtime *runtime,
                              kpca_error *err);

#endif
