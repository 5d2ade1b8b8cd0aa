/* One pass over the rows of F, in blocks: all that linear PCA of them needs. */
#ifndef KPCA_SPECTRUM_MOMENTS_H
#define KPCA_SPECTRUM_MOMENTS_H

#include "spectrum/pivots.h"

/* Renews the pivots' residuals. Unless `moments` is NULL, also makes it the r x (r + c) matrix
 * [F^T F, F^T B] for the n x c targets B; only the lower triangle of F^T F is set. */
kpca_status kpca_stream_moments(kpca_pivots *pivots, kpca_view targets, kpca_matrix *moments,
                                const kpca_runtime *runtime, kpca_error *err);

#endif
