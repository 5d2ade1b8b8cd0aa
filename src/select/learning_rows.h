/* The rows from which a likelihood learns a kernel. What these functions make lives in
 * the arena. */
#ifndef KPCA_SELECT_LEARNING_ROWS_H
#define KPCA_SELECT_LEARNING_ROWS_H

#include "regression/sample.h"
#include "regression/targets.h"

typedef struct {
    kpca_sample sample; /* Sorted; x is filled and standardized. Groups may be of any size. */
    kpca_row_list observations; /* Its rows less the copies. */
    kpca_targets targets;
    uint64_t seed;
} kpca_learning_rows;

/* At most `most` observations at random, with y centered; `means` gets what was taken from its
 * columns, unless it is NULL. A group whose rows all have the same targets is one observation. The
 * sample has groups only if some of its rows still share one. */
kpca_sample kpca_draw_learning_rows(kpca_arena *arena, const kpca_learning_rows *rows, size_t most,
                                    double *means);

/* The column along which the targets change least from one row to the next, or SIZE_MAX if none
 * does so much less than chance would have it. */
size_t kpca_find_leading_input(kpca_arena *arena, kpca_sample sample);

/* For each column of x, the share of the targets' variance that it explains alone, less what chance
 * could give. NULL if memory is short. */
double *kpca_lone_effects(kpca_arena *arena, kpca_sample sample);

#endif
