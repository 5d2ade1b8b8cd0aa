/* libkpca: regression on kernel principal components.
 *
 * Matrices are row-major and dense: entry (i, j) of a matrix with `cols` columns is
 * x[i * cols + j]. No function prints, exits or keeps a pointer to its arguments. A model never
 * changes after it is made, so threads may share it. Every `err` may be NULL. */
#ifndef KPCA_KPCA_H
#define KPCA_KPCA_H

#include <stddef.h>
#include <stdint.h>

#define KPCA_VERSION "1.0.0"

#if defined(__GNUC__)
#define KPCA_API __attribute__((visibility("default")))
#else
#define KPCA_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    KPCA_OK = 0,
    KPCA_ERR_USAGE = 1,    /* An argument or option is invalid, whatever the data. */
    KPCA_ERR_INPUT = 2,    /* The data or the model file cannot be used. */
    KPCA_ERR_MEMORY = 3,   /* An allocation failed, or the problem cannot fit. */
    KPCA_ERR_NUMERIC = 4,  /* A computation overflowed or did not converge. */
    KPCA_ERR_IO = 5,       /* A file could not be read or written. */
    KPCA_ERR_CANCELLED = 6 /* The progress callback asked to stop. */
} kpca_status;

typedef struct {
    char message[1024]; /* Written only on failure: what went wrong and what to try. */
} kpca_error;

/* With r = |x - x'|: */
typedef enum {
    KPCA_KERNEL_GAUSSIAN = 0,   /* exp(-r^2 / 2 sigma^2) */
    KPCA_KERNEL_LINEAR = 1,     /* x . x' */
    KPCA_KERNEL_POLYNOMIAL = 2, /* (x . x' + offset)^degree */
    KPCA_KERNEL_LAPLACIAN = 3,  /* exp(-r / sigma) */
    KPCA_KERNEL_MATERN32 = 4,   /* (1 + t) exp(-t), t = sqrt(3) r / sigma */
    KPCA_KERNEL_MATERN52 = 5,   /* (1 + t + t^2 / 3) exp(-t), t = sqrt(5) r / sigma */
    KPCA_KERNEL_PRECOMPUTED = 6 /* A row of x holds its kernel values against the training rows. */
} kpca_kernel_type;

typedef enum {
    KPCA_SOLVER_AUTO = 0,
    KPCA_SOLVER_DSYEVD = 1,
    KPCA_SOLVER_TRIDIAGONAL = 2,
    KPCA_SOLVER_LOW_RANK = 3
} kpca_solver;

typedef enum {
    KPCA_ESTIMATOR_TRUNCATE = 0, /* Least squares on the leading components. */
    KPCA_ESTIMATOR_RIDGE = 1     /* Every component, shrunk by lambda / (lambda + rho). */
} kpca_estimator;

/* Start from kpca_options_init, then set what you need. Later versions only append fields, and
 * read `size` to learn which ones the caller knows. */
typedef struct {
    size_t size;
    kpca_kernel_type kernel;  /* Gaussian */
    kpca_solver solver;       /* auto */
    kpca_estimator estimator; /* truncate */
    int centered;             /* 1; 0 for uncentered components */
    int standardize;          /* 1; 0 keeps the inputs' units */
    int per_column;           /* 0; 1 learns a width for each input, and needs sigma = 0 */
    int threads;              /* 0: all the cores the process is allowed */
    int degree;               /* 3, for the polynomial kernel */
    double offset;            /* 1, for the polynomial kernel */
    double sigma;             /* 0: chosen by leave-one-out */
    double rho;               /* 0: chosen by leave-one-out; for ridge only */
    int64_t components;       /* -1: chosen by leave-one-out */
    uint64_t rank;            /* 0: the default cap on the low-rank solver */
    uint64_t memory;          /* 2 GiB: the bytes within which the auto solver plans */
    uint64_t seed;            /* 1 */
} kpca_options;

typedef struct kpca_model kpca_model;

/* The version of the library in use, as in KPCA_VERSION. */
KPCA_API const char *kpca_version(void);

/* Sets the defaults. Call it as kpca_options_init(&options, sizeof options). */
KPCA_API void kpca_options_init(kpca_options *options, size_t size);

/* Fits y[0..rows-1] on x (rows x cols); all values must be finite. NULL options are the defaults.
 * On success the caller owns *model; on failure it is NULL. */
KPCA_API kpca_status kpca_fit(const double *x, size_t rows, size_t cols, const double *y,
                              const kpca_options *options, kpca_model **model, kpca_error *err);

/* Writes one prediction per row of x (rows x cols, in the training data's units) to y. A model of
 * two classes gives the score. Fails with KPCA_ERR_INPUT, leaving y untouched, if cols is not
 * kpca_model_inputs or a value is not finite. A row that overflows the kernel gives a value that
 * is not finite. */
KPCA_API kpca_status kpca_predict(const kpca_model *model, const double *x, size_t rows,
                                  size_t cols, double *y, kpca_error *err);

/* As kpca_predict, but writes scores: rows x kpca_model_scores. */
KPCA_API kpca_status kpca_transform(const kpca_model *model, const double *x, size_t rows,
                                    size_t cols, double *scores, kpca_error *err);

/* Replaces `path` atomically: after a failure the earlier file is whole. */
KPCA_API kpca_status kpca_model_save(const kpca_model *model, const char *path, kpca_error *err);

/* Reads a model of this or any earlier version. On failure *model is NULL. */
KPCA_API kpca_status kpca_model_load(const char *path, kpca_model **model, kpca_error *err);

/* Accepts NULL. */
KPCA_API void kpca_model_free(kpca_model *model);

/* The columns that x must have. A text column of a model fitted by kpca-repro counts once for
 * each of its categories. */
KPCA_API size_t kpca_model_inputs(const kpca_model *model);

/* The relevant dimension d, and the number of scores per row, max(d, 1). */
KPCA_API size_t kpca_model_components(const kpca_model *model);
KPCA_API size_t kpca_model_scores(const kpca_model *model);

/* The kernel's width in standardized units; NaN for a kernel that has none. */
KPCA_API double kpca_model_sigma(const kpca_model *model);

/* The fraction of the kernel matrix's trace that the solver left out. Up to 1e-12, the fit is
 * exact. */
KPCA_API double kpca_model_missing_trace(const kpca_model *model);

/* Up to the numerical rank: the eigenvalues, descending and not divided by n, and each
 * contribution |q_i . y|. Both arrays have *count entries and live as long as the model. */
KPCA_API const double *kpca_model_eigenvalues(const kpca_model *model, size_t *count);
KPCA_API const double *kpca_model_contributions(const kpca_model *model, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
