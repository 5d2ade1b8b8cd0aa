/* When Jansson 2.14 cannot double its token buffer it drops a character and goes on; if that was a
 * closing quote, it overruns the heap. So the text is fed as ["padding", text]: the padding makes
 * the buffer large enough for every token, and a failure within it ends the input unharmed. */
#include "base/json_text.h"

#include "base/matrix.h"

#include <errno.h>
#include <string.h>

typedef struct {
    const char *bytes; /* NULL for padding. */
    size_t length;
} piece;

/* No token spans a quote that is not escaped. */
static size_t longest_token(const char *text, size_t length)
{
    size_t longest = 0;
    size_t start = 0;
    for (size_t i = 1; i <= length; i++) {
        if (i == length || (text[i] == '"' && text[i - 1] != '\\')) {
            longest = kpca_max(longest, i + 1 - start);
            start = i;
        }
    }
    return longest;
}

static size_t feed(void *buffer, size_t size, void *pieces)
{
    piece *next = pieces;
    while (next->length == 0) {
        next++;
    }
    if (errno == ENOMEM || next->length == SIZE_MAX) {
        return 0;
    }
    const size_t count = kpca_min(size, next->length);
    if (next->bytes) {
        memcpy(buffer, next->bytes, count);
        next->bytes += count;
    } else {
        memset(buffer, ' ', count);
    }
    next->length -= count;
    return count;
}

kpca_status kpca_json_read(json_t **value, const char *text, size_t length, size_t flags,
                           kpca_error *err)
{
    /* The buffer doubles at the padding's last character, so its closing quote has room. */
    size_t padding = 16;
    for (const size_t longest = longest_token(text, length); padding < longest;) {
        padding *= 2;
    }
    piece pieces[] = {{"[\"", 2}, {NULL, padding - 1}, {"\",", 2}, {text, length},
                      {"]", 1},   {NULL, SIZE_MAX}};
    errno = 0;
    json_t *pair = json_load_callback(feed, pieces, flags, NULL);
    const bool out_of_memory = !pair && errno == ENOMEM; /* Jansson may call it bad syntax. */
    *value = json_array_size(pair) == 2 ? json_incref(json_array_get(pair, 1)) : NULL;
    json_decref(pair);
    return out_of_memory ? kpca_out_of_memory(err) : KPCA_OK;
}

static int append_dump(const char *bytes, size_t length, void *text)
{
    kpca_text_append(text, bytes, length);
    return 0;
}

void kpca_json_append(kpca_text *text, const json_t *value, size_t flags)
{
    if (json_dump_callback(value, append_dump, text, flags) != 0) {
        text->failed = true;
    }
}
