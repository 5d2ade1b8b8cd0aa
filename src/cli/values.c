#include "cli/values.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

/* The first `length` characters as a finite decimal number, else NaN. strtod alone would also take
 * spaces, hexadecimal, "inf" and "nan". */
static double decimal_number(const char *text, size_t length)
{
    char *end = NULL;
    const double number = strtod(text, &end);
    const bool plain = length > 0 && strspn(text, DIGITS "+-.eE") >= length;
    return plain && end == text + length && isfinite(number) ? number + 0.0 : NAN; /* No -0. */
}

static bool is_whole_in_range(const kpca_option *option, const char *text, double number)
{
    /* 2^53 + 1 would round to 2^53. */
    const bool exact = number < KPCA_LARGEST_WHOLE || strtoull(text, NULL, 10) == 1ULL << 53;
    return exact && number == floor(number) && number >= option->least && number <= option->most;
}

/* A number, then perhaps K, M, G or T for a power of 1024, then perhaps B or iB. */
static double bytes_of(const char *text)
{
    static const char prefixes[] = "KMGT";
    const size_t length = strspn(text, DIGITS "+.eE");
    double bytes = decimal_number(text, length);
    const char *unit = text + length;
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        bytes = ldexp(bytes, 10 * (int)(prefix - prefixes + 1));
        unit += strcasecmp(unit + 1, "iB") == 0 ? 2 : 1;
    }
    return *unit == '\0' || strcasecmp(unit, "B") == 0 ? floor(bytes) : NAN;
}

static bool can_separate_fields(const char *text)
{
    const unsigned char c = (unsigned char)text[0];
    const bool single = c != '\0' && text[1] == '\0' && c < 0x80;
    return strcmp(text, "\\t") == 0 || (single && !isalnum(c) && !strchr("\"\r\n", c));
}

/* Whether the value is of the option's kind; writes what that kind is. */
static bool is_of_kind(const kpca_option *option, kpca_value *value, char *kind, size_t size)
{
    const char *text = value->text;
    const double number = value->number;
    switch (option->kind) {
    case KPCA_VALUE_NONE:
        return true;
    case KPCA_VALUE_WORD:
        return false;
    case KPCA_VALUE_WHOLE:
        (void)snprintf(kind, size,
                       number > option->most / 2 ? "a whole number from %.0f to %.0f"
                                                 : "a whole number from %.0f up",
                       option->least, option->most);
        return is_whole_in_range(option, text, number);
    case KPCA_VALUE_POSITIVE:
        (void)snprintf(kind, size, "a number above 0");
        return number > 0;
    case KPCA_VALUE_NONNEGATIVE:
        (void)snprintf(kind, size, "a number from 0 up");
        return number >= 0;
    case KPCA_VALUE_FRACTION:
        (void)snprintf(kind, size, "a fraction below 1, such as %s",
                       option->id == KPCA_OPT_INTERVAL ? "0.9" : "0.2");
        return number >= 0 && number < 1;
    case KPCA_VALUE_BYTES:
        (void)snprintf(kind, size, "a size such as 512M or 2G");
        value->number = bytes_of(text);
        return value->number >= 1 && value->number <= KPCA_LARGEST_WHOLE;
    case KPCA_VALUE_CHARACTER:
        (void)snprintf(kind, size, "one punctuation mark");
        return can_separate_fields(text);
    default:
        (void)snprintf(kind, size, option->kind == KPCA_VALUE_LIST ? "a list" : "a name");
        return text[0] != '\0';
    }
}

kpca_status kpca_value_read(const kpca_option *option, kpca_value *value, kpca_error *err)
{
    char expected[256] = "";
    value->number = decimal_number(value->text, strlen(value->text));
    if (is_of_kind(option, value, expected, sizeof expected)) {
        return KPCA_OK;
    }
    for (const char *const *word = option->words; word && *word; word++) {
        if (strcmp(*word, value->text) == 0) {
            return KPCA_OK;
        }
        const size_t used = strlen(expected);
        const char *joint = word[1] ? ", " : " or ";
        (void)snprintf(expected + used, sizeof expected - used, "%s'%s'", used ? joint : "", *word);
    }
    return kpca_fail(err, KPCA_ERR_USAGE, "--%s takes %s, not '%s'", option->name, expected,
                     value->text);
}
