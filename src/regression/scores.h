/* Scores, sqrt(lambda_i) q_i(x), with signs that do not depend on the solver or the rows' order. */
#ifndef KPCA_REGRESSION_SCORES_H
#define KPCA_REGRESSION_SCORES_H

#include "spectrum/spectrum.h"

/* factors[i] = +-sqrt(lambda_i) for i < d <= rank. The sign makes the training score of largest
 * magnitude positive; ties within 1e-8 go to the lexicographically smallest row. */
kpca_status kpca_score_factors(const kpca_spectrum *spectrum, size_t d, double *factors,
                               const kpca_runtime *runtime, kpca_error *err);

#endif
