/* What the experiment and `analyze` share: for one kernel on one sample, the spectra, the
 * contributions, the error for every d, and what follows from them. Undefined values are NaN. */
#ifndef KPCA_ANALYSIS_PIPELINE_H
#define KPCA_ANALYSIS_PIPELINE_H

#include "regression/noise.h"
#include "spectrum/spectrum.h"

#define KPCA_CHOOSE SIZE_MAX /* For a number of components: by leave-one-out. */

typedef struct {
    kpca_view x; /* A sample with no rows is absent. */
    const double *y;
    const double *signal; /* y without its noise; may be NULL. */
} kpca_sample;

typedef struct {
    kpca_kernel kernel;
    kpca_solver_options solver;
    kpca_sample train, test;
    bool wanted[KPCA_VARIANTS];
    bool ridge[KPCA_VARIANTS]; /* Also fit ridge on that variant. */
    size_t components;         /* Or KPCA_CHOOSE. Lowered to the rank. */
    double rho;                /* 0: by leave-one-out. */
    bool to_rank;              /* Curves to the rank and all of Q, not just to the search's cap. */
    bool no_test_curve;        /* Test only the fits that are chosen. */
    size_t
        signed_scores[KPCA_VARIANTS]; /* For how many leading components to find signs, at most. */
} kpca_pipeline_request;

/* Errors are RMSE in the target's units. */
typedef struct {
    double rho, loo_error, test_error;
    double test_error_rate;      /* The share of test rows where fit and target differ in sign. */
    double effective_components; /* sum lambda_i / (lambda_i + rho) */
} kpca_ridge_result;

typedef struct {
    kpca_spectrum spectrum;
    double intercept;     /* mean y if centered, else 0 */
    const double *z;      /* q_i . y, signed; spectrum.count of them */
    const double *signal; /* q_i . g likewise, or NULL */

    size_t cap;                 /* The search for d ends here: min(rank, n / 2). */
    size_t last;                /* The curves run from d = 0 to this. */
    double *train, *loo, *test; /* RMSE; NaN where leave-one-out is discarded or there is no test */

    size_t components;                             /* By leave-one-out, or as given. */
    size_t components_low, components_high;        /* Within one standard error of the best. */
    size_t components_two_component;               /* 0 if undefined. */
    double loo_error, test_error, test_error_rate; /* At `components`, as is the noise. */
    kpca_noise noise;
    double loo_upper;      /* The best leave-one-out error plus one standard error. */
    double loo_beyond_cap; /* The best past the cap, where ridge made that known. */

    double
        *score_factors; /* +-sqrt(lambda_i), as asked for and up to the rank or the curves' end. */

    kpca_ridge_result ridge;
    size_t demeaned_components; /* Uncentered only: the same search on y - mean y. */
    double demeaned_loo_error;
    const double *ones; /* Uncentered only: q_i . 1 */
} kpca_variant_result;

typedef struct {
    kpca_variant_result variants[KPCA_VARIANTS];
} kpca_pipeline;

/* Borrows the training inputs for the result's life. Leaves *pipeline empty on failure. */
kpca_status kpca_pipeline_run(kpca_pipeline *pipeline, const kpca_pipeline_request *request,
                              const kpca_runtime *runtime, kpca_error *err);
void kpca_pipeline_free(kpca_pipeline *pipeline);

#endif
