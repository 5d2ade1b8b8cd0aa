/* The functions of a row that every component, and so every fit, is a combination of. */
#ifndef KPCA_KERNEL_BASIS_H
#define KPCA_KERNEL_BASIS_H

#include "base/runtime.h"
#include "kernel/kernel.h"

/* Function j is k(x, anchor j). The linear and tabulated kernels need no anchors: there it
 * comes from column index[j] of x itself. */
typedef struct {
    kpca_kernel kernel;
    size_t count;
    size_t *index;       /* The training row behind each function; linear: the input. */
    kpca_matrix anchors; /* count x p, or empty */
} kpca_basis;

bool kpca_basis_has_anchors(const kpca_kernel *kernel);

/* Takes `count` of the training rows x; a NULL index means the first ones. Empty on failure. */
kpca_status kpca_basis_new(kpca_basis *basis, const kpca_kernel *kernel, kpca_view x,
                           const size_t *index, size_t count, kpca_error *err);
kpca_status kpca_basis_copy(kpca_basis *copy, const kpca_basis *basis, kpca_error *err);
void kpca_basis_free(kpca_basis *basis);

/* out(i, j) = function j at row i of x, less center[j] unless center is NULL. */
void kpca_basis_evaluate(const kpca_basis *basis, kpca_view x, const double *center, double *out,
                         size_t ld);

/* The same without a center, on all threads, into a new matrix. Fails if a value overflows. */
kpca_status kpca_basis_matrix(const kpca_basis *basis, kpca_view x, const kpca_runtime *runtime,
                              kpca_matrix *out, kpca_error *err);

/* A new matrix (basis(x) - center) weights, in memory that does not grow with x's rows beyond the
 * result's. With one column of weights, a row's value does not depend on the other rows. */
kpca_status kpca_basis_combine(const kpca_basis *basis, const double *center, kpca_view weights,
                               kpca_view x, const kpca_runtime *runtime, kpca_matrix *out,
                               kpca_error *err);

/* Sets the message for kernel values that are not finite. */
kpca_status kpca_kernel_overflow(kpca_error *err);

#endif
