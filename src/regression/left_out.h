/* What a fit would predict for its own rows had they been left out, without refitting. With hat
 * matrix H and residuals e, a group g left out together has the residuals (I - H_gg)^-1 e_g. That
 * is exact for ridge, and for truncation if the components are held fixed. */
#ifndef KPCA_REGRESSION_LEFT_OUT_H
#define KPCA_REGRESSION_LEFT_OUT_H

#include "regression/estimator.h"
#include "regression/sample.h"

enum {
    KPCA_LARGEST_GROUP = 1000 /* Past this, the formula costs more than refitting. */
};

/* The left-out residuals of a group's columns of y, which are the targets' from `first_column` on.
 * They stand in the group's scratch, column by column. NULL if I - H_gg is singular to rounding. */
const double *kpca_leave_group_out(const kpca_projected *of, kpca_setting setting,
                                   size_t first_column, const kpca_group_block *group);

/* Adds a sweep's KPCA_SUM_GROUP_SQUARES. */
kpca_status kpca_sweep_groups(kpca_sweep *sweep, const kpca_grouping *grouping,
                              const kpca_runtime *runtime, kpca_error *err);

/* For the rows of a grouping, writes the predictions with each group left out, or NaN where the
 * formula fails, and, unless its data is NULL, each row's leverage for each target. There is one
 * setting for each target. */
kpca_status kpca_predict_left_out(const kpca_projected *of, const kpca_setting *settings,
                                  const kpca_grouping *grouping, kpca_matrix predictions,
                                  kpca_matrix leverages, const kpca_runtime *runtime,
                                  kpca_error *err);

#endif
