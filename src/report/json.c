#include "report/json.h"

#include "base/json_text.h"
#include "report/escape.h"

#include <math.h>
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

/* In ASCII, so that no character of a name acts on the terminal that shows it. */
static void print_scalar(const json_t *value, kpca_text *text)
{
    if (json_is_real(value)) {
        char digits[KPCA_NUMBER_SIZE];
        kpca_text_append(text, digits, kpca_format_number(json_real_value(value), digits));
    } else {
        kpca_json_append(text, value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    }
}

static void print_key(const char *key, kpca_text *text)
{
    json_t *string = json_string(key);
    print_scalar(string, text);
    json_decref(string);
    kpca_text_add(text, ": ");
}

static void start_line(size_t depth, kpca_text *text)
{
    kpca_text_add(text, "\n");
    for (size_t level = 0; level < depth; level++) {
        kpca_text_add(text, "  ");
    }
}

/* Jansson's own printer has one precision for all numbers, and so spells 0.2 with 17 digits. */
static void print_value(json_t *value, size_t depth, kpca_text *text) // NOLINT(misc-no-recursion)
{
    const bool is_object = json_is_object(value);
    if (!is_object && !json_is_array(value)) {
        print_scalar(value, text);
        return;
    }
    const size_t count = is_object ? json_object_size(value) : json_array_size(value);
    void *member = json_object_iter(value);
    kpca_text_add(text, is_object ? "{" : "[");
    for (size_t i = 0; i < count; i++) {
        start_line(depth + 1, text);
        if (is_object) {
            print_key(json_object_iter_key(member), text);
            print_value(json_object_iter_value(member), depth + 1, text);
            member = json_object_iter_next(value, member);
        } else {
            print_value(json_array_get(value, i), depth + 1, text);
        }
        if (i + 1 < count) {
            kpca_text_add(text, ",");
        } else {
            start_line(depth, text);
        }
    }
    kpca_text_add(text, is_object ? "}" : "]");
}

void kpca_json_print(json_t *value, kpca_text *text)
{
    print_value(value, 0, text);
    kpca_text_add(text, "\n");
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
