/* Blocks of memory that are freed together. A filter takes all its memory from one arena when it is
 * made, so that a step never allocates. */
#ifndef KPCA_ONLINE_HEAP_H
#define KPCA_ONLINE_HEAP_H

#include <stdbool.h>
#include <stddef.h>

/* Start from {0}. After a failed allocation `failed` stays set and every later one gives NULL, so
 * check once, before using any block. */
typedef struct {
    void **blocks;
    size_t count, capacity;
    bool failed;
} kpca_heap;

/* Zeroed. */
void *kpca_heap_alloc(kpca_heap *arena, size_t count, size_t size);
double *kpca_heap_doubles(kpca_heap *arena, size_t count);

void kpca_heap_free(kpca_heap *arena);

#endif
