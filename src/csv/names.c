#include "csv/names.h"

#include "base/memory.h"
#include "csv/unicode.h"

#include <stdio.h>
#include <string.h>

static kpca_phrase made_up_name(size_t position)
{
    kpca_phrase name;
    (void)snprintf(name.text, sizeof name.text, "column %zu", position + 1);
    return name;
}

/* Flow rate, flow_rate, R's flow.rate and flowRate are one name; 1.5 and 15 are not. */
static void fold_name(char *name)
{
    char *out = name;
    for (const char *at = name; *at; at++) {
        const bool among_digits = (out == name || kpca_is_digit(out[-1])) && kpca_is_digit(at[1]);
        if (among_digits || !strchr(" _.-", *at)) {
            *out++ = *at;
        }
    }
    *out = '\0';
    kpca_fold_case(name);
}

/* Indexes the name that is in the scratch text. */
static bool add_folded(kpca_names *names, size_t position)
{
    const size_t known = names->folded.count;
    if (known == names->capacity) {
        size_t *grown = kpca_realloc(names->folded_positions, 2 * known + 16, sizeof *grown);
        if (!grown) {
            return false;
        }
        names->folded_positions = grown;
        names->capacity = 2 * known + 16;
    }
    fold_name(names->scratch.data);
    const size_t number = kpca_dictionary_add(&names->folded, names->scratch.data);
    if (number != KPCA_NOT_FOUND) {
        names->folded_positions[number] = number == known ? position : KPCA_NOT_FOUND;
    }
    return number != KPCA_NOT_FOUND;
}

kpca_status kpca_names_add(kpca_names *names, const char *name, kpca_error *err)
{
    const size_t position = names->exact.count;
    kpca_text *unique = &names->scratch;
    unique->length = 0;
    kpca_text_add(unique, *name ? name : made_up_name(position).text);
    while (!unique->failed && kpca_dictionary_find(&names->exact, unique->data) != KPCA_NOT_FOUND) {
        kpca_text_printf(unique, " (%zu)", position + 1);
    }
    const bool added = !unique->failed &&
                       kpca_dictionary_add(&names->exact, unique->data) != KPCA_NOT_FOUND &&
                       add_folded(names, position);
    return added ? KPCA_OK : kpca_out_of_memory(err);
}

void kpca_names_free(kpca_names *names)
{
    kpca_dictionary_free(&names->exact);
    kpca_dictionary_free(&names->folded);
    kpca_text_free(&names->scratch);
    free(names->folded_positions);
    *names = (kpca_names){0};
}

size_t kpca_names_find(kpca_names *names, const char *name)
{
    const size_t position = kpca_dictionary_find(&names->exact, name);

    /* The scratch text has held every name with room to spare, so a longer one is none of them. */
    const size_t size = strlen(name) + 1;
    if (position != KPCA_NOT_FOUND || size > names->scratch.capacity) {
        return position;
    }
    memcpy(names->scratch.data, name, size);
    fold_name(names->scratch.data);
    const size_t number = kpca_dictionary_find(&names->folded, names->scratch.data);
    return number == KPCA_NOT_FOUND ? number : names->folded_positions[number];
}

bool kpca_name_is_made_up(const kpca_names *names, size_t position)
{
    return strcmp(kpca_name_at(names, position), made_up_name(position).text) == 0;
}

kpca_listing kpca_names_list(const kpca_names *names)
{
    kpca_listing listing = {0};
    for (size_t j = 0; j < names->exact.count; j++) {
        kpca_listing_add(&listing, "%s", kpca_quoted(kpca_name_at(names, j)).text);
    }
    return listing;
}
