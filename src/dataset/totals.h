/* Rows that sum up the rows above them. */
#ifndef KPCA_DATASET_TOTALS_H
#define KPCA_DATASET_TOTALS_H

#include "dataset/layout.h"

/* The numbers or dates of one column so far. Start from {0}. */
typedef struct {
    double sum;
    size_t count;
} kpca_running_sum;

static inline void kpca_add_to_sum(kpca_running_sum *running, const kpca_cell *cell)
{
    if (cell->kind != KPCA_CELL_MISSING && cell->kind != KPCA_CELL_WORD) {
        running->sum += cell->value;
        running->count++;
    }
}

typedef enum {
    KPCA_LABEL_NONE,
    KPCA_LABEL_SUM,
    KPCA_LABEL_MEAN
} kpca_summary_label;

/* What the first filled field, of which there must be one, says; *column is its place. */
kpca_summary_label kpca_label_of(const kpca_record *record, size_t *column);

/* Whether the record's numbers are mostly what the label says, to their printed digits. The record
 * must fit the layout. */
bool kpca_adds_up(const kpca_record *record, kpca_summary_label label, const kpca_layout *layout,
                  const kpca_running_sum *sums);

#endif
