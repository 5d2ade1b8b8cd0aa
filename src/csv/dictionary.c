#include "csv/dictionary.h"

#include "base/memory.h"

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
    size_t *offsets = kpca_realloc(dictionary->offsets, slot_count / 2, sizeof *offsets);
    if (!offsets) {
        return false;
    }
    dictionary->offsets = offsets;
    uint32_t *slots = kpca_alloc(slot_count, sizeof *slots);
    if (!slots) {
        return false;
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    for (size_t number = 0; number < dictionary->count; number++) {
        size_t i = hash(kpca_dictionary_at(dictionary, number));
        while (slots[i & (slot_count - 1)] != 0) {
            i++;
        }
        slots[i & (slot_count - 1)] = (uint32_t)number + 1;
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
        dictionary->offsets[dictionary->count] = dictionary->strings.length;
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
    free(dictionary->offsets);
    free(dictionary->slots);
    *dictionary = (kpca_dictionary){0};
}
