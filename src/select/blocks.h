/* Blocks of neighbouring rows. On many rows the sum of their likelihoods stands in for the whole:
 * it is far cheaper, and it sees the rows as densely as a leaf will. */
#ifndef KPCA_SELECT_BLOCKS_H
#define KPCA_SELECT_BLOCKS_H

#include "base/runtime.h"
#include "regression/sample.h"

typedef struct {
    size_t count, rows; /* At most so many blocks, of at most so many rows. */
} kpca_block_plan;

/* Writes the blocks, which live in the arena, and sets *count. They are spread evenly over the
 * sample, and `places` says where each of its rows lies. With `mixed_only`, blocks in which the
 * targets hardly vary are passed over. */
kpca_status kpca_find_blocks(kpca_sample *blocks, size_t *count, kpca_arena *arena,
                             kpca_block_plan plan, kpca_sample sample, kpca_view places,
                             bool mixed_only, const kpca_runtime *runtime, kpca_error *err);

#endif
