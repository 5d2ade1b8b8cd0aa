/* One run over a table: select a candidate, fit it, and find out how far it can be trusted. */
#ifndef KPCA_DIAGNOSE_STUDY_H
#define KPCA_DIAGNOSE_STUDY_H

#include "diagnose/assessment.h"
#include "diagnose/explanation.h"
#include "diagnose/identities.h"
#include "diagnose/signal_test.h"

typedef enum {
    KPCA_MODEL_ONLY,
    KPCA_WITH_FINDINGS, /* Also the signal test, the rivals and the test rows. */
    KPCA_IN_FULL        /* Also a width for each estimator, and what the model learned. */
} kpca_depth;

/* The fits that a study compares. The first two are truncation, by kpca_variant. */
typedef enum {
    KPCA_RIVAL_RIDGE = KPCA_VARIANTS,
    KPCA_RIVAL_LINEAR,
    KPCA_RIVAL_GAUSSIAN, /* The plain Gaussian kernel's truncation, beside a learned kernel. */
    KPCA_RIVAL_OWN,      /* The model itself, which is also one of the others. */
    KPCA_RIVALS
} kpca_rival_index;

typedef struct {
    const kpca_regressor *fit; /* NULL if it was not fitted. */
    kpca_view test;            /* Its coded predictions of the test rows. */
    kpca_regressor owned_fit;
    kpca_matrix owned_test;
} kpca_rival;

/* Predicting the training rows' mean, for one target. */
typedef struct {
    double loo_error;
    kpca_errors test;
} kpca_mean_baseline;

/* It points into itself, so it must not be copied or moved. */
typedef struct {
    /* Given by the caller, and borrowed. */
    kpca_depth depth;
    kpca_problem problem;
    const size_t *order; /* The caller's row behind each sorted row. */
    const size_t *lines; /* For the caller's rows, or NULL. */
    kpca_sample test;    /* Its y stays as it is if `best` chooses the logarithm. */
    const size_t *test_lines;

    kpca_candidate candidate;
    kpca_twins twins;
    kpca_time_order time;
    kpca_fitted fitted;
    kpca_assessment assessment;

    /* From KPCA_WITH_FINDINGS on. Arrays have an entry for each target. */
    kpca_signal_verdict *signal;
    kpca_rival rivals[KPCA_RIVALS];
    kpca_mean_baseline *mean;
    double neighbours; /* The kernel's sum over a typical row's neighbours; NaN without a width. */

    /* KPCA_IN_FULL only. */
    kpca_importance importance;
    kpca_matrix gaussian_contributions; /* A column for each target. */
    double *gaussian_noise;             /* Its noise sd, for each target. */
    kpca_identities identities;
    size_t identity_counts[KPCA_VARIANTS]; /* The length of each right side. */

    kpca_arena arena;
} kpca_study;

/* Fills in the rest. The caller frees the study, whatever the outcome. */
kpca_status kpca_study_run(kpca_study *study, const kpca_runtime *runtime, kpca_error *err);
void kpca_study_free(kpca_study *study);

/* Whether the study tests for signal and compares its model with others. */
static inline bool kpca_study_is_judged(const kpca_study *study)
{
    return study->depth != KPCA_MODEL_ONLY && study->problem.targets.count > 0;
}

static inline const kpca_model *kpca_study_model(const kpca_study *study)
{
    return &study->fitted.regressor.model;
}

/* The decomposition that the model stands on. */
static inline const kpca_variant_result *kpca_study_result(const kpca_study *study)
{
    return &study->fitted.pipeline.variants[kpca_study_model(study)->variant];
}

/* The coded predictions behind the expected error. */
static inline kpca_view kpca_study_left_out(const kpca_study *study, kpca_measured who)
{
    return kpca_view_of(&study->assessment.measurement.predictions[who]);
}

/* Messages name a caller's row by its line, or else by its number. `lines` may be NULL. */
static inline const char *kpca_row_word(const size_t *lines)
{
    return lines ? "line" : "row";
}

static inline size_t kpca_line_of(const size_t *lines, size_t row)
{
    return lines ? lines[row] : row;
}

/* The same for sorted row k. */
static inline size_t kpca_study_line(const kpca_study *study, size_t k)
{
    return kpca_line_of(study->lines, study->order[k]);
}

/* ---- The steps that look for signal (signal_steps.c). ---- */

/* The shuffling test, before anything is tuned. Under `best` it is left to the next function. */
kpca_status kpca_test_study_signal(kpca_study *study, const kpca_runtime *runtime, kpca_error *err);

/* After the assessment: with learned widths, clearly beating the mean counts as signal too. */
kpca_status kpca_credit_learned_widths(kpca_study *study, const kpca_runtime *runtime,
                                       kpca_error *err);

/* ---- The steps that fit other models (rivals.c). ---- */

/* Before the model's own decomposition, so that two large ones are never held at once. */
kpca_status kpca_fit_separate_rivals(kpca_study *study, const kpca_runtime *runtime,
                                     kpca_error *err);

/* After it: the rivals that share it, the mean, and everybody's predictions of the test rows. */
kpca_status kpca_compare_rivals(kpca_study *study, const kpca_runtime *runtime, kpca_error *err);

/* A rival's errors on the test rows, for one target. */
kpca_errors kpca_test_errors(const kpca_study *study, size_t rival, size_t target);

/* The RMSE of the coded target, from predictions that the assessment has. */
double kpca_left_out_rmse(const kpca_study *study, kpca_measured who, size_t target);

/* The mean's expected error, or for classes the error rate of always naming the commonest. */
double kpca_error_of_mean(const kpca_study *study, size_t target);

#endif
