/* The estimators. Each fits f = intercept + sum_i share_i z_i q_i, where z_i = q_i . y, and they
 * differ only in the share of each component that they keep. A sweep finds the error of all of an
 * estimator's settings from one visit of the rows. */
#ifndef KPCA_REGRESSION_ESTIMATOR_H
#define KPCA_REGRESSION_ESTIMATOR_H

#include "base/arena.h"
#include "regression/targets.h"
#include "spectrum/spectrum.h"

#define KPCA_ESTIMATORS 2

/* The targets as one spectrum sees them. */
typedef struct {
    const kpca_spectrum *spectrum;
    kpca_targets targets;
    kpca_view y;              /* Coded, for the rows that will be visited. */
    const double *intercepts; /* One for each column of y. */
    kpca_view z;              /* Q^T (training y - intercept) */
} kpca_projected;

typedef struct {
    kpca_estimator estimator;
    size_t components; /* How many take part: d, or for ridge the rank. */
    double rho;        /* 0 for truncation. */
} kpca_setting;

/* These add up to 1. Either may be too small to find by subtracting the other. */
typedef struct {
    double kept, dropped;
} kpca_share;

/* What a sweep adds up over the rows, for each setting and target. */
typedef enum {
    KPCA_SUM_SQUARES,       /* residual^2; truncation only */
    KPCA_SUM_LOO_SQUARES,   /* (residual / (1 - h))^2; NaN where a 1 - h is lost in rounding */
    KPCA_SUM_LOO_FOURTHS,   /* Its square; truncation only */
    KPCA_SUM_GROUP_SQUARES, /* As for leave-one-out, with each group left out as a whole. */
    KPCA_SUMS
} kpca_sum_kind;

typedef struct {
    kpca_projected of;
    kpca_estimator estimator;
    size_t count;
    kpca_setting *settings;
    size_t columns;      /* Of Q, that a visit must show. */
    kpca_matrix sums;    /* count x (KPCA_SUMS for each target, for each worker) */
    kpca_matrix tables;  /* The estimator's own. */
    kpca_matrix scratch; /* A column for each worker. */
    kpca_arena arena;
} kpca_sweep;

typedef struct {
    size_t last; /* Truncation: d runs from 0 to this, at most the rank. */
    double rho;  /* Ridge: this penalty alone, or 0 for a grid. */
} kpca_sweep_range;

/* The rows of Q and of y for one group, and room to work on them. */
typedef struct {
    kpca_view q, y;
    double *scratch;
    size_t worker;
} kpca_group_block;

typedef struct {
    const char *name; /* As users type it. */

    /* For i below the setting's components. */
    kpca_share (*share)(const kpca_spectrum *spectrum, kpca_setting setting, size_t i);

    /* Lists the settings, and allocates the tables and the scratch in the sweep's arena. */
    void (*start)(kpca_sweep *sweep, kpca_sweep_range range, size_t workers);
    kpca_visitor visit; /* Of training rows; its state is the sweep. */
    void (*visit_group)(const kpca_sweep *sweep, const kpca_group_block *group);
} kpca_estimator_methods;

extern const kpca_estimator_methods kpca_truncation, kpca_ridge;

/* NULL past the last estimator, so that a loop from 0 lists them all. */
const kpca_estimator_methods *kpca_estimator_of(kpca_estimator estimator);

/* Start, visit, finish, read the sums, and free the arena whatever the outcome. */
kpca_status kpca_sweep_start(kpca_sweep *sweep, kpca_estimator estimator, kpca_projected of,
                             kpca_sweep_range range, const kpca_runtime *runtime, kpca_error *err);
void kpca_sweep_finish(kpca_sweep *sweep);

/* One sum for every setting. After the finish, worker 0 has the totals. */
static inline double *kpca_sweep_sums(const kpca_sweep *sweep, size_t worker, size_t target,
                                      kpca_sum_kind kind)
{
    return kpca_column(&sweep->sums,
                       (worker * sweep->of.targets.count + target) * KPCA_SUMS + kind);
}

/* The root of such a sum's mean, over the cells of one target. */
double kpca_sweep_rmse(const kpca_sweep *sweep, size_t target, kpca_sum_kind kind, size_t setting);

/* A visitor of new rows, whose state is a truncation sweep. It adds KPCA_SUM_SQUARES alone. */
void kpca_truncation_visit_new(void *state, const kpca_block *block);

/* sum_i share_i */
double kpca_effective_components(const kpca_spectrum *spectrum, kpca_setting setting);

/* The least 1 - h that can be told from rounding error, under a setting. */
double kpca_leverage_margin(const kpca_spectrum *spectrum, kpca_setting setting);

/* Ridge at full rank leaves no residual and no 1 - h outside the components. Leaving those terms
 * out then spares their rounding error. Not so with the low-rank solver: its last components are
 * orthonormal only to a few digits, and those terms make up for that. */
bool kpca_spans_all(const kpca_spectrum *spectrum, kpca_setting setting);

/* After least squares on the components in q: residuals of one column of y, and each 1 - h. */
void kpca_residuals_outside(kpca_view q, const double *y, double intercept, const double *z,
                            double *residuals);
void kpca_leverage_outside(const kpca_spectrum *spectrum, kpca_view q, double *one_minus_leverage);

#endif
