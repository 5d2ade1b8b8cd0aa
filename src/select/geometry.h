/* How far apart the rows are. */
#ifndef KPCA_SELECT_GEOMETRY_H
#define KPCA_SELECT_GEOMETRY_H

#include "kernel/basis.h"
#include "regression/sample.h"

/* With fewer neighbours than this, a kernel matrix is nearly the identity. */
#define KPCA_FEWEST_NEIGHBOURS 0.01

/* A kernel on a sample. */
typedef struct {
    kpca_kernel kernel;
    kpca_sample sample;
} kpca_geometry;

/* Where many inputs make it pay, replaces x by the squared distances between its rows, so that
 * trying another width does not compute them again. They live in the arena. */
kpca_status kpca_tabulate_distances(kpca_geometry *geometry, kpca_arena *arena,
                                    const kpca_runtime *runtime, kpca_error *err);

/* The median of the nonzero distances between rows, of a sample if there are many. KPCA_ERR_INPUT
 * if no width could span them. */
kpca_status kpca_median_distance(const kpca_geometry *geometry, uint64_t seed, double *median,
                                 kpca_error *err);

/* The median over some rows i of sum_{j != i} k(x_i, x_j): how many neighbours a row sees. */
kpca_status kpca_median_neighbours(const kpca_kernel *kernel, kpca_view x, double *neighbours,
                                   kpca_error *err);

/* Makes a square matrix exactly symmetric, or says why it is no kernel (precomputed.c). */
kpca_status kpca_accept_precomputed(kpca_matrix *k, kpca_error *err);

#endif
