/* A target as one spectrum sees it. */
#ifndef KPCA_REGRESSION_TARGET_H
#define KPCA_REGRESSION_TARGET_H

#include "spectrum/spectrum.h"

typedef struct {
    const kpca_spectrum *spectrum;
    const double *y;  /* For the rows that will be visited. */
    double intercept; /* What every fit starts from. */
    const double *z;  /* z_i = q_i . (training y - intercept) */
} kpca_target;

/* For each row of a block, after some number d of components. */
typedef struct {
    size_t rows;
    double residual[KPCA_VISIT_ROWS]; /* y_j - intercept - sum_{i <= d} Q_ji z_i */
    double slack[KPCA_VISIT_ROWS];    /* 1 - h_j, h_j = sum_{i <= d} Q_ji^2, plus 1/n if centered */
} kpca_block_fit;

/* d = 0 */
void kpca_block_fit_start(kpca_block_fit *fit, const kpca_target *target, const kpca_block *block);

/* Adds the components from `first` to `end` - 1. */
void kpca_block_fit_add(kpca_block_fit *fit, const kpca_target *target, const kpca_block *block,
                        size_t first, size_t end);

/* The least 1 - h_j that can be trusted with d components. */
double kpca_least_slack(const kpca_spectrum *spectrum, size_t d);

#endif
