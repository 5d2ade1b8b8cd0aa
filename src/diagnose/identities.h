/* The paper's identities: their right sides, and how far the left sides are from them. g is the
 * target without its noise, and g~ is g less its mean. */
#ifndef KPCA_DIAGNOSE_IDENTITIES_H
#define KPCA_DIAGNOSE_IDENTITIES_H

#include "regression/pipeline.h"

typedef struct {
    double *right_side;    /* One per eigenvalue. The left side is the pipeline's |signal|. */
    double residual;       /* max_i |left - right| / |g| */
    double rounding_scale; /* The residual that rounding alone explains. */
} kpca_identity;

/* The last two are NaN unless the solver formed the whole kernel matrix. */
typedef struct {
    kpca_identity variants[KPCA_VARIANTS];
    double negative_control; /* The centered residual with alpha in gamma's place. */
    double mean_distance;    /* From the mean feature to the span of the centered ones. */
} kpca_identities;

/* The pipeline ran both variants with the signal g. With the linear kernel, g = X w; otherwise w is
 * not read. Free *identities whatever the outcome. */
kpca_status kpca_check_identities(kpca_identities *identities, const kpca_pipeline *pipeline,
                                  const double *g, const double *w, const kpca_runtime *runtime,
                                  kpca_error *err);
void kpca_identities_free(kpca_identities *identities);

#endif
