/* How the centered spectrum relates to the uncentered one: interlacing, and the
 * appendix's lemmas. */
#ifndef KPCA_EXPERIMENT_LEMMAS_H
#define KPCA_EXPERIMENT_LEMMAS_H

#include "experiment/experiment.h"

/* Given the trial's pipeline, sets what its lemmas still lack. */
kpca_status kpca_check_lemmas(kpca_trial *trial, kpca_error *err);

#endif
