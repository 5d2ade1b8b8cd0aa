/* The rows among which pivots are chosen: few enough that their part of F can be held. */
#ifndef KPCA_SPECTRUM_POOL_H
#define KPCA_SPECTRUM_POOL_H

#include "spectrum/pivots.h"

typedef struct {
    size_t count;
    size_t *rows;   /* Among the training rows. */
    double *weight; /* 1 / the chance of being drawn: weighted sums estimate sums over all rows. */
    double *residual; /* Kept current as pivots are added. */
    kpca_matrix x, f;
} kpca_pool;

/* About this many rows make a pool for up to `pivots` pivots. */
size_t kpca_pool_size(size_t pivots);

/* Draws a pool with room for `columns` columns of F, and fills those of the pivots so far. The
 * caller frees it, whatever the outcome. */
kpca_status kpca_pool_draw(kpca_pool *pool, kpca_pivots *pivots, size_t columns,
                           const kpca_runtime *runtime, kpca_error *err);
void kpca_pool_free(kpca_pool *pool);

/* Fills the pool's columns of F from `first` to the last pivot, and lowers its residuals. */
kpca_status kpca_pool_update(kpca_pool *pool, const kpca_pivots *pivots, size_t first,
                             const kpca_runtime *runtime, kpca_error *err);

#endif
