/* One estimator fitted to one sample: a model that can predict, and its errors on rows left out.
 * It owns all that it needs, so it outlives the decomposition that it came from. */
#ifndef KPCA_SELECT_REGRESSOR_H
#define KPCA_SELECT_REGRESSOR_H

#include "model/model.h"
#include "regression/pipeline.h"
#include "select/leaf_fit.h"

typedef struct {
    kpca_setting setting;
    double effective_components; /* NaN for leaves. */
    double loo_error; /* RMSE in the target's units; for classes, on the coded columns. */
    double criterion; /* RMSE on the coded target, with groups left out if there are any. */
} kpca_target_fit;

typedef struct {
    kpca_model model;         /* Its map and its predictor alone. */
    kpca_target_fit *targets; /* NULL if it was not fitted. */
    kpca_arena arena;
} kpca_regressor;

/* The caller frees the regressor, whatever the outcome. */
kpca_status kpca_regressor_of(kpca_regressor *regressor, const kpca_input_map *map,
                              const kpca_variant_result *result, kpca_estimator estimator,
                              const kpca_runtime *runtime, kpca_error *err);

/* Takes the leaves out of `fit`. */
kpca_status kpca_regressor_of_leaves(kpca_regressor *regressor, const kpca_input_map *map,
                                     const kpca_leaf_request *request, kpca_leaf_fit *fit,
                                     kpca_error *err);
void kpca_regressor_free(kpca_regressor *regressor);

/* A new matrix of coded predictions for the training rows, each with its group left out, or NaN.
 * Past `most` rows only some groups get them. */
kpca_status kpca_left_out_predictions(const kpca_projected *of, const kpca_setting *settings,
                                      const size_t *groups, size_t most,
                                      const kpca_runtime *runtime, kpca_matrix *predictions,
                                      kpca_error *err);

#endif
