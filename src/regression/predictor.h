/* A fit as a function of a row: (basis(x) - center) weights + intercepts. */
#ifndef KPCA_REGRESSION_PREDICTOR_H
#define KPCA_REGRESSION_PREDICTOR_H

#include "regression/estimator.h"

/* The basis and its center. Scores and predictions are both combinations of it. */
typedef struct {
    kpca_basis basis;
    kpca_matrix center; /* basis.count x 1; zeros if uncentered */
} kpca_features;

typedef struct {
    kpca_matrix weights;    /* basis.count x the targets' columns */
    kpca_matrix intercepts; /* The targets' columns x 1 */
} kpca_weights;

/* The caller frees these, whatever the outcome. There is one setting for each target. */
kpca_status kpca_features_of(kpca_features *features, const kpca_spectrum *spectrum,
                             kpca_error *err);
kpca_status kpca_weights_of(kpca_weights *weights, const kpca_projected *of,
                            const kpca_setting *settings, kpca_error *err);
void kpca_features_free(kpca_features *features);
void kpca_weights_free(kpca_weights *weights);

/* A new matrix of predictions for the rows x, as the kernel sees them. `center` may be NULL. */
kpca_status kpca_weights_apply(const kpca_weights *weights, const kpca_basis *basis,
                               const double *center, kpca_view x, const kpca_runtime *runtime,
                               kpca_matrix *out, kpca_error *err);

#endif
