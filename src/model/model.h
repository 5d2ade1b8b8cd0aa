/* A fitted model: all that is needed to apply it, and nothing of the solver. */
#ifndef KPCA_MODEL_MODEL_H
#define KPCA_MODEL_MODEL_H

#include "model/calibration.h"
#include "model/input_map.h"
#include "model/leaves.h"
#include "regression/predictor.h"

struct kpca_model {
    kpca_columns columns;
    char *metadata;
    kpca_targets targets;
    size_t training_rows;
    kpca_input_map map;

    /* The embedding: scores = (basis(x) - center) score_weights. */
    kpca_features features;
    kpca_variant variant;
    size_t components;
    kpca_matrix score_weights; /* basis.count x max(components, 1) */
    kpca_matrix mean_weights;  /* The rows' mean feature on the anchors, for pre-images. */
    kpca_matrix eigenvalues;   /* Up to the rank. */
    kpca_matrix contributions; /* rank x targets */
    double missing_trace;

    /* The predictor, if there are targets: weights on the same features, or leaves. */
    kpca_estimator estimator;
    kpca_matrix rho; /* For each target; zeros unless ridge. */
    kpca_weights weights;
    kpca_leaves leaves;
    kpca_matrix mean_factors; /* For each target; see kpca_mean_factor. */
    double sharpness;         /* Of the classes' probabilities; 0 if it is not known. */

    kpca_calibration calibration;
};

/* Frees what a model holds, but not the model. */
void kpca_model_clear(kpca_model *model);

/* These take x in the table's units, and make a new matrix with a row for each of x's. A row that
 * overflows gives a value that is not finite. */

/* The coded targets. `spreads` is as for kpca_average_versions. */
kpca_status kpca_model_predict(const kpca_model *model, kpca_view x, const kpca_runtime *runtime,
                               kpca_matrix *out, kpca_matrix *spreads, kpca_error *err);
kpca_status kpca_model_project(const kpca_model *model, kpca_view x, const kpca_runtime *runtime,
                               kpca_matrix *scores, kpca_error *err);

/* The point whose feature is nearest to the row's projection on the kept components. */
kpca_status kpca_model_denoise(const kpca_model *model, kpca_view x, const kpca_runtime *runtime,
                               kpca_matrix *out, kpca_error *err);

/* ---- How far an answer can be trusted (uncertainty.c). ---- */

/* For numeric targets: the sd of each coded prediction over the values that the row's missing
 * inputs might have. It is 0 for a complete row. */
kpca_status kpca_model_missing_sd(const kpca_model *model, kpca_view x, const kpca_runtime *runtime,
                                  kpca_matrix *out, kpca_error *err);

typedef struct {
    kpca_view x, predictions; /* The predictions are coded. */
    kpca_view spreads;        /* From kpca_model_predict, or empty. */
    const size_t *units;      /* As for kpca_find_positions. */
    double level;
} kpca_interval_request;

/* The ends of the intervals, in the targets' units, as new matrices. */
kpca_status kpca_model_intervals(const kpca_model *model, const kpca_interval_request *request,
                                 const kpca_runtime *runtime, kpca_matrix ends[2], kpca_error *err);

kpca_status kpca_model_novelty(const kpca_model *model, kpca_view x, const kpca_runtime *runtime,
                               double *p_values, kpca_error *err);

#endif
