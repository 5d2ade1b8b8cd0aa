/* How targets become the columns that are fitted, and how fitted columns become answers.
 *
 * A numeric target is one column, or its logarithm. Two classes are one column, -1 and +1. More
 * classes have a column each, +1 for the class and -1 for the others, and share one d or rho. */
#ifndef KPCA_REGRESSION_TARGETS_H
#define KPCA_REGRESSION_TARGETS_H

#include "base/matrix.h"

typedef struct {
    size_t count;   /* Of targets; 1 for classes. */
    size_t classes; /* 0 for numbers. */
    bool log;
} kpca_targets;

/* The columns of one target, and of all. */
static inline size_t kpca_target_width(kpca_targets targets)
{
    return targets.classes > 2 ? targets.classes : 1;
}

static inline size_t kpca_target_columns(kpca_targets targets)
{
    return targets.count * kpca_target_width(targets);
}

static inline kpca_view kpca_columns_of_target(kpca_targets targets, kpca_view coded, size_t target)
{
    return kpca_view_cols(coded, target * kpca_target_width(targets), kpca_target_width(targets));
}

/* Codes y, which has a column for each target, into `coded`. Class number `classes`, a class never
 * seen, matches no prediction. */
void kpca_code_targets(kpca_targets targets, kpca_view y, kpca_matrix *coded);

/* The class that row i's scores point to. */
size_t kpca_predicted_class(kpca_view scores, size_t i);

/* The class that row i was coded from. */
size_t kpca_coded_class(kpca_targets targets, kpca_view coded, size_t i);

/* Row i of one target in its own units, or its class number. */
double kpca_target_value(kpca_targets targets, kpca_view coded, size_t i);

/* The mean of y is above exp of the mean of ln y. This is the factor that makes up for it, from
 * predictions of ln y for rows left out; 1 for a target that is not a logarithm. */
double kpca_mean_factor(kpca_targets targets, kpca_view coded, kpca_view predicted);

/* A numeric prediction in the target's units. */
double kpca_decode_prediction(kpca_targets targets, double predicted, double mean_factor);

/* In the target's units; for classes, on the coded columns. NaN where undefined. */
typedef struct {
    double rmse, mae, r2;
    double error_rate; /* Classes only. */
    size_t rows;       /* That had a prediction. */
} kpca_errors;

kpca_errors kpca_no_errors(void);

/* Of one target's columns. Rows whose prediction is NaN are passed over. */
kpca_errors kpca_measure_errors(kpca_targets targets, kpca_view coded, kpca_view predicted,
                                double mean_factor);

/* The same for a numeric target in its own units, which need have no logarithm. */
kpca_errors kpca_measure_against_raw(kpca_targets targets, kpca_view y, kpca_view predicted,
                                     double mean_factor);

/* The one figure that stands for a fit: the error rate for classes, otherwise the RMSE. */
double kpca_headline_error(kpca_targets targets, kpca_errors errors);

/* softmax(sharpness * scores) for row i; class k goes to out[k * stride]. */
void kpca_class_probabilities(kpca_targets targets, double sharpness, kpca_view scores, size_t i,
                              double *out, size_t stride);

/* The sharpness with the least log-loss on predictions for rows left out. */
double kpca_choose_sharpness(kpca_targets targets, kpca_view coded, kpca_view predicted);

/* The mean of -ln p(true class), over the rows that have a prediction and a known class. */
double kpca_log_loss(kpca_targets targets, double sharpness, kpca_view coded, kpca_view predicted);

#endif
