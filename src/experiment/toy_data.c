#include "experiment/toy_data.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>

/* The centers are the paper's; the amplitudes and weights are our choice. */
const kpca_cluster kpca_clusters[KPCA_CLUSTERS] = {
    {{0, 0}, 1}, {{5, 4}, 2}, {{-3, 2}, -1}, {{1, 4}, 1.5}, {{10, -5}, 0.5},
};
const double kpca_linear_weights[2] = {1, -0.5};

/* sum_k a_k exp(-|x - c_k|^2 / 2 variance) */
static double bumps(const double x[2], double variance)
{
    double sum = 0;
    for (size_t k = 0; k < KPCA_CLUSTERS; k++) {
        const double across = x[0] - kpca_clusters[k].center[0];
        const double up = x[1] - kpca_clusters[k].center[1];
        sum += kpca_clusters[k].amplitude * exp(-(across * across + up * up) / (2 * variance));
    }
    return sum;
}

static double psi_at(kpca_psi psi, const double x[2])
{
    return psi.linear ? kpca_linear_weights[0] * x[0] + kpca_linear_weights[1] * x[1]
                      : bumps(x, psi.width * psi.width);
}

/* |psi|^2 = s^4 / (sigma^2 t) sum_kl a_k a_l exp(-|c_k - c_l|^2 / 2t), if t = 2 s^2 - sigma^2
 * > 0. */
double kpca_psi_norm(kpca_psi psi, double sigma)
{
    if (psi.linear) {
        return hypot(kpca_linear_weights[0], kpca_linear_weights[1]);
    }
    const double t = 2 * psi.width * psi.width - sigma * sigma;
    if (!(t > 0)) {
        return INFINITY;
    }
    double sum = 0;
    for (size_t k = 0; k < KPCA_CLUSTERS; k++) {
        sum += kpca_clusters[k].amplitude * bumps(kpca_clusters[k].center, t);
    }
    return (psi.width / sigma) * (psi.width / sqrt(t)) * sqrt(sum);
}

kpca_status kpca_toy_draw(kpca_toy_sample *sample, const kpca_toy_request *request, kpca_error *err)
{
    const size_t n = request->n;
    *sample = (kpca_toy_sample){.g = kpca_alloc(n, sizeof *sample->g),
                                .y = kpca_alloc(n, sizeof *sample->y),
                                .cluster = kpca_alloc(n, sizeof *sample->cluster)};
    const kpca_status status = sample->g && sample->y && sample->cluster
                                   ? kpca_matrix_new(&sample->x, n, 2, err)
                                   : kpca_out_of_memory(err);
    if (status != KPCA_OK) {
        kpca_toy_free(sample);
        return status;
    }
    kpca_random inputs = kpca_random_start(
        request->seed, request->test ? KPCA_STREAM_TEST_INPUTS : KPCA_STREAM_TRAIN_INPUTS,
        request->trial);
    kpca_random noise = kpca_random_start(
        request->seed, request->test ? KPCA_STREAM_TEST_NOISE : KPCA_STREAM_TRAIN_NOISE,
        request->trial);
    for (size_t j = 0; j < n; j++) {
        sample->cluster[j] = kpca_random_below(&inputs, KPCA_CLUSTERS);
        double x[2];
        for (size_t c = 0; c < 2; c++) {
            x[c] = kpca_clusters[sample->cluster[j]].center[c] +
                   KPCA_CLUSTER_SD * kpca_random_normal(&inputs);
            kpca_column(&sample->x, c)[j] = x[c];
        }
        sample->g[j] = psi_at(request->psi, x);
        sample->y[j] = sample->g[j] + request->noise * kpca_random_normal(&noise);
    }
    return KPCA_OK;
}

void kpca_toy_free(kpca_toy_sample *sample)
{
    kpca_matrix_free(&sample->x);
    free(sample->g);
    free(sample->y);
    free(sample->cluster);
    *sample = (kpca_toy_sample){0};
}
