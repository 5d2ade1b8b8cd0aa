/* Memory that is allocated piece by piece, checked once and freed at once. */
#ifndef KPCA_BASE_ARENA_H
#define KPCA_BASE_ARENA_H

#include "base/matrix.h"

/* Start from {0}. After a failed allocation `failed` stays set, so allocate all that a step needs,
 * then check kpca_arena_status before using any of it. */
typedef struct {
    union kpca_arena_block *last;
    bool failed;
} kpca_arena;

/* All zeros. Never pass these to free or kpca_matrix_free. */
void *kpca_arena_alloc(kpca_arena *arena, size_t count, size_t size);
double *kpca_arena_doubles(kpca_arena *arena, size_t count);
size_t *kpca_arena_indices(kpca_arena *arena, size_t count);
kpca_matrix kpca_arena_matrix(kpca_arena *arena, size_t rows, size_t cols);

/* A copy of a view, and of some of its rows. Empty after a failure. */
kpca_matrix kpca_arena_copy(kpca_arena *arena, kpca_view source);
kpca_matrix kpca_arena_gather(kpca_arena *arena, kpca_view source, const size_t *rows,
                              size_t count);

/* A copy of a string; NULL for NULL. */
char *kpca_arena_string(kpca_arena *arena, const char *string);

/* 0, 1, ..., count - 1 */
size_t *kpca_arena_range(kpca_arena *arena, size_t count);

static inline kpca_status kpca_arena_status(const kpca_arena *arena, kpca_error *err)
{
    return arena->failed ? kpca_out_of_memory(err) : KPCA_OK;
}

void kpca_arena_free(kpca_arena *arena);

#endif
