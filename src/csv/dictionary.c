#include "csv/dictionary.h"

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
        if (*slot == 0 || strcmp(dictionary->entries[*slot - 1].text, string) == 0) {
            return slot;
        }
    }
}

static bool grow(kpca_dictionary *dictionary, kpca_arena *arena)
{
    kpca_dictionary grown = {.slot_count = kpca_max(2 * dictionary->slot_count, 16)};
    grown.entries = kpca_arena_alloc(arena, grown.slot_count / 2, sizeof *grown.entries);
    grown.slots = kpca_arena_alloc(arena, grown.slot_count, sizeof *grown.slots);
    if (!grown.slots) {
        return false;
    }
    for (; grown.count < dictionary->count; grown.count++) {
        grown.entries[grown.count] = dictionary->entries[grown.count];
        *slot_of(&grown, grown.entries[grown.count].text) = (uint32_t)grown.count + 1;
    }
    *dictionary = grown;
    return true;
}

size_t kpca_dictionary_add(kpca_dictionary *dictionary, const char *string, kpca_arena *arena)
{
    if (2 * dictionary->count == dictionary->slot_count && !grow(dictionary, arena)) {
        return KPCA_NOT_FOUND;
    }
    uint32_t *slot = slot_of(dictionary, string);
    if (*slot == 0) {
        const size_t size = strlen(string) + 1;
        if (size > dictionary->room) {
            dictionary->room = size + 4 * dictionary->slot_count;
            dictionary->spare = kpca_arena_alloc(arena, dictionary->room, 1);
        }
        if (!dictionary->spare) {
            return KPCA_NOT_FOUND;
        }
        dictionary->entries[dictionary->count].text = memcpy(dictionary->spare, string, size);
        dictionary->spare += size;
        dictionary->room -= size;
        *slot = (uint32_t)++dictionary->count;
    }
    return *slot - 1;
}

size_t kpca_dictionary_find(const kpca_dictionary *dictionary, const char *string)
{
    const uint32_t slot = dictionary->count > 0 ? *slot_of(dictionary, string) : 0;
    return slot > 0 ? slot - 1 : KPCA_NOT_FOUND;
}

void kpca_index_add(kpca_index *index, kpca_likeness likeness, const char *key, size_t owner,
                    kpca_arena *arena)
{
    kpca_dictionary *keys = &index->keys[likeness];
    const size_t known = keys->count, number = kpca_dictionary_add(keys, key, arena);
    if (number != KPCA_NOT_FOUND) {
        keys->entries[number].value = number == known ? (double)owner : NAN;
    }
}

size_t kpca_index_find(const kpca_index *index, kpca_likeness likeness, const char *key)
{
    const size_t number = kpca_dictionary_find(&index->keys[likeness], key);
    const double owner =
        number == KPCA_NOT_FOUND ? NAN : index->keys[likeness].entries[number].value;
    return isnan(owner) ? KPCA_NOT_FOUND : (size_t)owner;
}
