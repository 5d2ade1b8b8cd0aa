/* A width for each input: the paper's "kernel that matches the function", made practical by
 * maximizing the Gaussian-process marginal likelihood. */
#ifndef KPCA_ANALYSIS_COLUMN_WIDTHS_H
#define KPCA_ANALYSIS_COLUMN_WIDTHS_H

#include "analysis/subsample.h"

/* Writes a width for each column, in its units, learned on at most 1000 rows. */
kpca_status kpca_learn_column_widths(double *widths, const kpca_population *population,
                                     kpca_kernel_type type, const kpca_runtime *runtime,
                                     kpca_error *err);

#endif
