/* Scores, sqrt(lambda_i) q_i(x), with signs that do not depend on the solver or the rows' order:
 * the training score of largest magnitude is positive, and ties within 1e-8 go to the
 * lexicographically smallest row. */
#ifndef KPCA_REGRESSION_SCORES_H
#define KPCA_REGRESSION_SCORES_H

#include "spectrum/spectrum.h"

typedef struct {
    double value; /* An entry of Q; 0 for none yet. */
    size_t row;
} kpca_peak;

typedef struct {
    const kpca_spectrum *spectrum;
    size_t count, workers;
    kpca_peak *peaks; /* The largest entry so far of each component, for each worker. */
} kpca_sign_sweep;

/* For `count` <= rank leading components. Start, visit the training rows, finish, and free the
 * peaks. */
kpca_status kpca_signs_start(kpca_sign_sweep *sweep, const kpca_spectrum *spectrum, size_t count,
                             const kpca_runtime *runtime, kpca_error *err);
void kpca_signs_visit(void *state, const kpca_block *block);

/* Writes +-sqrt(lambda_i). */
void kpca_signs_finish(const kpca_sign_sweep *sweep, double *factors);

#endif
