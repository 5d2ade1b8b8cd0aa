/* For each row, the widest gap among the distances to its nearest rows. Rows before a wide gap are
 * far closer to it than any other. */
#ifndef KPCA_DIAGNOSE_NEIGHBOURS_H
#define KPCA_DIAGNOSE_NEIGHBOURS_H

#include "base/arena.h"
#include "base/runtime.h"

enum {
    KPCA_MOST_TWINS = 64
};

typedef struct {
    double ratio;    /* The distance after the gap over the one before; 0 if there is no gap. */
    size_t size;     /* The rows before the gap, with the row itself. */
    size_t first;    /* The lowest of them. */
    size_t nearest;  /* The nearest row, */
    size_t outsider; /* and the nearest after the gap. */
    double
        dimension; /* How fast the rows after the gap multiply with the distance; NaN if unknown. */
} kpca_gap;

/* Among the listed rows of x, which all differ; it reorders the list. `gaps` is indexed by the row.
 * `squares` may hold the squared distances, or have no rows. At most `most` rows stand before a
 * gap. Many rows are searched in cells of near rows, so a few neighbours are missed. */
kpca_status kpca_find_gaps(kpca_gap *gaps, kpca_view x, kpca_view squares, size_t *rows,
                           size_t count, size_t most, const kpca_runtime *runtime, kpca_error *err);

#endif
