/* The right sides of the paper's identities, and how far the left sides are from them.
 *
 *     (20)  |g . q_i| = lambda_i |alpha . q_i|       (8)   |g . v_i| = sigma_i |w . u_i|
 *     (30)  |g~ . q_i| = lambda_i |gamma . q_i|      (12)  the same for centered inputs */
#ifndef KPCA_EXPERIMENT_IDENTITIES_H
#define KPCA_EXPERIMENT_IDENTITIES_H

#include "experiment/experiment.h"

/* Given the trial's pipeline, sets each variant's right side, residual and rounding scale, and
 * where K_u is formed the negative control and the mean's distance. */
kpca_status kpca_check_identities(kpca_trial *trial, const kpca_runtime *runtime, kpca_error *err);

#endif
