#include "report/json.h"

#include "base/json_text.h"
#include "report/escape.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void kpca_json_bytes(kpca_json parent, const char *key, const char *value)
{
    kpca_text valid = {0};
    if (value) {
        kpca_add_valid_utf8(&valid, value);
    }
    *parent.failed = *parent.failed || valid.failed;
    kpca_json_string(parent, key, valid.data);
    kpca_text_free(&valid);
}

double kpca_number_in(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* The length of the string that starts at this quote. */
static size_t string_length(const char *quote)
{
    size_t length = 1;
    while (quote[length] != '"') {
        length += quote[length] == '\\' ? 2 : 1;
    }
    return length + 1;
}

/* Jansson 2.14 has one precision for all reals. With the 17 digits that some need to read back, it
 * spells 0.2 as 0.20000000000000001. */
static void add_with_short_numbers(kpca_text *text, const char *json)
{
    while (*json != '\0') {
        size_t length = *json == '"' ? string_length(json) : strcspn(json, "\"-0123456789");
        if (length == 0) {
            length = strspn(json, "-0123456789");
        }
        if (isdigit((unsigned char)json[length - 1]) && strspn(json + length, ".e") > 0) {
            char *end = NULL;
            char digits[KPCA_NUMBER_SIZE];
            kpca_text_append(text, digits, kpca_format_number(strtod(json, &end), digits));
            json = end;
        } else {
            kpca_text_append(text, json, length);
            json += length;
        }
    }
}

/* In ASCII, so that no character of a name acts on the terminal that shows it. */
void kpca_json_print(json_t *value, kpca_text *text)
{
    kpca_text json = {0};
    kpca_json_append(&json, value, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    text->failed = text->failed || json.failed;
    add_with_short_numbers(text, json.failed ? "" : json.data);
    kpca_text_add(text, "\n");
    kpca_text_free(&json);
}
