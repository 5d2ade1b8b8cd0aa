/* Ways to find a string: exactly, or by other spellings of it. Start each from {0}. Their memory
 * comes from an arena, so check that before relying on what was added. */
#ifndef KPCA_CSV_DICTIONARY_H
#define KPCA_CSV_DICTIONARY_H

#include "base/arena.h"

#include <stdint.h>

#define KPCA_NOT_FOUND SIZE_MAX

typedef struct {
    const char *text;
    double value; /* For the dictionary's owner to use; 0 at first. */
} kpca_entry;

/* Distinct strings, numbered from 0 in the order of their first appearance. */
typedef struct {
    kpca_entry *entries;
    uint32_t *slots; /* An open-addressed table of numbers plus 1. */
    size_t count, slot_count;
    char *spare; /* Strings are packed into blocks. The last has `room` bytes left here. */
    size_t room;
} kpca_dictionary;

/* The string's number, new or not; KPCA_NOT_FOUND if memory runs out. */
size_t kpca_dictionary_add(kpca_dictionary *dictionary, const char *string, kpca_arena *arena);
size_t kpca_dictionary_find(const kpca_dictionary *dictionary, const char *string);

typedef enum {
    KPCA_EXACT,
    KPCA_SIMILAR,
    KPCA_LOOSE
} kpca_likeness;

/* Finds columns or levels by a key for each likeness. A key that two of them share finds none. */
typedef struct {
    kpca_dictionary keys[KPCA_LOOSE + 1];
} kpca_index;

void kpca_index_add(kpca_index *index, kpca_likeness likeness, const char *key, size_t owner,
                    kpca_arena *arena);
size_t kpca_index_find(const kpca_index *index, kpca_likeness likeness, const char *key);

#endif
