/* Whether a user's matrix can be a kernel matrix. */
#ifndef KPCA_ANALYSIS_PRECOMPUTED_H
#define KPCA_ANALYSIS_PRECOMPUTED_H

#include "base/matrix.h"

/* KPCA_ERR_INPUT, naming which, if it is not square, not symmetric or clearly indefinite. Allows
 * for a matrix saved with few digits, which it makes exactly symmetric. */
kpca_status kpca_accept_precomputed(kpca_matrix *k, kpca_error *err);

#endif
