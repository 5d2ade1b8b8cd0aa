/* A fitted model: all that is needed to predict and transform, and nothing of the solver. */
#ifndef KPCA_MODEL_MODEL_H
#define KPCA_MODEL_MODEL_H

#include "analysis/analysis.h"

/* With b = basis(scaled x) - center: prediction = b . weights + intercept, scores = b^T
 * score_weights. */
struct kpca_model {
    char *metadata; /* JSON that says how the caller codes its columns, or NULL. */
    kpca_scaling scaling;
    kpca_basis basis;
    kpca_matrix center;        /* basis.count x 1; zeros if uncentered */
    kpca_matrix weights;       /* basis.count x 1 */
    kpca_matrix score_weights; /* basis.count x max(components, 1) */
    double intercept;
    kpca_variant variant;
    kpca_estimator estimator;
    size_t components;
    double rho; /* 0 unless ridge */
    double missing_trace;
    size_t training_rows;
    kpca_matrix spectrum; /* Two columns: the eigenvalues and the contributions. */
};

/* The model that the options of an analysis made to fit or to model ask for. Copies the metadata.
 */
kpca_status kpca_model_from_analysis(kpca_model **model, const kpca_analysis *analysis,
                                     const char *metadata, kpca_error *err);

static inline const char *kpca_model_metadata(const kpca_model *model)
{
    return model->metadata;
}

typedef enum {
    KPCA_PREDICTIONS, /* One column. */
    KPCA_SCORES       /* kpca_model_scores columns. */
} kpca_model_output;

/* x is finite, in the table's units, with kpca_model_inputs columns; *out is a new matrix with a
 * row for each of x's. A row that overflows gives a value that is not finite. */
kpca_status kpca_model_apply(const kpca_model *model, kpca_model_output output, kpca_view x,
                             const kpca_runtime *runtime, kpca_matrix *out, kpca_error *err);

#endif
