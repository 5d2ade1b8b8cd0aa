/* Checked allocation. Every function returns NULL on overflow or failure; release with free. */
#ifndef KPCA_BASE_MEMORY_H
#define KPCA_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

/* Zeroed; a count of 0 still gives a pointer. */
void *kpca_alloc(size_t count, size_t size);

/* As realloc: after a failure `block` is untouched. */
void *kpca_realloc(void *block, size_t count, size_t size);

void *kpca_duplicate(const void *block, size_t count, size_t size);
char *kpca_duplicate_string(const char *string);

#endif
