/* One kernel on one sample: the spectra, the error of every setting, and the settings that win.
 * The experiment, the width search and the final fit all run this. Errors here are RMSE on the
 * coded targets, and undefined values NaN. */
#ifndef KPCA_REGRESSION_PIPELINE_H
#define KPCA_REGRESSION_PIPELINE_H

#include "regression/dimension.h"
#include "regression/sample.h"

#define KPCA_CHOOSE SIZE_MAX /* For a number of components: by the left-out error. */

/* What to compute for one variant. */
typedef struct {
    bool wanted;
    bool ridge;           /* Truncation is always swept. */
    bool demeaned;        /* Uncentered only: also truncation of y less its mean. */
    size_t signed_scores; /* For how many leading components to find signs, at most. */

    /* Settings chosen on other rows, one for each target, or NULL to choose them here. */
    const kpca_setting *given[KPCA_ESTIMATORS];
} kpca_variant_request;

typedef struct {
    kpca_kernel kernel;
    kpca_solver_options solver;
    kpca_targets targets;
    kpca_sample train; /* Its groups, none over KPCA_LARGEST_GROUP, govern the choices. */
    kpca_sample test;  /* For a curve of test errors. */
    kpca_variant_request variants[KPCA_VARIANTS];
    size_t components; /* Or KPCA_CHOOSE. Lowered to the rank. */
    double rho;        /* 0: by the left-out error. */
    bool to_rank;      /* Curves to the rank and all of Q, not just to the search's cap. */
} kpca_pipeline_request;

/* One estimator's choices, with an entry for each target. NULL if it was not asked for. */
typedef struct {
    kpca_setting *settings;
    double *loo_errors;
    double *criteria; /* What was minimized: the same, or the error with groups left out. */
} kpca_choices;

/* Truncation, for one target. */
typedef struct {
    double *train, *loo, *test; /* For d from 0 to the variant's `last`. */
    kpca_dimension dimension;
    kpca_noise noise; /* At the chosen d. */
} kpca_curves;

typedef struct {
    kpca_spectrum spectrum;
    kpca_projected projected;
    size_t last;
    kpca_curves *curves;
    kpca_choices choices[KPCA_ESTIMATORS];
    kpca_projected demeaned;
    kpca_choices demeaned_choices;
    const double *signal;  /* q_i . g, or NULL */
    const double *ones;    /* Uncentered only: q_i . 1 */
    double *score_factors; /* +-sqrt(lambda_i), as asked for and up to the rank or `last`. */
    size_t signed_scores;  /* How many of those there are. */
} kpca_variant_result;

/* It points into itself, so it must not be copied or moved. */
typedef struct {
    kpca_variant_result variants[KPCA_VARIANTS];
    kpca_arena arena;
} kpca_pipeline;

static inline bool kpca_variant_ran(const kpca_variant_result *result)
{
    return result->spectrum.x.rows > 0;
}

/* Borrows the training sample for the result's life. Leaves *pipeline empty on failure. */
kpca_status kpca_pipeline_run(kpca_pipeline *pipeline, const kpca_pipeline_request *request,
                              const kpca_runtime *runtime, kpca_error *err);
void kpca_pipeline_free(kpca_pipeline *pipeline);

#endif
