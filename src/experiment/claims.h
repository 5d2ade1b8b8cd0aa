/* The paper's claims, each with the figure that tests it and the outcome that follows. */
#ifndef KPCA_EXPERIMENT_CLAIMS_H
#define KPCA_EXPERIMENT_CLAIMS_H

#include "experiment/experiment.h"

/* Also adds a note for each assumption that fails. */
void kpca_judge_claims(const kpca_trial *trial, kpca_claim claims[KPCA_CLAIMS], kpca_notes *notes);

#endif
