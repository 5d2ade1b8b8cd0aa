#include "csv/unicode.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

/* The length of the character at `bytes`, or a negative number if it is invalid. */
static ptrdiff_t decode(const char *bytes, size_t length, int32_t *code)
{
    return utf8proc_iterate((const uint8_t *)bytes, (ptrdiff_t)length, code);
}

static bool eight_are_ascii(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return (word & 0x8080808080808080U) == 0;
}

size_t kpca_valid_utf8(const char *bytes, size_t length)
{
    size_t i = 0;
    for (ptrdiff_t step = 0; step >= 0 && (i += (size_t)step) < length;) {
        int32_t code = 0;
        step = length - i >= 8 && eight_are_ascii(bytes + i) ? 8
                                                             : decode(bytes + i, length - i, &code);
    }
    return i;
}

/* Composes the text, and passes each character through `map` unless that is NULL. */
static const char *composed(const char *text, int32_t (*map)(int32_t), char buffer[KPCA_KEY_SIZE])
{
    const utf8proc_option_t nfc = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    int32_t codes[KPCA_KEY_SIZE];
    ptrdiff_t count = utf8proc_decompose((const uint8_t *)text, 0, codes, KPCA_KEY_SIZE, nfc);
    if (count < 0 || count >= KPCA_KEY_SIZE) {
        return text;
    }
    for (ptrdiff_t i = 0; map && i < count; i++) {
        codes[i] = map(codes[i]);
    }
    count = utf8proc_reencode(codes, count, nfc);
    return count >= 0 && count < KPCA_KEY_SIZE ? memcpy(buffer, codes, (size_t)count + 1) : text;
}

void kpca_tidy_text(char *text)
{
    const char *start = NULL, *limit = text + kpca_valid_utf8(text, strlen(text));
    char *end = text;
    bool may_compose = false;
    for (char *at = text; at < limit;) {
        int32_t code = 0;
        const ptrdiff_t step = decode(at, (size_t)(limit - at), &code);
        if (code != 0x200B && code != 0xFEFF && utf8proc_category(code) != UTF8PROC_CATEGORY_ZS) {
            start = start ? start : at;
            end = at + step;
        }
        may_compose = may_compose || code >= 0x300; /* All below is in NFC. */
        at += step;
    }
    *end = '\0';
    start = start ? start : end;
    char buffer[KPCA_KEY_SIZE];
    const char *tidy = may_compose ? composed(start, NULL, buffer) : start;
    tidy = strlen(tidy) <= (size_t)(limit - text) ? tidy : start;
    memmove(text, tidy, strlen(tidy) + 1);
}

static int32_t plain_character(int32_t code)
{
    if (code == 0x2212 || code == 0x2013) { /* The minus sign and the en dash. */
        return '-';
    }
    if (code >= 0xFF01 && code <= 0xFF5E) { /* Full-width ASCII. */
        return code - 0xFF01 + '!';
    }
    if (utf8proc_category(code) == UTF8PROC_CATEGORY_ZS) {
        return ' ';
    }
    return code == 0x2019 ? '\'' : code;
}

static int32_t lower_character(int32_t code)
{
    return utf8proc_tolower(plain_character(code));
}

const char *kpca_plain(const char *text, char buffer[KPCA_KEY_SIZE])
{
    size_t i = 0;
    for (; i < KPCA_KEY_SIZE && kpca_is_ascii(text[i]); i++) {
        buffer[i] = text[i];
        if (text[i] == '\0') {
            return buffer;
        }
    }
    return composed(text, plain_character, buffer);
}

const char *kpca_lowered(const char *text, char buffer[KPCA_KEY_SIZE])
{
    return composed(text, lower_character, buffer);
}

bool kpca_is_one_of(const char *text, const char *const *words)
{
    while (*words && ((*text | 0x20) != (**words | 0x20) || strcasecmp(text, *words) != 0)) {
        words++;
    }
    return *words != NULL;
}
