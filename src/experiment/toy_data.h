/* The paper's five clusters, and the function psi that we put on them. */
#ifndef KPCA_EXPERIMENT_TOY_DATA_H
#define KPCA_EXPERIMENT_TOY_DATA_H

#include "base/matrix.h"

enum {
    KPCA_CLUSTERS = 5
};

#define KPCA_CLUSTER_SD 0.2

typedef struct {
    double center[2];
    double amplitude; /* Of psi's bump there. */
} kpca_cluster;

extern const kpca_cluster kpca_clusters[KPCA_CLUSTERS];
extern const double kpca_linear_weights[2];

/* psi(x) = sum_k a_k exp(-|x - c_k|^2 / 2 width^2), or if linear w . x. */
typedef struct {
    bool linear;
    double width;
} kpca_psi;

/* psi's norm in the Hilbert space of the Gaussian kernel of width sigma, infinite if it lies
 * outside; if linear, |w|. */
double kpca_psi_norm(kpca_psi psi, double sigma);

typedef struct {
    kpca_matrix x;   /* n x 2 */
    double *g, *y;   /* psi(x), and the same with noise */
    size_t *cluster; /* From 0. */
} kpca_toy_sample;

typedef struct {
    size_t n;
    kpca_psi psi;
    double noise;
    uint64_t seed;
    size_t trial; /* From 0. */
    bool test;    /* Which pair of streams. */
} kpca_toy_request;

/* Leaves *sample empty on failure. */
kpca_status kpca_toy_draw(kpca_toy_sample *sample, const kpca_toy_request *request,
                          kpca_error *err);
void kpca_toy_free(kpca_toy_sample *sample);

#endif
