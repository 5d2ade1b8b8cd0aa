/* Twins: rows that are equal or nearly equal in their inputs, and alike in their targets, as the
 * repeated scans of one sample are. A row left out alone still has its twins in the fit. */
#ifndef KPCA_DIAGNOSE_TWINS_H
#define KPCA_DIAGNOSE_TWINS_H

#include "select/geometry.h"

typedef struct {
    size_t *groups;    /* For each row, the first row of its group. NULL if there are no twins. */
    size_t rows, sets; /* How many rows have a twin, and in how many groups. */
} kpca_twins;

/* The sample is sorted and scaled. `squares` may hold the squared distances between its rows, or
 * have no rows. The groups live in the arena. */
kpca_status kpca_find_twins(kpca_twins *twins, kpca_arena *arena, kpca_sample sample,
                            kpca_view squares, const kpca_runtime *runtime, kpca_error *err);

#endif
