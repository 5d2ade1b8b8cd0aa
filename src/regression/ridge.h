/* Ridge on the same components, f = intercept + sum_i z_i lambda_i / (lambda_i + rho) q_i up to the
 * rank, with its exact leave-one-out error for a grid of rho at once. */
#ifndef KPCA_REGRESSION_RIDGE_H
#define KPCA_REGRESSION_RIDGE_H

#include "regression/target.h"

typedef struct {
    kpca_target target;
    size_t count;
    double *rho;
    kpca_matrix shrinkage, shrunk_z; /* r_i = rho / (lambda_i + rho), and r_i z_i: rank x count */
    kpca_matrix scratch, sums;       /* A column for each worker. */
} kpca_ridge_sweep;

/* For this rho alone, or if it is 0 for quarter decades from ten times the rank threshold to ten
 * times lambda_1. The caller frees the sweep, whatever the outcome. */
kpca_status kpca_ridge_start(kpca_ridge_sweep *sweep, kpca_target target, double rho,
                             const kpca_runtime *runtime, kpca_error *err);
void kpca_ridge_free(kpca_ridge_sweep *sweep);

/* The sweep's visitor, of training rows, for as many columns as the rank. */
void kpca_ridge_visit(void *state, const kpca_block *block);

/* After the visit: the best rho and its leave-one-out RMSE, NaN if that is lost in rounding. */
void kpca_ridge_finish(kpca_ridge_sweep *sweep, double *rho, double *loo_error);

/* sum_i lambda_i / (lambda_i + rho) */
double kpca_ridge_dimension(const kpca_spectrum *spectrum, double rho);

/* The fit's weights on the spectrum's basis, as a new matrix. */
kpca_status kpca_ridge_weights(const kpca_spectrum *spectrum, const double *z, double rho,
                               kpca_matrix *weights, kpca_error *err);

#endif
