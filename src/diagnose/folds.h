/* Real refits: each fold's rows are held out while a model is fitted to the others. */
#ifndef KPCA_DIAGNOSE_FOLDS_H
#define KPCA_DIAGNOSE_FOLDS_H

#include "select/fit.h"

typedef struct {
    size_t *of_row; /* Each row's fold. Only those below `count` are ever held out. */
    size_t count;
    bool forward;        /* A fold learns only from higher ones, which hold the earlier rows. */
    size_t most_learned; /* If not 0, it learns from at most so many rows. */
} kpca_folds;

/* These keep each unit in one fold; NULL units are single rows. There are no more folds than units.
 * Check the arena's status. */

/* At random, with the classes spread evenly. */
kpca_folds kpca_random_folds(kpca_arena *arena, const kpca_problem *problem, const size_t *units,
                             size_t count);

/* The later half of the rows, by `times`, in blocks. Rows of one time stay together, so there
 * may be fewer blocks than `count`, or none. */
kpca_folds kpca_forward_folds(kpca_arena *arena, const double *times, size_t n, const size_t *units,
                              size_t count);

typedef struct {
    size_t fold;
    kpca_row_list held;
    kpca_sample held_sample; /* In the table's units. */
    kpca_problem problem;    /* Of the rows that it learned from. */
    kpca_candidate candidate;
    kpca_fitted fitted;
    bool usable; /* False if those rows allow no fit, as when their inputs are all equal. */
} kpca_refit;

typedef struct {
    const kpca_problem *problem;
    const kpca_candidate *chosen; /* The kernel to keep; NULL to make every choice again. */
    kpca_folds folds;
    bool with_ridge;
    /* Called for each fold, perhaps for several at once. */
    kpca_status (*visit)(void *state, const kpca_refit *refit, const kpca_task *task);
    void *state;
} kpca_fold_plan;

kpca_status kpca_visit_folds(kpca_fold_plan plan, const kpca_runtime *runtime, kpca_error *err);

/* Least squares on the problem's inputs. It is left unfitted where they are too many, or are a
 * precomputed kernel. The caller frees it, whatever the outcome (linear.c). */
kpca_status kpca_fit_linear(kpca_regressor *linear, const kpca_problem *problem,
                            const kpca_runtime *runtime, kpca_error *err);

#endif
