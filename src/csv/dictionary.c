#include "csv/dictionary.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* FNV-1a, with the well-mixed high half folded into the low one. */
static size_t hash(const char *string)
{
    uint64_t value = 0xCBF29CE484222325U;
    for (; *string; string++) {
        value = (value ^ (unsigned char)*string) * 0x100000001B3U;
    }
    return (size_t)(value ^ value >> 32);
}

/* The slot that holds the string, or the empty one where it belongs. */
static uint32_t *slot_of(const kpca_dictionary *dictionary, const char *string)
{
    for (size_t i = hash(string);; i++) {
        uint32_t *slot = &dictionary->slots[i & (dictionary->slot_count - 1)];
        if (*slot == 0 || strcmp(kpca_dictionary_at(dictionary, *slot - 1), string) == 0) {
            return slot;
        }
    }
}

static bool grow(kpca_dictionary *dictionary)
{
    const size_t slot_count = dictionary->slot_count ? 2 * dictionary->slot_count : 16;
    kpca_entry *entries = kpca_realloc(dictionary->entries, slot_count / 2, sizeof *entries);
    if (!entries) {
        return false;
    }
    dictionary->entries = entries;
    uint32_t *slots = kpca_alloc(slot_count, sizeof *slots);
    if (!slots) {
        return false;
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    for (size_t number = 0; number < dictionary->count; number++) {
        *slot_of(dictionary, kpca_dictionary_at(dictionary, number)) = (uint32_t)number + 1;
    }
    return true;
}

size_t kpca_dictionary_add(kpca_dictionary *dictionary, const char *string)
{
    if (2 * dictionary->count == dictionary->slot_count && !grow(dictionary)) {
        return KPCA_NOT_FOUND;
    }
    uint32_t *slot = slot_of(dictionary, string);
    if (*slot == 0) {
        dictionary->entries[dictionary->count] = (kpca_entry){dictionary->strings.length, 0};
        kpca_text_append(&dictionary->strings, string, strlen(string) + 1);
        if (dictionary->strings.failed) {
            return KPCA_NOT_FOUND;
        }
        *slot = (uint32_t)++dictionary->count;
    }
    return *slot - 1;
}

size_t kpca_dictionary_find(const kpca_dictionary *dictionary, const char *string)
{
    const uint32_t slot = dictionary->count > 0 ? *slot_of(dictionary, string) : 0;
    return slot > 0 ? slot - 1 : KPCA_NOT_FOUND;
}

void kpca_dictionary_free(kpca_dictionary *dictionary)
{
    kpca_text_free(&dictionary->strings);
    free(dictionary->entries);
    free(dictionary->slots);
    *dictionary = (kpca_dictionary){0};
}

bool kpca_index_add(kpca_index *index, kpca_likeness likeness, const char *key, size_t owner)
{
    kpca_dictionary *keys = &index->keys[likeness];
    const size_t known = keys->count, number = kpca_dictionary_add(keys, key);
    if (number != KPCA_NOT_FOUND) {
        keys->entries[number].value = number == known ? (double)owner : NAN;
    }
    return number != KPCA_NOT_FOUND;
}

size_t kpca_index_find(const kpca_index *index, kpca_likeness likeness, const char *key)
{
    const size_t number = kpca_dictionary_find(&index->keys[likeness], key);
    const double owner =
        number == KPCA_NOT_FOUND ? NAN : index->keys[likeness].entries[number].value;
    return isnan(owner) ? KPCA_NOT_FOUND : (size_t)owner;
}

void kpca_index_free(kpca_index *index)
{
    for (kpca_likeness likeness = KPCA_EXACT; likeness <= KPCA_LOOSE; likeness++) {
        kpca_dictionary_free(&index->keys[likeness]);
    }
}
