/* For each row, the widest gap among the distances to its nearest rows. Rows before a wide gap are
 * far closer to it than any other. */
#ifndef KPCA_DIAGNOSE_NEIGHBOURS_H
#define KPCA_DIAGNOSE_NEIGHBOURS_H

#include "base/arena.h"
#include "base/runtime.h"

enum {
    KPCA_MOST_TWINS = 64,
    KPCA_NEAREST = 3
};

typedef struct {
    double ratio;     /* The distance after the gap over the one before; 0 if there is no gap. */
    double radius;    /* The distance before it. */
    bool by_target;   /* The gap is where the targets stop being equal, and may be narrow. */
    size_t size;      /* The rows before the gap, with the row itself. */
    size_t first;     /* The lowest of them. */
    size_t outsider;  /* The nearest row after the gap. */
    double dimension; /* How fast the rows after the gap multiply with the distance, or NaN. */
    size_t nearest[KPCA_NEAREST];
    double distances[KPCA_NEAREST]; /* Of those; infinite where there are too few rows. */
} kpca_gap;

typedef struct {
    kpca_view x;
    kpca_view squares; /* The squared distances between the rows of x, or no rows. */
    kpca_view y;       /* Targets that are seldom equal by chance, or no columns. */
    size_t *rows;      /* Those to search among, which all differ. They get reordered. */
    size_t count;
    size_t most; /* Rows before a gap. */
} kpca_gap_request;

/* `gaps` is indexed by the row. Many rows are searched in cells of near rows, so a few neighbours
 * are missed. */
kpca_status kpca_find_gaps(kpca_gap *gaps, kpca_gap_request request, const kpca_runtime *runtime,
                           kpca_error *err);

#endif
