/* Streams and shorthands for the tests of the filters. */
#ifndef KPCA_TESTS_STREAMS_H
#define KPCA_TESTS_STREAMS_H

#include "base/random.h"
#include "kpca/filter.h"
#include "support/check.h"
#include "support/run.h"
#include "support/scratch.h"

#include <math.h>
#include <string.h>

enum {
    ORACLE_ROWS = 300,
    ALGORITHMS = KPCA_FILTER_KRLS_T + 1
};

/* The series "y", or a named filter's predictions of it, from scripts/generate/filter_oracle.py. */
static inline void read_oracle(const char *column, double values[ORACLE_ROWS])
{
    const char *csv = scratch_read("tests/fixtures/oracle_filters.csv", NULL);
    assert_int_equal(csv_column(csv, column, values, ORACLE_ROWS), ORACLE_ROWS);
}

static inline kpca_filter_options options_of(kpca_filter_algorithm algorithm)
{
    kpca_filter_options options;
    kpca_filter_options_init(&options, sizeof options);
    options.algorithm = algorithm;
    return options;
}

/* The oracle's parameters; for the default filter, a small budget, which keeps tests quick. */
static inline kpca_filter_options oracle_options(kpca_filter_algorithm algorithm)
{
    static const size_t atoms[ALGORITHMS] = {24, ORACLE_ROWS, 25, 15, 15, 25, 15};
    kpca_filter_options options = options_of(algorithm);
    options.atoms = atoms[algorithm];
    if (algorithm == KPCA_FILTER_AUTO) {
        return options;
    }
    options.lags = 3;
    options.sigma[0] = 0.5;
    if (algorithm == KPCA_FILTER_NORMA) {
        options.leak = 0.02;
    } else if (algorithm == KPCA_FILTER_KNLMS || algorithm == KPCA_FILTER_MULTIKERNEL) {
        options.coherence = 0.8;
        options.sigma[1] = algorithm == KPCA_FILTER_MULTIKERNEL ? 0.25 : NAN;
    } else if (algorithm == KPCA_FILTER_KRLS) {
        options.threshold = 0.01;
    } else if (algorithm == KPCA_FILTER_KRLS_T) {
        options.forget = 0.99;
    }
    return options;
}

static inline kpca_filter *new_filter(size_t inputs, kpca_filter_options options)
{
    kpca_filter *filter = NULL;
    assert_ok(kpca_filter_create(inputs, &options, &filter, NULL));
    return filter;
}

static inline kpca_filter_summary summary_of(const kpca_filter *filter)
{
    kpca_filter_summary summary;
    kpca_filter_summarize(filter, &summary, sizeof summary);
    return summary;
}

/* Runs a new filter over a whole stream. */
static inline kpca_filter_summary run_filter(size_t inputs, kpca_filter_options options,
                                             const double *x, const double *y, size_t rows,
                                             kpca_filter_result *results)
{
    kpca_filter *filter = new_filter(inputs, options);
    assert_ok(kpca_filter_run(filter, x, y, rows, results, NULL));
    const kpca_filter_summary summary = summary_of(filter);
    kpca_filter_free(filter);
    return summary;
}

/* A nonlinear autoregression. No predictor beats the innovations, whose sd is 0.05. */
static inline void draw_series(double *y, size_t rows)
{
    kpca_random random = kpca_random_start(1, KPCA_STREAM_TRAIN_NOISE, 0);
    double now = 0.1;
    double before = 0.1;
    for (size_t t = 0; t < rows; t++) {
        y[t] = sin(3 * now) + 0.3 * before + 0.05 * kpca_random_normal(&random);
        before = now;
        now = y[t];
    }
}

/* Two inputs, y = sin 2 x_1 + x_2^2 / 2, and noise with the sd 0.05. */
static inline void draw_table(double *x, double *y, size_t rows)
{
    kpca_random random = kpca_random_start(1, KPCA_STREAM_TRAIN_INPUTS, 0);
    for (size_t t = 0; t < rows; t++) {
        double *row = x + 2 * t;
        row[0] = 3 * kpca_random_uniform(&random) - 1.5;
        row[1] = 3 * kpca_random_uniform(&random) - 1.5;
        y[t] = sin(2 * row[0]) + row[1] * row[1] / 2 + 0.05 * kpca_random_normal(&random);
    }
}

static inline double rmse_between(const kpca_filter_result *results, const double *y, size_t first,
                                  size_t end)
{
    double sum = 0;
    for (size_t t = first; t < end; t++) {
        sum += pow(results[t].prediction - y[t], 2);
    }
    return sqrt(sum / (double)(end - first));
}

#endif
