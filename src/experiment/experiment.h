/* The paper's experiment: the shared pipeline on generated data, plus what knowing psi allows.
 * Undefined values are NaN. */
#ifndef KPCA_EXPERIMENT_EXPERIMENT_H
#define KPCA_EXPERIMENT_EXPERIMENT_H

#include "base/notes.h"
#include "diagnose/identities.h"
#include "experiment/toy_data.h"
#include "regression/pipeline.h"

typedef struct {
    size_t n;                       /* 100 */
    size_t n_test;                  /* 0: as n */
    size_t trials;                  /* 1 */
    double noise, psi_width, sigma; /* 0.1, 0.2, 0.2 */
    kpca_kernel_type kernel;        /* Gaussian or linear */
    kpca_solver_options solver;     /* Its seed also draws the data. */
} kpca_experiment_options;

kpca_experiment_options kpca_experiment_defaults(void);

/* For one variant. A contribution of the signal is |g . q_i|. */
typedef struct {
    double *bound;          /* On each contribution: sqrt(lambda_i) |psi|_H, up to the rank. */
    double bound_ratio;     /* The largest contribution over its bound. */
    double decay_slope;     /* Of log contribution on log lambda, up to the rank. */
    size_t best_components; /* The test curve's minimum. */
    double best_test_error;
} kpca_theory;

typedef struct {
    double mean_distance;          /* From the mean feature to the span of the centered ones. */
    double mean_distance_spectral; /* The same by a second route, from the spectra. */
    double interlacing_violation;  /* The largest, over lambda_1; 0 if there is none. */
    double median_log_ratio;       /* Of |ln(lambda_i / lambda_i^u)|, up to the rank. */
} kpca_lemmas;

/* One draw. Here the pipeline's curves are relative errors, |y - fit| / |y|. */
typedef struct {
    kpca_toy_sample train, test;
    kpca_pipeline pipeline;
    kpca_identities identities;
    kpca_theory theory[KPCA_VARIANTS];
    kpca_lemmas lemmas;
    double psi_norm;    /* Infinite if psi lies outside H. */
    double noise_error; /* The relative test error of psi itself. */
} kpca_trial;

typedef struct {
    double low, median, high; /* 5%, 50%, 95% */
} kpca_band;

typedef enum {
    KPCA_BEST_COMPONENTS,
    KPCA_BEST_TEST_ERROR,
    KPCA_DECAY_SLOPE,
    KPCA_IDENTITY_RESIDUAL,
    KPCA_MEASURES
} kpca_measure;

/* For one variant, over the trials. A point of a curve needs half of the trials to reach it. */
typedef struct {
    kpca_matrix measures; /* trials x KPCA_MEASURES */
    kpca_band measure_bands[KPCA_MEASURES];
    kpca_band *eigenvalues; /* Of |lambda_i|, from component 1. */
    size_t eigenvalue_count;
    kpca_band *test_errors; /* From d = 0. */
    size_t test_error_count;
} kpca_trial_summary;

typedef enum {
    KPCA_HOLDS,
    KPCA_HOLDS_IN_PART,
    KPCA_FAILS,
    KPCA_NOT_TESTABLE /* An assumption fails; a note says which. */
} kpca_outcome;

/* "holds", "in part", "fails", "not testable" */
const char *kpca_outcome_name(kpca_outcome outcome);

typedef struct {
    const char *code;      /* snake_case, for scripts */
    const char *statement; /* At most 40 ASCII characters. */
    char measured[96];     /* The figure in words; usually within 46 characters. */
    kpca_outcome outcome;
} kpca_claim;

enum {
    KPCA_CLAIMS = 9
};

typedef struct {
    kpca_experiment_options options; /* With n_test filled in. */
    kpca_trial first;
    kpca_trial_summary trials[KPCA_VARIANTS]; /* Of the one trial, if there is but one. */
    kpca_band noise_error;
    kpca_claim claims[KPCA_CLAIMS]; /* Judged on the first trial. */

    /* What the caller ran besides, or NULL. */
    const struct kpca_learning *learning;
    const struct kpca_experiment_sweep *sweep;
} kpca_experiment;

/* Refuses options that are out of range, or too large for this machine. */
kpca_status kpca_experiment_check(const kpca_experiment_options *options, kpca_error *err);

/* Checks the options first. notes may be NULL. Leaves *experiment empty on failure. */
kpca_status kpca_experiment_run(kpca_experiment *experiment, const kpca_experiment_options *options,
                                const kpca_runtime *runtime, kpca_notes *notes, kpca_error *err);
void kpca_experiment_free(kpca_experiment *experiment);

#endif
