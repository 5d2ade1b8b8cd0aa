/* How far apart the rows are. */
#ifndef KPCA_ANALYSIS_GEOMETRY_H
#define KPCA_ANALYSIS_GEOMETRY_H

#include "analysis/subsample.h"

/* The median of the nonzero distances between rows, of a sample if there are many. KPCA_ERR_INPUT
 * if no width could span them. */
kpca_status kpca_median_distance(const kpca_population *population, double *median,
                                 kpca_error *err);

/* The median over some rows i of sum_{j != i} k(x_i, x_j): how many neighbours a row sees. */
kpca_status kpca_median_neighbours(const kpca_kernel *kernel, kpca_view x, double *neighbours,
                                   kpca_error *err);

#endif
