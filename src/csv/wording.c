#include "csv/wording.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

kpca_phrase kpca_quoted(const char *value)
{
    size_t length = strnlen(value, 60);
    while (length > 0 && continues_character(value[length])) {
        length--;
    }
    kpca_phrase phrase;
    (void)snprintf(phrase.text, sizeof phrase.text, "'%.*s%s'", (int)length, value,
                   value[length] ? "..." : "");
    return phrase;
}

kpca_phrase kpca_file_name(const char *path)
{
    const size_t longest = 200, length = strlen(path);
    const char *tail = length > longest ? path + length - longest : path;
    while (tail != path && continues_character(*tail)) {
        tail++;
    }
    kpca_phrase phrase;
    (void)snprintf(phrase.text, sizeof phrase.text, "%s%s", tail == path ? "" : "...",
                   strcmp(path, "-") == 0 ? "stdin" : tail);
    return phrase;
}

kpca_phrase kpca_counted(size_t count, const char *noun)
{
    kpca_phrase phrase;
    (void)snprintf(phrase.text, sizeof phrase.text, "%zu %s%s", count, noun, count == 1 ? "" : "s");
    return phrase;
}

void kpca_listing_add(kpca_listing *listing, const char *format, ...)
{
    enum {
        MOST_SHOWN = 12,
        ROOM_FOR_COUNT = 40
    };
    char item[200];
    va_list arguments;
    va_start(arguments, format);
    kpca_format_bounded(item, sizeof item, format, arguments);
    va_end(arguments);

    char *end = listing->text + listing->length;
    const size_t room = sizeof listing->text - listing->length;
    const bool all_shown = listing->shown == listing->count;
    listing->count++;
    if (all_shown && listing->shown < MOST_SHOWN && strlen(item) + ROOM_FOR_COUNT < room) {
        listing->length += (size_t)snprintf(end, room, "%s%s", listing->shown ? ", " : "", item);
        listing->shown++;
    } else {
        (void)snprintf(end, room, " and %zu more", listing->count - listing->shown);
    }
}
