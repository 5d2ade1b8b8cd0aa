/* Truncated least squares, f = intercept + sum_{i <= d} z_i q_i, for every d by running sums. */
#ifndef KPCA_REGRESSION_TRUNCATION_H
#define KPCA_REGRESSION_TRUNCATION_H

#include "regression/target.h"

/* The columns of a sweep's sums over the rows; row d is for d components. */
typedef enum {
    KPCA_SUM_SQUARES,     /* residual^2 */
    KPCA_SUM_LOO_SQUARES, /* (residual / (1 - h))^2; NaN where a 1 - h is lost in rounding */
    KPCA_SUM_LOO_FOURTHS,
    KPCA_SUMS
} kpca_sum_kind;

typedef struct {
    kpca_target target;
    size_t last; /* d runs from 0 to this, at most the rank. */
    kpca_matrix sums;
} kpca_truncation_sweep;

/* Start, visit, finish, read the sums, and free them. */
kpca_status kpca_truncation_start(kpca_truncation_sweep *sweep, kpca_target target, size_t last,
                                  const kpca_runtime *runtime, kpca_error *err);
void kpca_truncation_finish(kpca_truncation_sweep *sweep);

/* Visitors of a sweep. New rows give no leave-one-out sums. */
void kpca_truncation_visit_training(void *state, const kpca_block *block);
void kpca_truncation_visit_new(void *state, const kpca_block *block);

#endif
