#include "report/json.h"

#include "base/json_text.h"
#include "report/escape.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

kpca_json kpca_json_root(bool *failed)
{
    const kpca_json root = {json_object(), failed};
    *failed = !root.value;
    return root;
}

/* Jansson takes the value even when it fails, and fails on a NULL parent or value. */
static kpca_json add(kpca_json parent, const char *key, json_t *value)
{
    const int result = key ? json_object_set_new(parent.value, key, value)
                           : json_array_append_new(parent.value, value);
    if (result != 0) {
        *parent.failed = true;
    }
    return (kpca_json){result == 0 ? value : NULL, parent.failed};
}

kpca_json kpca_json_object(kpca_json parent, const char *key)
{
    return add(parent, key, json_object());
}

kpca_json kpca_json_array(kpca_json parent, const char *key)
{
    return add(parent, key, json_array());
}

void kpca_json_number(kpca_json parent, const char *key, double value)
{
    (void)add(parent, key, isfinite(value) ? json_real(value) : json_null());
}

void kpca_json_nonzero(kpca_json parent, const char *key, double value)
{
    kpca_json_number(parent, key, value != 0 ? value : NAN);
}

void kpca_json_count(kpca_json parent, const char *key, uint64_t value)
{
    (void)add(parent, key, json_integer((json_int_t)value));
}

void kpca_json_flag(kpca_json parent, const char *key, bool value)
{
    (void)add(parent, key, json_boolean(value));
}

void kpca_json_string(kpca_json parent, const char *key, const char *value)
{
    if (!value) {
        (void)add(parent, key, json_null());
        return;
    }
    kpca_text valid = {0};
    kpca_add_valid_utf8(&valid, value);
    (void)add(parent, key, valid.failed ? NULL : json_string(valid.data));
    kpca_text_free(&valid);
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

json_t *kpca_json_at(json_t *root, const char *path)
{
    while (root && *path != '\0') {
        char key[64];
        const size_t length = strcspn(path, ".");
        (void)snprintf(key, sizeof key, "%.*s", (int)length, path);
        root = json_object_get(root, key);
        path += length + (path[length] == '.');
    }
    return root;
}

double kpca_json_number_at(json_t *root, const char *path)
{
    const json_t *value = kpca_json_at(root, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *kpca_json_string_at(json_t *root, const char *path)
{
    const char *string = json_string_value(kpca_json_at(root, path));
    return string ? string : "";
}
