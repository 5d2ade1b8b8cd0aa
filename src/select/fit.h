/* Fitting: from a candidate to a model. */
#ifndef KPCA_SELECT_FIT_H
#define KPCA_SELECT_FIT_H

#include "select/candidate.h"

/* What to compute besides the predictor that the options ask for. Start from {0}. */
typedef struct {
    bool embedding;               /* The components that a saved model needs. */
    bool in_full;                 /* With leaves: at the solver's own rank, not a small one. */
    bool variants[KPCA_VARIANTS]; /* Further variants. */
    bool ridge;                   /* Ridge's choice, on the model's variant. */
    kpca_view test_x, test_y;     /* In the table's units, for a curve of test errors. */
    const size_t *twins;          /* Groups for leaves to leave out, though they choose nothing. */
} kpca_fit_extras;

/* It points into itself and into the candidate, so neither may move. */
typedef struct {
    kpca_pipeline pipeline; /* With leaves, only if the embedding was asked for. */
    kpca_regressor regressor;
    kpca_leaf_fit leaves;  /* Its predictions of the training rows; empty without leaves. */
    bool groups_too_large; /* For the formula that leaves them out. */
} kpca_fitted;

static inline bool kpca_has_leaves(const kpca_fitted *fitted)
{
    return !kpca_is_empty(&fitted->leaves.left_out);
}

/* The caller frees the result, whatever the outcome. */
kpca_status kpca_fit_candidate(kpca_fitted *fitted, const kpca_candidate *candidate,
                               const kpca_problem *problem, const kpca_fit_extras *extras,
                               const kpca_runtime *runtime, kpca_error *err);
void kpca_fitted_free(kpca_fitted *fitted);

/* kpca_pipeline_run for groups of any size. Where they are too large for the formula, the settings
 * are chosen on a thinned sample. */
kpca_status kpca_run_with_groups(kpca_pipeline *pipeline, kpca_pipeline_request request,
                                 bool *too_large, const kpca_runtime *runtime, kpca_error *err);

/* The relevant dimension: the largest of the targets', or with no target as the options say. */
size_t kpca_kept_components(const kpca_variant_result *result, const kpca_options *options);

/* Component i's share of the kernel's variance. */
double kpca_explained_variance(const kpca_spectrum *spectrum, size_t i);

/* ---- The saved model (final_model.c). ---- */

typedef struct {
    kpca_view predictions; /* Coded, of the training rows while they were left out; NaN if none. */
    const size_t *units;   /* The groups that were left out together, or NULL. */
    bool tuned_on;         /* Whether the kernel was chosen with those rows in view. */
} kpca_left_out_rows;

/* Gives the regressor's model its embedding, and calibrates it. It then lacks only its columns. */
kpca_status kpca_complete_model(kpca_fitted *fitted, const kpca_candidate *candidate,
                                const kpca_problem *problem, kpca_left_out_rows left_out,
                                const kpca_runtime *runtime, kpca_error *err);

#endif
