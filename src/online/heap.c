#include "online/heap.h"

#include "base/memory.h"

static bool make_room(kpca_heap *arena)
{
    if (arena->count == arena->capacity) {
        const size_t capacity = 2 * arena->capacity + 32;
        void **blocks = kpca_realloc(arena->blocks, capacity, sizeof *blocks);
        if (!blocks) {
            return false;
        }
        arena->blocks = blocks;
        arena->capacity = capacity;
    }
    return true;
}

void *kpca_heap_alloc(kpca_heap *arena, size_t count, size_t size)
{
    void *block = !arena->failed && make_room(arena) ? kpca_alloc(count, size) : NULL;
    if (block) {
        arena->blocks[arena->count++] = block;
    }
    arena->failed = !block;
    return block;
}

double *kpca_heap_doubles(kpca_heap *arena, size_t count)
{
    return kpca_heap_alloc(arena, count, sizeof(double));
}

void kpca_heap_free(kpca_heap *arena)
{
    for (size_t i = 0; i < arena->count; i++) {
        free(arena->blocks[i]);
    }
    free(arena->blocks);
    *arena = (kpca_heap){0};
}
