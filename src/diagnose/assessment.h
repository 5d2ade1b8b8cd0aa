/* The error to expect on new rows. It is leave-one-out where that is sound, and otherwise comes
 * from leaving out groups, from folds, or from predicting forward in time. */
#ifndef KPCA_DIAGNOSE_ASSESSMENT_H
#define KPCA_DIAGNOSE_ASSESSMENT_H

#include "diagnose/folds.h"
#include "diagnose/twins.h"

typedef enum {
    KPCA_BY_LEAVE_ONE_OUT,
    KPCA_BY_GROUPS,
    KPCA_BY_FOLDS,
    KPCA_BY_FORWARD
} kpca_error_source;

const char *kpca_error_source_name(kpca_error_source source);

/* Whose predictions are measured. The last two are measured only beside truncation. */
typedef enum {
    KPCA_OF_MODEL,
    KPCA_OF_MEAN,
    KPCA_OF_RIDGE,
    KPCA_OF_LINEAR,
    KPCA_MEASURED
} kpca_measured;

typedef struct {
    kpca_error_source source;
    const size_t *units; /* The groups or twins that were left out together, or NULL. */
    size_t folds;        /* 0 if a formula served. */
    bool chose_again;    /* Whether each fold made every choice again. */

    /* Coded predictions of the training rows while they were left out, or NaN; or empty. */
    kpca_matrix predictions[KPCA_MEASURED];
} kpca_measurement;

/* What the order of the rows in time is known from. */
typedef struct {
    const double *times; /* For each sorted row; NULL if the rows show no sign of an order. */
    const kpca_input_span *input; /* The date, or an input that drifts; NULL under `ordered`. */
} kpca_time_order;

/* A target's headline error on rows left out at random, and on later rows. */
typedef struct {
    double at_random, forward;
} kpca_order_errors;

typedef struct {
    kpca_measurement measurement;
    kpca_errors *errors; /* The model's, for each target. */
    bool twins_matter;
    kpca_order_errors *order_errors; /* For each target; 0 unless an undeclared order matters. */
    kpca_arena arena;
} kpca_assessment;

typedef struct {
    const kpca_problem *problem;
    const kpca_candidate *candidate;
    const kpca_fitted *fitted;
    kpca_twins twins;
    kpca_time_order time;
    bool with_rivals;
    bool every_row; /* Predict every row, even where a sample of them would do. */
} kpca_assessment_request;

/* Whether the fit's own criterion is the RMSE with these units left out, so that no predictions are
 * needed for it. */
static inline bool kpca_criterion_is_error(const kpca_problem *problem, const size_t *units)
{
    return units == problem->sample.groups && problem->targets.classes == 0 &&
           !problem->targets.log;
}

/* The caller frees the assessment, whatever the outcome. */
kpca_status kpca_assess(kpca_assessment *assessment, const kpca_assessment_request *request,
                        const kpca_runtime *runtime, kpca_error *err);
void kpca_assessment_free(kpca_assessment *assessment);

/* One target's errors from a matrix of predictions of all the targets. */
kpca_errors kpca_errors_of(const kpca_model *model, kpca_view y, kpca_view predictions,
                           size_t target);

/* order[k] is the caller's row behind sorted row k. Check the arena's status (time_order.c). */
kpca_time_order kpca_find_time_order(kpca_arena *arena, const kpca_problem *problem,
                                     const size_t *order);

/* A new matrix: for each row, the mean of y over the rows outside its unit (measurement.c). */
kpca_status kpca_mean_left_out(kpca_matrix *predictions, kpca_view y, const size_t *units,
                               kpca_error *err);

/* On many rows, a sample of the twins shows cheaply whether leaving them out together may raise the
 * squared error by a tenth (measurement.c). */
kpca_status kpca_screen_twins(bool *may_matter, const kpca_assessment_request *request,
                              const kpca_runtime *runtime, kpca_error *err);

/* These fill a measurement whose source, units and chose_again are set (measurement.c). */
kpca_status kpca_measure_by_formula(kpca_measurement *measurement,
                                    const kpca_assessment_request *request,
                                    const kpca_runtime *runtime, kpca_error *err);
kpca_status kpca_measure_by_folds(kpca_measurement *measurement, kpca_folds folds,
                                  const kpca_assessment_request *request,
                                  const kpca_runtime *runtime, kpca_error *err);
void kpca_measurement_free(kpca_measurement *measurement);

#endif
