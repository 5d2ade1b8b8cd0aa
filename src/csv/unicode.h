/* The little that reading needs to know about UTF-8. None of it depends on the locale. */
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

/* Trims no-break and zero-width spaces, and joins Latin letters with the accents that macOS stores
 * apart. Works in place on valid text, and returns the new length. */
size_t kpca_tidy_text(char *text, size_t length);

enum {
    KPCA_PLAIN_SIZE = 96
};

/* Copies with ASCII in place of typographic and full-width characters; false if it is too long. */
bool kpca_copy_as_plain(const char *text, char plain[KPCA_PLAIN_SIZE]);

/* Lowers Latin-1, Greek and Cyrillic capitals, in place. */
void kpca_fold_case(char *text);
bool kpca_same_in_any_case(const char *a, const char *b);

/* Whether the text is, in any case, in a list that ends with NULL. */
bool kpca_is_one_of(const char *text, const char *const *words);

#endif
