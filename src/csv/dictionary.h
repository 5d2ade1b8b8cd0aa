/* Distinct strings, numbered from 0 in the order of their first appearance. */
#ifndef KPCA_CSV_DICTIONARY_H
#define KPCA_CSV_DICTIONARY_H

#include "base/text.h"

#include <stdint.h>

#define KPCA_NOT_FOUND SIZE_MAX

/* Start from {0}. */
typedef struct {
    kpca_text strings; /* Each with its NUL. */
    size_t *offsets;
    uint32_t *slots; /* An open-addressed table of numbers plus 1. */
    size_t count, slot_count;
} kpca_dictionary;

/* The string's number, new or not; KPCA_NOT_FOUND if memory runs out. */
size_t kpca_dictionary_add(kpca_dictionary *dictionary, const char *string);
size_t kpca_dictionary_find(const kpca_dictionary *dictionary, const char *string);
void kpca_dictionary_free(kpca_dictionary *dictionary);

/* Valid until the next string is added. */
static inline const char *kpca_dictionary_at(const kpca_dictionary *dictionary, size_t number)
{
    return dictionary->strings.data + dictionary->offsets[number];
}

#endif
