/* Characters and letter case in UTF-8 text. */
#ifndef KPCA_CSV_UNICODE_H
#define KPCA_CSV_UNICODE_H

#include <stdbool.h>
#include <stddef.h>

static inline bool kpca_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool kpca_is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool kpca_is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

/* The length of `prefix` if the text starts with it, else 0. */
static inline size_t kpca_prefix(const char *text, const char *prefix)
{
    size_t length = 0;
    while (prefix[length] != '\0' && text[length] == prefix[length]) {
        length++;
    }
    return prefix[length] == '\0' ? length : 0;
}

/* How many digits the text starts with. */
static inline size_t kpca_digit_run(const char *text)
{
    size_t length = 0;
    while (kpca_is_digit(text[length])) {
        length++;
    }
    return length;
}

/* How many leading bytes are whole, valid characters. */
size_t kpca_valid_utf8(const char *bytes, size_t length);

/* Trims no-break and zero-width spaces, and joins letters with their accents (NFC). Works in place,
 * never lengthens the text, and cuts it at an invalid byte. */
void kpca_tidy_text(char *text);

enum {
    KPCA_KEY_SIZE = 512
};

/* The text in NFC, with ASCII in place of typographic and full-width characters; the second also in
 * lower case. The result is in `buffer`, or is `text` itself where that is invalid or too long. */
const char *kpca_plain(const char *text, char buffer[KPCA_KEY_SIZE]);
const char *kpca_lowered(const char *text, char buffer[KPCA_KEY_SIZE]);

/* Whether the text is, in any ASCII case, in a list of lower-case words that ends with NULL. */
bool kpca_is_one_of(const char *text, const char *const *words);

#endif
