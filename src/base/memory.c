#include "base/memory.h"

#include "base/linux.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool too_large(size_t count, size_t size)
{
    return size != 0 && count > PTRDIFF_MAX / size;
}

void *kpca_alloc(size_t count, size_t size)
{
    if (too_large(count, size)) {
        return NULL;
    }
    const size_t bytes = count * size;
    void *block = calloc(bytes ? bytes : 1, 1);
    if (block) { /* Large matrices are walked with long strides, which miss the TLB. */
        kpca_prefer_huge_pages(block, bytes);
    }
    return block;
}

void *kpca_realloc(void *block, size_t count, size_t size)
{
    if (too_large(count, size)) {
        return NULL;
    }
    const size_t bytes = count * size;
    return realloc(block, bytes ? bytes : 1);
}

void *kpca_duplicate(const void *block, size_t count, size_t size)
{
    void *copy = kpca_alloc(count, size);
    if (copy && count > 0) {
        memcpy(copy, block, count * size);
    }
    return copy;
}

char *kpca_duplicate_string(const char *string)
{
    return kpca_duplicate(string, strlen(string) + 1, 1);
}
