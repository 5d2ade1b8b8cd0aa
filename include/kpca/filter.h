/* libkpca: kernel adaptive filters, which predict each row of a stream and then learn from it.
 *
 * A filter reads either a table, whose rows have inputs x and a target y, or a series, whose inputs
 * are its own past. NaN marks a missing value. A filter takes all its memory when it is made, and
 * computes on the calling thread alone. Threads may share it only through the functions that take
 * it as const. The conventions of kpca.h hold here too. */
#ifndef KPCA_FILTER_H
#define KPCA_FILTER_H

#include "kpca.h"

#define KPCA_FILTER_MAX_INPUTS 1000 /* Or lags. */
#define KPCA_FILTER_MAX_HORIZON 1000
#define KPCA_FILTER_MAX_WIDTHS 8
#define KPCA_FILTER_MAX_VALUE 1e100 /* The largest magnitude of an input or a target. */
#define KPCA_FILTER_CURVE_POINTS 128

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    KPCA_FILTER_AUTO = 0, /* Centered kernel components, learned from the stream. */
    KPCA_FILTER_KLMS = 1,
    KPCA_FILTER_NORMA = 2,
    KPCA_FILTER_KNLMS = 3,
    KPCA_FILTER_MULTIKERNEL = 4,
    KPCA_FILTER_KRLS = 5,
    KPCA_FILTER_KRLS_T = 6
} kpca_filter_algorithm;

/* Start from kpca_filter_options_init, then set what you need. It leaves counts at 0 and parameters
 * at NaN, which stand for the algorithm's default. Setting a parameter that the algorithm does not
 * have is an error. Later versions only append fields. */
typedef struct {
    size_t size;
    kpca_filter_algorithm algorithm; /* auto */
    double interval;                 /* 0.9: the share of rows that the interval should cover */
    size_t horizon;                  /* 1: for a series, how many rows ahead to predict */
    size_t lags;                     /* For a series, how many past values are inputs. */
    size_t atoms;                    /* The most rows that the kernel expansion may hold. */

    /* The named filters' parameters. */
    double sigma[KPCA_FILTER_MAX_WIDTHS]; /* The width; for multikernel a list, ended by NaN. */
    double step;                          /* eta: klms, norma, knlms, multikernel */
    double leak;                          /* lambda: norma */
    double coherence;                     /* mu: knlms, multikernel */
    double epsilon;                       /* knlms, multikernel */
    double threshold;                     /* nu: krls */
    double noise_ratio;                   /* s: krls-t */
    double forget;                        /* lambda: krls-t */
    double jitter;                        /* j: krls-t */
} kpca_filter_options;

typedef struct kpca_filter kpca_filter;

/* What the filter says of one row. A number that it cannot give yet is NaN. */
typedef struct {
    double prediction, lower, upper;
    int learned; /* 1 if the filter learned from the row. */
    int spike;   /* 1 if it took the target or an input for a spike, and passed over the row. */
} kpca_filter_result;

/* Root mean squared errors at the filter's horizon, over the same `rows`: those that have a target
 * and a prediction, and are not spikes. NaN if there are none. */
typedef struct {
    uint64_t rows;
    double filter;
    double linear;   /* Of a linear least-squares filter on the same inputs. */
    double previous; /* Of predicting the last target that was known. */
} kpca_filter_errors;

/* Later versions only append fields. */
typedef struct {
    uint64_t rows;            /* All that were stepped over. */
    uint64_t missing_targets; /* Rows with no target. */
    uint64_t missing_inputs;  /* Rows that lack an input. */
    uint64_t spikes;
    uint64_t switches;         /* Abrupt changes after which auto started to learn afresh. */
    kpca_filter_errors errors; /* From the first row. */
    kpca_filter_errors recent; /* Over the later half of the stream. */
    uint64_t intervals;        /* Rows that have a target and an interval. */
    double coverage;           /* The share of those that lie in it; NaN if there are none. */
    size_t inputs;             /* Of a table; 0 for a series. */
    size_t lags;               /* The past values that the kernel uses; 0 for a table. */
    size_t atoms;
    size_t components; /* The kernel components of auto; 0 for a named filter. */
} kpca_filter_summary;

/* The errors over the stretch of the stream that ends after `end` rows. */
typedef struct {
    uint64_t end;
    kpca_filter_errors errors;
} kpca_filter_curve_point;

/* Sets the defaults. Call it as kpca_filter_options_init(&options, sizeof options). */
KPCA_API void kpca_filter_options_init(kpca_filter_options *options, size_t size);

/* "auto", "klms" and so on; NULL past the last, so that a loop from 0 lists them all. */
KPCA_API const char *kpca_filter_algorithm_name(kpca_filter_algorithm algorithm);

/* A filter for a table with this many inputs, or for a series if `inputs` is 0. NULL options are
 * the defaults. On success the caller owns *filter; on failure it is NULL. */
KPCA_API kpca_status kpca_filter_create(size_t inputs, const kpca_filter_options *options,
                                        kpca_filter **filter, kpca_error *err);

/* Accepts NULL. */
KPCA_API void kpca_filter_free(kpca_filter *filter);

/* Predicts y from x and the earlier rows, and then learns from it. A series ignores x, and predicts
 * from the rows that lie at least `horizon` back. `result` may be NULL.
 *
 * KPCA_ERR_INPUT: a value is infinite or beyond KPCA_FILTER_MAX_VALUE. The filter is unchanged.
 * KPCA_ERR_NUMERIC: a named filter has diverged. It can no longer step, predict or be saved. */
KPCA_API kpca_status kpca_filter_step(kpca_filter *filter, const double *x, double y,
                                      kpca_filter_result *result, kpca_error *err);

/* kpca_filter_step for each of `rows` rows, with the same results bit for bit. It checks all values
 * first. After another failure, the summary's count of rows tells how far it came. */
KPCA_API kpca_status kpca_filter_run(kpca_filter *filter, const double *x, const double *y,
                                     size_t rows, kpca_filter_result *results, kpca_error *err);

/* For a table: what the next step would predict for each row of x. Nothing is learned. */
KPCA_API kpca_status kpca_filter_predict(const kpca_filter *filter, const double *x, size_t rows,
                                         kpca_filter_result *results, kpca_error *err);

/* For a series: the next `rows` values, each from all the rows so far. Nothing is learned. The
 * first `horizon` of them have intervals, each calibrated for its own distance. */
KPCA_API kpca_status kpca_filter_forecast(const kpca_filter *filter, size_t rows,
                                          kpca_filter_result *results, kpca_error *err);

/* Call these as kpca_filter_summarize(filter, &summary, sizeof summary). The options come with the
 * algorithm's defaults filled in. */
KPCA_API void kpca_filter_summarize(const kpca_filter *filter, kpca_filter_summary *summary,
                                    size_t size);
KPCA_API void kpca_filter_get_options(const kpca_filter *filter, kpca_filter_options *options,
                                      size_t size);

/* Writes the learning curve and returns its length. Its stretches cover the whole stream, and all
 * but the last are equally long. */
KPCA_API size_t kpca_filter_curve(const kpca_filter *filter,
                                  kpca_filter_curve_point points[KPCA_FILTER_CURVE_POINTS]);

/* Any UTF-8 text of the caller's, such as column names, which is saved with the filter. It is ""
 * at first, and the pointer lasts until it is set again or the filter is freed. */
KPCA_API kpca_status kpca_filter_set_metadata(kpca_filter *filter, const char *text,
                                              kpca_error *err);
KPCA_API const char *kpca_filter_metadata(const kpca_filter *filter);

/* Replaces `path` atomically: after a failure the earlier file is whole. A filter that is loaded
 * from it, on the same machine, goes on bit for bit as this one would. */
KPCA_API kpca_status kpca_filter_save(const kpca_filter *filter, const char *path, kpca_error *err);

/* Reads a state of this or any earlier version. On failure *filter is NULL. */
KPCA_API kpca_status kpca_filter_load(const char *path, kpca_filter **filter, kpca_error *err);

/* The same file in memory. Sets *length to its size, and writes it unless `buffer` is NULL. */
KPCA_API kpca_status kpca_filter_to_bytes(const kpca_filter *filter, void *buffer, size_t capacity,
                                          size_t *length, kpca_error *err);
KPCA_API kpca_status kpca_filter_from_bytes(const void *bytes, size_t length, kpca_filter **filter,
                                            kpca_error *err);

#ifdef __cplusplus
}
#endif

#endif
