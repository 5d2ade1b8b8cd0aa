/* A linear least-squares filter on (1, x), in the data's own units. */
#ifndef KPCA_ONLINE_LINEAR_H
#define KPCA_ONLINE_LINEAR_H

#include "online/rls.h"

static inline kpca_rls kpca_linear_new(kpca_arena *arena, size_t inputs, double memory)
{
    return kpca_rls_new(arena, inputs + 1, memory);
}

/* z = (1, x) */
void kpca_linear_features(const double *x, size_t inputs, double *z);

/* kpca_rls_learn, with a ridge that follows each input's variance. The ridge is just large enough
 * to keep the filter from fitting rounding errors. */
void kpca_linear_learn(kpca_rls *rls, const double *z, double y);

/* Clips a prediction to the targets' range, widened by its span on each side. NaN gives the lower
 * end. */
static inline double kpca_near_range(double prediction, double low, double high)
{
    const double least = low - (high - low);
    const double most = high + (high - low);
    if (prediction > least) {
        return prediction < most ? prediction : most;
    }
    return least;
}

#endif
