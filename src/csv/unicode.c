#include "csv/unicode.h"

#include "base/text.h"

#include <stdint.h>
#include <string.h>

static bool eight_are_ascii(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return (word & 0x8080808080808080U) == 0;
}

size_t kpca_valid_utf8(const char *bytes, size_t length)
{
    size_t i = 0;
    while (i < length) {
        size_t step = 1;
        if (length - i >= 8 && eight_are_ascii(bytes + i)) {
            step = 8;
        } else if (!kpca_is_ascii(bytes[i])) {
            uint32_t code = 0;
            step = kpca_decode_utf8(bytes + i, length - i, &code);
        }
        if (step == 0) {
            break;
        }
        i += step;
    }
    return i;
}

/* The two bytes of `letter` joined with the combining accent at `accent`, or NULL. */
static const char *composed(char letter, const char *accent)
{
    static const struct {
        const char *accent, *letters, *joined;
    } accents[] = {
        {"\u0300", "AEIOUaeiou", "ÀÈÌÒÙàèìòù"},
        {"\u0301", "ACEILNORSUYZaceilnorsuyz", "ÁĆÉÍĹŃÓŔŚÚÝŹáćéíĺńóŕśúýź"},
        {"\u0302", "AEIOUaeiou", "ÂÊÎÔÛâêîôû"},
        {"\u0303", "ANOano", "ÃÑÕãñõ"},
        {"\u0304", "AEIOUaeiou", "ĀĒĪŌŪāēīōū"},
        {"\u0306", "AGag", "ĂĞăğ"},
        {"\u0307", "EIZez", "ĖİŻėż"},
        {"\u0308", "AEIOUYaeiouy", "ÄËÏÖÜŸäëïöüÿ"},
        {"\u030A", "AUau", "ÅŮåů"},
        {"\u030B", "OUou", "ŐŰőű"},
        {"\u030C", "CDENRSTZcdenrstz", "ČĎĚŇŘŠŤŽčďěňřšťž"},
        {"\u0326", "STst", "ȘȚșț"},
        {"\u0327", "CSTcst", "ÇŞŢçşţ"},
        {"\u0328", "AEae", "ĄĘąę"},
    };
    for (size_t i = 0; i < sizeof accents / sizeof *accents; i++) {
        if (memcmp(accent, accents[i].accent, 2) == 0) {
            const char *found = strchr(accents[i].letters, letter);
            return found ? accents[i].joined + 2 * (found - accents[i].letters) : NULL;
        }
    }
    return NULL;
}

static size_t space_length(const char *text, size_t available)
{
    static const char *const spaces[] = {" ", "\u00A0", "\u200B", "\u202F", "\u3000", "\uFEFF"};
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++) {
        const size_t length = strlen(spaces[i]);
        if (length <= available && memcmp(text, spaces[i], length) == 0) {
            return length;
        }
    }
    return 0;
}

size_t kpca_tidy_text(char *text, size_t length)
{
    size_t written = 0, kept = 0;
    for (size_t i = 0; i < length;) {
        const size_t space = space_length(text + i, length - i);
        const bool accented = kpca_is_letter(text[i]) && i + 2 < length && text[i + 1] == '\xCC';
        const char *joined = accented ? composed(text[i], text + i + 1) : NULL;
        if (joined) {
            memcpy(text + written, joined, 2);
            kept = written += 2;
            i += 3;
        } else if (space == 0) {
            text[written++] = text[i++];
            kept = written;
        } else {
            memmove(text + written, text + i, space);
            written += kept > 0 ? space : 0;
            i += space;
        }
    }
    return kept;
}

/* The ASCII character that a typographic or full-width one stands for, or 0. */
static char plain_character(const char *text, size_t *length)
{
    static const struct {
        const char *text;
        char plain;
    } lookalikes[] = {{"\u2212", '-'}, {"\u2013", '-'}, {"\u00A0", ' '},
                      {"\u2009", ' '}, {"\u202F", ' '}, {"\u2019", '\''}};
    for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes; i++) {
        *length = kpca_prefix(text, lookalikes[i].text);
        if (*length > 0) {
            return lookalikes[i].plain;
        }
    }
    *length = 3;
    const unsigned second = (unsigned char)text[1];
    if (text[0] != '\xEF' || (second != 0xBC && second != 0xBD)) {
        return 0;
    }
    const unsigned offset =
        64 * (second - 0xBC) + ((unsigned char)text[2] & 0x3FU); /* From U+FF00. */
    return (char)(offset > 0 && offset < 0x5F ? ' ' + offset : 0);
}

bool kpca_copy_as_plain(const char *text, char plain[KPCA_PLAIN_SIZE])
{
    for (size_t i = 0; i < KPCA_PLAIN_SIZE; i++) {
        size_t length = 1;
        const char replacement = (char)(kpca_is_ascii(*text) ? 0 : plain_character(text, &length));
        plain[i] = (char)(replacement ? replacement : *text);
        if (*text == '\0') {
            return true;
        }
        text += replacement ? length : 1;
    }
    return false;
}

static unsigned lowered(unsigned code)
{
    const bool latin =
        (code >= 'A' && code <= 'Z') || (code >= 0xC0 && code <= 0xDE && code != 0xD7);
    const bool greek = code >= 0x391 && code <= 0x3A9;
    const bool cyrillic = code >= 0x410 && code <= 0x42F;
    return latin || greek || cyrillic ? code + 0x20 : code;
}

/* Lowers a two-byte character or else one byte, and returns how many bytes that was. */
static size_t fold_one(const char *text, char *folded)
{
    const unsigned first = (unsigned char)text[0];
    if ((first & 0xE0) != 0xC0 || text[1] == '\0') {
        folded[0] = (char)(first < 0x80 ? lowered(first) : first);
        return 1;
    }
    const unsigned code = lowered((first & 0x1F) << 6 | ((unsigned char)text[1] & 0x3FU));
    folded[0] = (char)(0xC0 | code >> 6);
    folded[1] = (char)(0x80 | (code & 0x3F));
    return 2;
}

void kpca_fold_case(char *text)
{
    while (*text) {
        text += fold_one(text, text);
    }
}

bool kpca_same_in_any_case(const char *a, const char *b)
{
    if (kpca_is_ascii(*a) && (*a | 0x20) != (*b | 0x20)) {
        return false;
    }
    while (*a && *b) {
        char folded_a[2] = {0}, folded_b[2] = {0};
        a += fold_one(a, folded_a);
        b += fold_one(b, folded_b);
        if (memcmp(folded_a, folded_b, 2) != 0) {
            return false;
        }
    }
    return *a == *b;
}

bool kpca_is_one_of(const char *text, const char *const *words)
{
    while (*words && !kpca_same_in_any_case(text, *words)) {
        words++;
    }
    return *words != NULL;
}
