/* The views compete in rounds, on more rows each time, and each round starts from the last. A
 * view that falls far behind drops out. */
#ifndef KPCA_SELECT_LEARNER_H
#define KPCA_SELECT_LEARNER_H

#include "select/best.h"
#include "select/likelihood.h"

enum {
    KPCA_MOST_BLOCKS = 32
};

typedef struct {
    kpca_arena arena;
    kpca_input_view view;
    kpca_likelihood_form form;
    double *logs;
    double cost;
} kpca_view_search;

typedef enum {
    KPCA_ROUND_FROM_SCRATCH,
    KPCA_ROUND_COST_ONLY,
    KPCA_ROUND_REFINE
} kpca_round_kind;

/* Start from {.rows, .scope}. It points into itself, so it must not be moved. */
typedef struct {
    const kpca_learning_rows *rows;
    kpca_kernel_scope scope;
    kpca_arena arena;
    kpca_sample all, some, pilot; /* Each is drawn from the one before. */
    double *means;                /* Of the targets, which those hold centered. */
    kpca_view_search searches[KPCA_VIEWS];
    size_t running_count;
    kpca_view_search *running[KPCA_VIEWS];
    kpca_view_search *leader;

    kpca_round_kind kind; /* Of the round at hand. */
    kpca_sample blocks[KPCA_MOST_BLOCKS];
    size_t block_count, block_rows;
    double tolerance;
} kpca_learner;

/* Searches each view on a few rows, and names a leader. It starts from scratch, unless `start` has
 * had its pilot on the same inputs. */
kpca_status kpca_learner_pilot(kpca_learner *learner, const kpca_learner *start,
                               kpca_runtime runtime, kpca_error *err);

/* After the pilot, refines the kernel on all the rows, or on blocks of them. */
kpca_status kpca_learner_finish(kpca_learner *learner, kpca_runtime runtime, kpca_error *err);

/* Two columns for the rows `some`: the one target, and the leader's prediction of it from the other
 * rows. The predictions are NaN if the kernel matrix has no factor. */
kpca_matrix kpca_learner_left_out(kpca_arena *arena, const kpca_learner *learner);

void kpca_learner_free(kpca_learner *learner);

#endif
