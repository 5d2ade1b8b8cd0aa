#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

static bool too_large(size_t count, size_t size)
{
    return size != 0 && count > PTRDIFF_MAX / size;
}

/* Large matrices are walked with long strides, which huge pages spare most TLB misses. */
static void prefer_huge_pages(char *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20;
    if (bytes >= 2 * huge_page) {
        const size_t skip = huge_page - (uintptr_t)block % huge_page;
        (void)madvise(block + skip, (bytes - skip) / huge_page * huge_page, MADV_HUGEPAGE);
    }
#else
    (void)block;
    (void)bytes;
#endif
}

void *kpca_alloc(size_t count, size_t size)
{
    if (too_large(count, size)) {
        return NULL;
    }
    const size_t bytes = count * size;
    void *block = calloc(bytes ? bytes : 1, 1);
    if (block) {
        prefer_huge_pages(block, bytes);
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
