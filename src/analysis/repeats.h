/* Rows that repeat others. Copies of one observation would pass for signal. */
#ifndef KPCA_ANALYSIS_REPEATS_H
#define KPCA_ANALYSIS_REPEATS_H

#include "analysis/pipeline.h"

typedef struct {
    size_t distinct_inputs; /* Different x. */
    size_t distinct_rows;   /* Different (x, y). */
    size_t *rows;           /* The first of each of those, ascending. */
    bool by_chance; /* Inputs and target take so few values that separate observations coincide. */
} kpca_repeats;

/* The caller frees repeats->rows, whatever the outcome. */
kpca_status kpca_find_repeats(kpca_repeats *repeats, kpca_sample sample, kpca_error *err);

#endif
