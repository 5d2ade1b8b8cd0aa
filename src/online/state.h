/* A filter: an algorithm, and all that the algorithms have in common. */
#ifndef KPCA_ONLINE_STATE_H
#define KPCA_ONLINE_STATE_H

#include "online/algorithm.h"
#include "online/baselines.h"
#include "online/interval.h"
#include "online/tally.h"

#define KPCA_FILTER_MAGIC "kpca-repro filter " /* How a state file starts. */

/* Space for one prediction, apart from the filter so that predicting does not change it. */
typedef struct {
    double *x, *algorithm, *baselines;
} kpca_filter_work;

struct kpca_filter {
    kpca_arena arena;
    kpca_filter_options options;
    const kpca_online_algorithm *algorithm;
    void *state;
    size_t work_size;
    kpca_filter_work work, forecast_work;
    char *metadata; /* NULL for none. */

    bool series;
    size_t width;           /* Of the algorithm's x. */
    double *lags;           /* A series' past, newest first. */
    double *input_means;    /* A table's recent means, which stand in for missing inputs. */
    double *inputs_seen;    /* How many values each mean rests on. */
    double incomplete_rate; /* The share of recent rows that lack an input. */
    double largest_target;  /* In magnitude. */
    bool diverged;

    /* What was predicted before each of the last `horizon` rows, which wait for their targets. Row
     * t has column t mod horizon, with entry h for row t + h. */
    double *forecasts, *half_widths;
    double *linear_forecasts, *previous_targets; /* The baselines', for the last entry alone. */
    uint64_t predicted_rows;                     /* Rows since the first prediction. */

    kpca_running_interval intervals;
    kpca_running_baselines baselines;
    kpca_tally tally;
};

kpca_filter_work kpca_filter_work_new(kpca_arena *arena, const kpca_filter *filter);

/* Fails if the filter is NULL or has diverged. */
kpca_status kpca_filter_check(const kpca_filter *filter, kpca_error *err);

#endif
