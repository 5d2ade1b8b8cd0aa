/* libkpca: kernel principal components, and regression and classification on them.
 *
 * To fit and predict one numeric target, see kpca_fit and kpca_predict. For several targets,
 * classes or none, and for reports, intervals and the rest, see kpca_train and kpca_apply.
 *
 * Matrices are dense and, unless a field says otherwise, row-major: entry (i, j) of a matrix with
 * `cols` columns is x[i * cols + j]. No function prints, exits or keeps a pointer to its arguments.
 * Models and reports never change after they are made, so threads may share them. Every `err` may
 * be NULL. Text is UTF-8. Messages write an option in backquotes, as `sigma` or `estimator=ridge`.
 *
 * A struct that begins with `size` only ever grows at its end. Set that field to the struct's
 * sizeof, and the library knows which fields the caller has. */
#ifndef KPCA_KPCA_H
#define KPCA_KPCA_H

#include <stddef.h>
#include <stdint.h>

#define KPCA_VERSION "1.1.0"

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
    KPCA_KERNEL_GAUSSIAN = 0,    /* exp(-r^2 / 2 sigma^2) */
    KPCA_KERNEL_LINEAR = 1,      /* x . x' */
    KPCA_KERNEL_POLYNOMIAL = 2,  /* (x . x' + offset)^degree */
    KPCA_KERNEL_LAPLACIAN = 3,   /* exp(-r / sigma) */
    KPCA_KERNEL_MATERN32 = 4,    /* (1 + t) exp(-t), t = sqrt(3) r / sigma */
    KPCA_KERNEL_MATERN52 = 5,    /* (1 + t + t^2 / 3) exp(-t), t = sqrt(5) r / sigma */
    KPCA_KERNEL_PRECOMPUTED = 6, /* A row of x holds its kernel values against the training rows. */
    KPCA_KERNEL_LEARNED = 7      /* What `best` learns; it cannot be asked for by this name. */
} kpca_kernel_type;

typedef enum {
    KPCA_SOLVER_AUTO = 0,        /* Chosen by the size of the problem, within `memory`. */
    KPCA_SOLVER_DSYEVD = 1,      /* Exact: LAPACK's full eigendecomposition. */
    KPCA_SOLVER_TRIDIAGONAL = 2, /* Exact, and forms only the eigenvectors that are needed. */
    KPCA_SOLVER_LOW_RANK = 3     /* For many rows: at most `rank` of them stand for all. */
} kpca_solver;

typedef enum {
    KPCA_ESTIMATOR_TRUNCATE = 0, /* Least squares on the leading components. */
    KPCA_ESTIMATOR_RIDGE = 1     /* Every component, shrunk by lambda / (lambda + rho). */
} kpca_estimator;

/* Told how far a stage of the work is, from 0 to 1, on the thread that called the library. It may
 * be called very often, or not for a minute. Return nonzero to cancel: the call then fails with
 * KPCA_ERR_CANCELLED. */
typedef int (*kpca_progress_fn)(void *listener, const char *stage, double done);

/* Start from kpca_options_init, then set what you need. Each comment begins with the default.
 * "Leave-one-out" is the error of predicting each training row from all the others. */
typedef struct {
    size_t size;
    kpca_kernel_type kernel;  /* Gaussian */
    kpca_solver solver;       /* auto */
    kpca_estimator estimator; /* truncate */
    int centered;             /* 1; 0 for uncentered components */
    int standardize;          /* 1; 0 keeps the inputs' units */
    int per_column;           /* 0; 1 learns a width for each input, and needs sigma = 0 */
    int threads;              /* 0: all the cores allowed, but no more than the BLAS is set to */
    int degree;               /* 3, for the polynomial kernel */
    double offset;            /* 1, for the polynomial kernel */
    double sigma;             /* 0: chosen by leave-one-out; with no target, the median distance */
    double rho;               /* 0: ridge's penalty is chosen by leave-one-out */
    int64_t components;       /* -1: chosen by leave-one-out; with no target, by the variance */
    uint64_t rank;            /* 0: the default cap on the low-rank solver */
    uint64_t memory;          /* 2 GiB: the memory limit for choosing a solver */
    uint64_t seed;            /* 1 */

    /* 0; 1 learns the kernel for the least error, and implies impute and ridge. Leave kernel,
     * centered, standardize, per_column, sigma and rho as they are. */
    int best;
    int impute;     /* 0; 1 accepts NaN for a missing input, in training and in new rows */
    int log_target; /* 0; 1 fits ln y, and still predicts and measures errors in y's units */
    int folds;   /* 0; 2 or more measures the error by repeating the whole fit on as many folds */
    int ordered; /* 0; 1 says that the rows are in time order, so errors are measured forward */
    kpca_progress_fn progress; /* NULL */
    void *listener;            /* Passed to progress. */
} kpca_options;

typedef struct kpca_model kpca_model;
typedef struct kpca_report kpca_report;

/* The version of the library in use, as in KPCA_VERSION. */
KPCA_API const char *kpca_version(void);

/* Sets the defaults. Call it as kpca_options_init(&options, sizeof options). */
KPCA_API void kpca_options_init(kpca_options *options, size_t size);

/* KPCA_ERR_USAGE if options are out of range or contradict each other. Fitting checks this too. */
KPCA_API kpca_status kpca_options_check(const kpca_options *options, kpca_error *err);

/* ---- The short way: one numeric target, and plain arrays. ---- */

/* Fits y[0..rows-1] on x (rows x cols); all values must be finite. NULL options are the defaults.
 * On success the caller owns *model; on failure it is NULL. */
KPCA_API kpca_status kpca_fit(const double *x, size_t rows, size_t cols, const double *y,
                              const kpca_options *options, kpca_model **model, kpca_error *err);

/* Writes one prediction per row of x (rows x cols, in the training data's units) to y. A model of
 * two classes gives the score; a model with more than one number per row needs kpca_apply. Fails
 * with KPCA_ERR_INPUT, leaving y untouched, if cols is not kpca_model_inputs or a value is not
 * finite (NaN is allowed if the model imputes). A row that overflows the kernel gives a value that
 * is not finite. */
KPCA_API kpca_status kpca_predict(const kpca_model *model, const double *x, size_t rows,
                                  size_t cols, double *y, kpca_error *err);

/* As kpca_predict, but writes scores: rows x kpca_model_scores. */
KPCA_API kpca_status kpca_transform(const kpca_model *model, const double *x, size_t rows,
                                    size_t cols, double *scores, kpca_error *err);

/* ---- Any target, with a report. ---- */

typedef enum {
    KPCA_INPUT_NUMBER = 0,
    KPCA_INPUT_DATE = 1,    /* Seconds since 1970. */
    KPCA_INPUT_CATEGORY = 2 /* A 0/1 column of x for each level. All 0 is a level never seen. */
} kpca_input_kind;

typedef struct {
    const char *name;
    kpca_input_kind kind;
    size_t level_count; /* Of a category. */
    const char *const *levels;
} kpca_input;

/* Start from {.size = sizeof data}. Only x, rows and cols are required. */
typedef struct {
    size_t size;
    const double *x; /* rows x cols */
    size_t rows, cols;
    const double *y;      /* rows x targets */
    size_t targets;       /* 0 for plain kernel PCA. */
    size_t classes;       /* If not 0, the one target is a class number from 0. */
    int column_major;     /* 1 if entry (i, j) of x and y is at i + j * rows. */
    const size_t *groups; /* Rows with one value here are left out together. */
    const double *signal; /* In a simulation, the one target without its noise. */
    const size_t *lines;  /* Messages call a row "line" lines[i], or else "row" i. */

    /* Names, for messages, the report and the model. They are made up where these are NULL. */
    const kpca_input *inputs; /* In the order of x's columns. */
    size_t input_count;
    const char *const *target_names;
    const char *const *labels; /* One for each class. */
    const char *metadata;      /* Any text of yours, which is saved with the model. */
} kpca_data;

/* Chooses what the options leave open, fits, and measures how far the fit can be trusted. `test`
 * may be NULL; it needs only x, y and lines, and a class number of `classes` there stands for a
 * class that training never saw. `report` may be NULL, which saves the work that only it needs.
 * The caller owns *model and *report; on failure they are NULL. */
KPCA_API kpca_status kpca_train(const kpca_data *train, const kpca_data *test,
                                const kpca_options *options, kpca_model **model,
                                kpca_report **report, kpca_error *err);

/* The same with a full report: centered and uncentered fits, both estimators, each row's fit, and
 * which inputs matter. Its model is the centered truncated fit, or that of `best`, whatever
 * `centered` and `estimator` say. Here `model` may be NULL, and `report` may not. */
KPCA_API kpca_status kpca_analyze(const kpca_data *train, const kpca_data *test,
                                  const kpca_options *options, kpca_model **model,
                                  kpca_report **report, kpca_error *err);

/* Every figure, warning and note, as a JSON object with the keys of kpca-repro's summary.json.
 * It lives as long as the report. */
KPCA_API const char *kpca_report_json(const kpca_report *report);

/* One figure by its keys, such as "expected_error" or "centered.noise_sd". True is 1 and false 0;
 * anything else is NaN. */
KPCA_API double kpca_report_number(const kpca_report *report, const char *path);

/* Warning `index`, from 0: a stable code, and a sentence. Returns 0 past the last one. */
KPCA_API int kpca_report_warning(const kpca_report *report, size_t index, const char **code,
                                 const char **message);

typedef struct {
    const char *name;   /* Such as "contributions". */
    const char *header; /* The columns' names, with commas between them. */
    size_t rows, cols;
    const double *values; /* Column-major; NaN where a value is undefined. */
} kpca_table;

/* The table of this name, or NULL if the report has none. The names are those of the CSV files that
 * `kpca-repro analyze` writes, without the ending. It lives as long as the report. */
KPCA_API const kpca_table *kpca_report_table(const kpca_report *report, const char *name);

/* Accepts NULL. */
KPCA_API void kpca_report_free(kpca_report *report);

/* ---- Applying a model. ---- */

/* Start from {.size = sizeof query}, give the rows, and point the outputs that you want at arrays
 * of `rows` rows. An output has one column, or as many as follow the "x" in its comment. */
typedef struct {
    size_t size;
    const double *x; /* rows x cols, as for kpca_predict */
    size_t rows, cols;
    int column_major; /* Of x and of every output. */
    int threads;      /* As in kpca_options. */
    double level;     /* Of the interval, such as 0.9. */

    double *predictions;   /* x kpca_model_outputs: each target, or the classes' scores */
    size_t *labels;        /* The predicted class, as its number. */
    double *probabilities; /* x kpca_model_classes */
    double *lower, *upper; /* x kpca_model_targets: the interval's ends; give both. */
    double *novelty;       /* A p-value: small means unlike the training rows. */
    size_t *outside;       /* 0, or the number from 1 of an input far outside its training range. */
    double *scores;        /* x kpca_model_scores: the principal components */
    double *denoised;      /* x cols: the row as the kept components restore it */

    kpca_progress_fn progress;
    void *listener;
} kpca_query;

/* Fails with KPCA_ERR_INPUT if the model cannot give an output that is asked for. It does so even
 * with no rows, so a caller can check a query before it has any. */
KPCA_API kpca_status kpca_apply(const kpca_model *model, const kpca_query *query, kpca_error *err);

/* ---- Keeping a model. ---- */

/* Replaces `path` atomically: after a failure the earlier file is whole. Refuses to replace a file
 * that is read-only, or is neither empty nor a model. */
KPCA_API kpca_status kpca_model_save(const kpca_model *model, const char *path, kpca_error *err);

/* Reads a model of this or any earlier version. On failure *model is NULL. */
KPCA_API kpca_status kpca_model_load(const char *path, kpca_model **model, kpca_error *err);

/* The file's bytes in memory. Sets *length, and fills `buffer` unless that is NULL. So call it once
 * for the length, and again with a buffer; too small a `capacity` is KPCA_ERR_USAGE. */
KPCA_API kpca_status kpca_model_to_bytes(const kpca_model *model, void *buffer, size_t capacity,
                                         size_t *length, kpca_error *err);

/* As kpca_model_load. The model does not point into the bytes. */
KPCA_API kpca_status kpca_model_from_bytes(const void *bytes, size_t length, kpca_model **model,
                                           kpca_error *err);

/* Accepts NULL. */
KPCA_API void kpca_model_free(kpca_model *model);

/* ---- Reading a model. What these return lives as long as the model. ---- */

/* The columns that x must have. A category counts once for each of its levels. */
KPCA_API size_t kpca_model_inputs(const kpca_model *model);

/* As in kpca_data. */
KPCA_API size_t kpca_model_targets(const kpca_model *model);
KPCA_API size_t kpca_model_classes(const kpca_model *model);

/* The predictions per row: one for each target or class, but one for two classes, which is
 * positive for class 1. */
KPCA_API size_t kpca_model_outputs(const kpca_model *model);

/* Whether new rows may hold NaN for a missing input. */
KPCA_API int kpca_model_imputes(const kpca_model *model);

/* The names, as JSON: {"inputs": [COLUMN, ...], "targets": [COLUMN, ...], "named": BOOLEAN}. A
 * COLUMN has a "name" and a "kind", "number", "date" or "category"; a category, and so a target of
 * classes, also has "levels". "named" is false if the inputs' names were made up. */
KPCA_API const char *kpca_model_columns(const kpca_model *model);

/* As given in kpca_data, or NULL. */
KPCA_API const char *kpca_model_metadata(const kpca_model *model);

/* The number d of components that were kept (the largest, of several targets), and the number of
 * scores per row, max(d, 1). */
KPCA_API size_t kpca_model_components(const kpca_model *model);
KPCA_API size_t kpca_model_scores(const kpca_model *model);

/* The kernel's width in standardized units; NaN for a kernel that has no single width. */
KPCA_API double kpca_model_sigma(const kpca_model *model);

/* The fraction of the kernel matrix's trace that the solver left out. Up to 1e-12, the fit is
 * exact. */
KPCA_API double kpca_model_missing_trace(const kpca_model *model);

/* Up to the numerical rank: the eigenvalues, descending and not divided by n, and each
 * contribution |q_i . y| of the unit eigenvector q_i. Both have *count entries. With several
 * targets, the contributions to the others follow those to the first; with none, there are no
 * contributions. */
KPCA_API const double *kpca_model_eigenvalues(const kpca_model *model, size_t *count);
KPCA_API const double *kpca_model_contributions(const kpca_model *model, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
