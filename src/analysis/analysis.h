/* From a numeric table to the answers: width, relevant dimension, noise, baselines, verdicts.
 * Errors are RMSE in the target's units, and undefined values NaN. */
#ifndef KPCA_ANALYSIS_ANALYSIS_H
#define KPCA_ANALYSIS_ANALYSIS_H

#include "analysis/pipeline.h"
#include "analysis/scaling.h"
#include "base/notes.h"

typedef enum {
    KPCA_TO_REPORT, /* `analyze`: truncation and ridge each get a width; rows get details. */
    KPCA_TO_FIT,    /* `fit`: one width, the best for the options' estimator. */
    KPCA_TO_MODEL   /* The library: the same, with no verdict or baseline, and one variant. */
} kpca_purpose;

/* One width of the scan, judged on centered components. */
typedef struct {
    double sigma;
    size_t rows; /* Fewer than n where the scan used a sample. */
    size_t rank, components;
    double loo_error;
    double rho, ridge_loo_error;
    double *loo; /* For d = 0 to last. */
    size_t last;
} kpca_width_trial;

typedef struct {
    kpca_width_trial *trials; /* By rows, then by sigma. */
    size_t count;             /* 0 where the width was given, or the kernel has none. */
} kpca_width_scan;

typedef struct {
    double loo_error, test_error, test_error_rate;
} kpca_baseline;

typedef struct {
    bool found;
    double p_value; /* Of the permutation test that decided. */
} kpca_signal_verdict;

/* For each training row, of the centered truncated fit. Empty unless KPCA_TO_REPORT. */
typedef struct {
    double *fit, *loo_residual, *leverage;
    kpca_matrix scores; /* n x min(2, rank), by the sign rule */
} kpca_row_details;

/* The same fit on a grid, in the table's units. Empty unless KPCA_TO_REPORT and p = 1. */
typedef struct {
    size_t count;
    double *x, *fit;
} kpca_fitted_curve;

typedef struct {
    kpca_options options;
    size_t n, p, n_test;
    kpca_scaling scaling;
    kpca_matrix x;      /* The training inputs as the kernel sees them, rows sorted. */
    kpca_kernel kernel; /* With the width in use; sigma is NaN if it has none. */
    double median_distance;
    double *column_widths; /* p of them in standardized units if learned, else NULL. Then the
                            * scaling holds their ratios, and kernel.sigma the common factor. */
    kpca_width_scan scan;
    kpca_pipeline pipeline; /* At kernel.sigma. A variant that was not computed has no rows. */
    double ridge_sigma;
    kpca_ridge_result ridge;    /* At ridge_sigma; centered unless the options say otherwise. */
    kpca_baseline mean, linear; /* The linear one is NaN for a precomputed kernel. */
    kpca_signal_verdict signal;
    bool widest_kernel; /* Whether the scan ended in its widest octave. */
    double neighbours;  /* The kernel's sum over a typical row's neighbours; NaN without a width. */
    size_t distinct_inputs;
    size_t duplicate_rows; /* Rows whose inputs and target repeat an earlier row's. */
    kpca_row_details rows;
    kpca_fitted_curve curve;
} kpca_analysis;

/* KPCA_ERR_USAGE if options are out of range or contradict each other. */
kpca_status kpca_options_check(const kpca_options *options, kpca_error *err);

/* "truncate" or "ridge"; NULL past the last, so that a loop from 0 lists them all. */
const char *kpca_estimator_name(kpca_estimator estimator);

/* The solver and the variant that the options ask for. */
kpca_solver_options kpca_options_solver(const kpca_options *options);
kpca_variant kpca_options_variant(const kpca_options *options);

/* Samples are finite and in the table's units; test may have no rows. Adds the verdicts to notes,
 * which may be NULL. Borrows nothing. Leaves *analysis empty on failure. */
kpca_status kpca_analyze(kpca_analysis *analysis, kpca_sample train, kpca_sample test,
                         const kpca_options *options, kpca_purpose purpose,
                         const kpca_runtime *runtime, kpca_notes *notes, kpca_error *err);
void kpca_analysis_free(kpca_analysis *analysis);

#endif
