/* What every algorithm provides. Lags, missing values, horizons, intervals, baselines and files are
 * common to all, so an algorithm sees only rows of finite numbers. */
#ifndef KPCA_ONLINE_ALGORITHM_H
#define KPCA_ONLINE_ALGORITHM_H

#include "base/arena.h"
#include "kpca/filter.h"
#include "online/archive.h"

typedef struct {
    const kpca_filter_options *options; /* Checked and complete; they outlive the state. */
    size_t inputs;                      /* The length of x: a table's inputs, or the lags. */
    bool series;                        /* If so, x holds the past values, newest first. */
} kpca_filter_shape;

typedef struct {
    const char *name;
    kpca_filter_options defaults; /* 0 for a parameter that it does not have. */
    size_t most_atoms;
    const char *if_diverged; /* Which parameter to change, and how. */

    /* Returns the state, which is of no use if the arena has failed. Sets *work_size to the number
     * of doubles that predict and learn need. */
    void *(*create)(kpca_arena *arena, kpca_filter_shape shape, size_t *work_size);

    /* Leaves in `work` what learn can use again. */
    double (*predict)(const void *state, const double *x, double *work);

    /* May be NULL. Limits a forecast that was made from other forecasts. */
    double (*limit_forecast)(const void *state, double forecast);

    /* Follows predict on the same x and work. Returns false if it passed over the row as
     * a spike. */
    bool (*learn)(void *state, const double *x, double y, double prediction, double *work);

    /* May be NULL. Follows learn, and does the occasional work that needs BLAS. After a failure the
     * state is sound, and the work is still due. */
    kpca_status (*rebuild)(void *state, kpca_error *err);

    void (*archive)(void *state, kpca_archive *archive);

    /* Sets what was learned: the atoms, and whatever else applies. */
    void (*describe)(const void *state, kpca_filter_summary *summary);
} kpca_online_algorithm;

extern const kpca_online_algorithm kpca_auto_filter, kpca_klms, kpca_norma, kpca_knlms,
    kpca_multikernel, kpca_krls, kpca_krls_t;

#endif
