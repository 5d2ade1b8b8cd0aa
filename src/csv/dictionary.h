/* Ways to find a string: exactly, or by other spellings of it. Start each from {0}. */
#ifndef KPCA_CSV_DICTIONARY_H
#define KPCA_CSV_DICTIONARY_H

#include "base/text.h"

#include <stdint.h>

#define KPCA_NOT_FOUND SIZE_MAX

typedef struct {
    size_t offset;
    double value; /* For the dictionary's owner to use; 0 at first. */
} kpca_entry;

/* Distinct strings, numbered from 0 in the order of their first appearance. */
typedef struct {
    kpca_text strings; /* Each with its NUL. */
    kpca_entry *entries;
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
    return dictionary->strings.data + dictionary->entries[number].offset;
}

typedef enum {
    KPCA_EXACT,
    KPCA_SIMILAR,
    KPCA_LOOSE
} kpca_likeness;

/* Finds columns or levels by a key for each likeness. A key that two of them share finds none. */
typedef struct {
    kpca_dictionary keys[KPCA_LOOSE + 1];
} kpca_index;

/* False if memory runs out. */
bool kpca_index_add(kpca_index *index, kpca_likeness likeness, const char *key, size_t owner);
size_t kpca_index_find(const kpca_index *index, kpca_likeness likeness, const char *key);
void kpca_index_free(kpca_index *index);

#endif
