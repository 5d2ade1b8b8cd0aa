/* Rows sorted by their values. Samples, pivots and permutations pick rows by position, so an
 * analysis of sorted rows cannot depend on the order of the file. */
#ifndef KPCA_ANALYSIS_ROW_ORDER_H
#define KPCA_ANALYSIS_ROW_ORDER_H

#include "analysis/pipeline.h"

/* A new list of the rows, by inputs and then by target; NULL if memory runs out. */
size_t *kpca_sort_rows(kpca_sample sample);

typedef struct {
    size_t *order; /* Row j here was row order[j]. */
    kpca_matrix x, y, signal;
} kpca_sorted_sample;

/* Points *sample at a sorted copy of itself. The caller frees that, whatever the outcome. */
kpca_status kpca_sort_sample(kpca_sorted_sample *sorted, kpca_sample *sample, kpca_error *err);
void kpca_sorted_sample_free(kpca_sorted_sample *sorted);

#endif
