#include "csv/layout.h"

#include "base/text.h"
#include "csv/unicode.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void kpca_layout_add(kpca_layout *layout, const char *name, kpca_column_layout column)
{
    const size_t width = layout->width;
    if ((width & (width - 1)) == 0) { /* The array doubles at each power of two. */
        kpca_column_layout *grown = kpca_arena_alloc(&layout->arena, 2 * width + 1, sizeof *grown);
        if (!grown) {
            return;
        }
        layout->columns = width > 0 ? memcpy(grown, layout->columns, width * sizeof *grown) : grown;
    }
    layout->columns[layout->width++] = column;
    kpca_names_add(&layout->names, name, &layout->arena);
}

void kpca_layout_free(kpca_layout *layout)
{
    kpca_arena_free(&layout->arena);
    *layout = (kpca_layout){0};
}

static kpca_phrase made_up_name(size_t position)
{
    kpca_phrase name;
    (void)snprintf(name.text, sizeof name.text, "column %zu", position + 1);
    return name;
}

size_t kpca_name_flags(const char *name)
{
    const size_t length = strspn(name, "cmiCDST");
    return length >= 1 && length <= 2 && name[length] == '#' && name[length + 1] ? length + 1 : 0;
}

double kpca_name_number(const char *name)
{
    kpca_number number;
    const char *end =
        kpca_scan_number(name + (*name == 'X'), strchr(name, ',') ? ',' : '.', &number);
    return end && *end == '\0' ? number.value : NAN;
}

/* Signs and points stay among digits, since 1.5 is not 15. */
static const char *name_key(const char *name, kpca_likeness likeness, char buffer[KPCA_KEY_SIZE])
{
    const double number = likeness == KPCA_LOOSE ? kpca_name_number(name) : NAN;
    if (isfinite(number)) {
        (void)kpca_format_number(number, buffer);
        return buffer;
    }
    if (likeness != KPCA_SIMILAR || kpca_lowered(name + kpca_name_flags(name), buffer) != buffer) {
        return likeness == KPCA_LOOSE ? "" : name;
    }
    char *out = buffer;
    for (const char *at = buffer; *at; at++) {
        const bool among_digits = (out == buffer || kpca_is_digit(out[-1])) && kpca_is_digit(at[1]);
        if (among_digits || !strchr(" _.-", *at)) {
            *out++ = *at;
        }
    }
    *out = '\0';
    return buffer;
}

void kpca_names_add(kpca_index *names, const char *name, kpca_arena *arena)
{
    const size_t position = names->keys[KPCA_EXACT].count;
    kpca_text unique = {0};
    kpca_text_add(&unique, *name ? name : made_up_name(position).text);
    while (!unique.failed && kpca_index_find(names, KPCA_EXACT, unique.data) != KPCA_NOT_FOUND) {
        kpca_text_printf(&unique, " (%zu)", position + 1);
    }
    arena->failed |= unique.failed;
    for (kpca_likeness likeness = KPCA_EXACT; !arena->failed && likeness <= KPCA_LOOSE;
         likeness++) {
        char buffer[KPCA_KEY_SIZE];
        const char *key = name_key(unique.data, likeness, buffer);
        if (*key) {
            kpca_index_add(names, likeness, key, position, arena);
        }
    }
    kpca_text_free(&unique);
}

size_t kpca_names_find(const kpca_index *names, const char *name, kpca_likeness loosest)
{
    size_t position = KPCA_NOT_FOUND;
    for (kpca_likeness likeness = KPCA_EXACT; position == KPCA_NOT_FOUND && likeness <= loosest;
         likeness++) {
        char buffer[KPCA_KEY_SIZE];
        position = kpca_index_find(names, likeness, name_key(name, likeness, buffer));
    }
    return position;
}

bool kpca_is_unnamed(const kpca_layout *layout, size_t position)
{
    return layout->header_line > 0 &&
           strcmp(kpca_name_at(&layout->names, position), made_up_name(position).text) == 0;
}

kpca_listing kpca_names_list(const kpca_index *names)
{
    kpca_listing listing = {0};
    for (size_t j = 0; j < names->keys[KPCA_EXACT].count; j++) {
        kpca_listing_add(&listing, "%s", kpca_quoted(kpca_name_at(names, j)).text);
    }
    return listing;
}
