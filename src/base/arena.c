#include "base/arena.h"

#include "base/memory.h"

#include <limits.h>
#include <string.h>

/* Stands before each piece, and keeps it aligned for any type. */
typedef union kpca_arena_block {
    union kpca_arena_block *previous;
    max_align_t alignment;
} block;

void *kpca_arena_alloc(kpca_arena *arena, size_t count, size_t size)
{
    const bool fits = size == 0 || count <= (SIZE_MAX - sizeof(block)) / size;
    block *piece = fits && !arena->failed ? kpca_alloc(1, sizeof(block) + count * size) : NULL;
    if (!piece) {
        arena->failed = true;
        return NULL;
    }
    piece->previous = arena->last;
    arena->last = piece;
    return piece + 1;
}

double *kpca_arena_doubles(kpca_arena *arena, size_t count)
{
    return kpca_arena_alloc(arena, count, sizeof(double));
}

size_t *kpca_arena_indices(kpca_arena *arena, size_t count)
{
    return kpca_arena_alloc(arena, count, sizeof(size_t));
}

kpca_matrix kpca_arena_matrix(kpca_arena *arena, size_t rows, size_t cols)
{
    arena->failed = arena->failed || rows > INT_MAX || cols > INT_MAX; /* BLAS takes int. */
    double *data = kpca_arena_alloc(arena, rows, cols * sizeof *data);
    return data ? (kpca_matrix){data, rows, cols} : (kpca_matrix){0};
}

kpca_matrix kpca_arena_copy(kpca_arena *arena, kpca_view source)
{
    const kpca_matrix copy = kpca_arena_matrix(arena, source.rows, source.cols);
    if (copy.data) {
        kpca_view_copy_to(source, copy.data, copy.rows);
    }
    return copy;
}

kpca_matrix kpca_arena_gather(kpca_arena *arena, kpca_view source, const size_t *rows, size_t count)
{
    const kpca_matrix copy = kpca_arena_matrix(arena, count, source.cols);
    if (copy.data) {
        kpca_view_gather_to(source, rows, count, copy.data);
    }
    return copy;
}

char *kpca_arena_string(kpca_arena *arena, const char *string)
{
    char *copy = string ? kpca_arena_alloc(arena, strlen(string) + 1, 1) : NULL;
    return copy ? memcpy(copy, string, strlen(string) + 1) : NULL;
}

size_t *kpca_arena_range(kpca_arena *arena, size_t count)
{
    size_t *range = kpca_arena_indices(arena, count);
    for (size_t i = 0; range && i < count; i++) {
        range[i] = i;
    }
    return range;
}

void kpca_arena_free(kpca_arena *arena)
{
    while (arena->last) {
        block *previous = arena->last->previous;
        free(arena->last);
        arena->last = previous;
    }
    arena->failed = false;
}
