/* The change of units between a table and the kernel: x' = (x - shift) / divisor. */
#ifndef KPCA_ANALYSIS_SCALING_H
#define KPCA_ANALYSIS_SCALING_H

#include "base/matrix.h"

typedef struct {
    size_t count;
    double *shift, *divisor;
} kpca_scaling;

/* One that changes nothing. Leaves *scaling empty on failure. */
kpca_status kpca_scaling_new(kpca_scaling *scaling, size_t count, kpca_error *err);
void kpca_scaling_free(kpca_scaling *scaling);

/* Divides each column by its sd (divisor n), and if `shift` subtracts its mean first. */
void kpca_scaling_standardize(kpca_scaling *scaling, kpca_view x, bool shift);

/* Into a new matrix. */
kpca_status kpca_scaling_apply(const kpca_scaling *scaling, kpca_view x, kpca_matrix *out,
                               kpca_error *err);

#endif
