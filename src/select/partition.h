/* Splits rows into parts of equal size that are each close together, by a tree of planes. */
#ifndef KPCA_SELECT_PARTITION_H
#define KPCA_SELECT_PARTITION_H

#include "base/matrix.h"
#include "base/runtime.h"

typedef struct {
    size_t count;
    size_t *rows;    /* Ascending. */
    double *weights; /* This part's share of each row's prediction; a row's shares add up to 1. */
} kpca_part;

typedef struct {
    size_t count;
    kpca_part *parts;
    kpca_matrix splits; /* As in model/leaves.h. */
} kpca_partition;

/* Parts of at most about `most_rows` >= 16 rows. Each side of a plane also takes the rows just
 * beyond it: at most the share `overlap` <= 0.1 of the rows that are split. The caller frees the
 * partition, whatever the outcome. */
kpca_status kpca_partition_rows(kpca_partition *partition, kpca_view x, size_t most_rows,
                                double overlap, const kpca_runtime *runtime, kpca_error *err);
void kpca_partition_free(kpca_partition *partition);

#endif
