/* The paper's open question: do kernel principal components help an adaptive filter, and does
 * centering them? In each trial a first block of the five clusters' inputs gives the atoms and the
 * components. Then filters start from zero on a stream of new samples, and are scored
 * against psi. */
#ifndef KPCA_EXPERIMENT_LEARNING_H
#define KPCA_EXPERIMENT_LEARNING_H

#include "experiment/experiment.h"

enum {
    KPCA_LEARNING_TRIALS = 20, /* Unless --trials is given. */
    KPCA_LEARNING_BLOCK = 500,
    KPCA_LEARNING_ATOMS = 100,
    KPCA_LEARNING_SAMPLES = 3000,
    KPCA_LEARNING_SIZES = 4,
    KPCA_LEARNING_POINTS = 15,
    KPCA_EARLY_SAMPLES = 200,
    KPCA_LATE_SAMPLES = 1500
};

/* The numbers of components, and the samples after which each stretch of a curve ends. */
extern const size_t kpca_learning_sizes[KPCA_LEARNING_SIZES];
extern const size_t kpca_learning_ends[KPCA_LEARNING_POINTS];

/* The centered filters have an intercept. */
typedef enum {
    KPCA_RLS_UNCENTERED,
    KPCA_RLS_INTERCEPT, /* On uncentered components and a constant. */
    KPCA_RLS_CENTERED,
    KPCA_NLMS_UNCENTERED,
    KPCA_NLMS_CENTERED,
    KPCA_KNLMS_ON_ATOMS, /* NLMS on the kernel values themselves. It has only the last size. */
    KPCA_LEARNERS
} kpca_learner;

/* "rls_uncentered" and so on. */
const char *kpca_learner_name(kpca_learner learner);

static inline size_t kpca_first_size(kpca_learner learner)
{
    return learner == KPCA_KNLMS_ON_ATOMS ? KPCA_LEARNING_SIZES - 1 : 0;
}

/* RMSEs against psi, as medians over the trials. */
typedef struct {
    double stretches[KPCA_LEARNING_POINTS];
    double early, late; /* Over the first and the last samples. */
    double step;        /* For NLMS, the one of a few with the least late error; else NaN. */
} kpca_learning_curve;

typedef struct kpca_learning {
    size_t trials;
    kpca_learning_curve curves[KPCA_LEARNERS][KPCA_LEARNING_SIZES];

    /* By how many dB the late error falls, with all components. */
    double gain_of_components;    /* From KNLMS to centered NLMS. */
    double gain_of_centering;     /* From uncentered to centered RLS. */
    double gain_beyond_intercept; /* From uncentered RLS with an intercept to centered RLS. */
} kpca_learning;

/* The options have been checked, and have the Gaussian kernel. */
kpca_status kpca_learning_run(kpca_learning *learning, const kpca_experiment_options *options,
                              size_t trials, const kpca_runtime *runtime, kpca_error *err);

/* For kpca_learning_run: one trial's curves, before the medians and the choice of a step. */
enum {
    KPCA_LEARNING_STEPS = 5
};

typedef struct {
    kpca_learning_curve curves[KPCA_LEARNERS][KPCA_LEARNING_SIZES][KPCA_LEARNING_STEPS];
} kpca_learning_trial;

/* RLS has no step, and fills all places for one alike. */
kpca_status kpca_learning_trial_run(kpca_learning_trial *trial,
                                    const kpca_experiment_options *options, size_t index,
                                    kpca_error *err);

#endif
