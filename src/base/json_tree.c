#include "base/json_tree.h"

#include <math.h>
#include <string.h>

kpca_json kpca_json_root(bool *failed)
{
    const kpca_json root = {json_object(), failed};
    *failed = !root.value;
    return root;
}

/* Jansson takes the value even when it fails, and fails on a NULL parent or value. */
kpca_json kpca_json_add(kpca_json parent, const char *key, json_t *value)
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
    return kpca_json_add(parent, key, json_object());
}

kpca_json kpca_json_array(kpca_json parent, const char *key)
{
    return kpca_json_add(parent, key, json_array());
}

void kpca_json_number(kpca_json parent, const char *key, double value)
{
    (void)kpca_json_add(parent, key, isfinite(value) ? json_real(value) : json_null());
}

void kpca_json_nonzero(kpca_json parent, const char *key, double value)
{
    kpca_json_number(parent, key, value != 0 ? value : NAN);
}

void kpca_json_count(kpca_json parent, const char *key, uint64_t value)
{
    (void)kpca_json_add(parent, key, json_integer((json_int_t)value));
}

void kpca_json_flag(kpca_json parent, const char *key, bool value)
{
    (void)kpca_json_add(parent, key, json_boolean(value));
}

void kpca_json_string(kpca_json parent, const char *key, const char *value)
{
    (void)kpca_json_add(parent, key, value ? json_string(value) : json_null());
}

/* A user's name, as a key, may hold dots itself. */
json_t *kpca_json_at(json_t *root, const char *path)
{
    const char *key = path;
    for (const char *end = strchr(key, '.'); root && end; end = strchr(end + 1, '.')) {
        json_t *inner = json_object_getn(root, key, (size_t)(end - key));
        if (json_is_object(inner)) {
            root = inner;
            key = end + 1;
        }
    }
    return json_object_get(root, key);
}

double kpca_json_number_at(json_t *root, const char *path)
{
    const json_t *value = kpca_json_at(root, path);
    if (json_is_boolean(value)) {
        return json_is_true(value);
    }
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *kpca_json_string_at(json_t *root, const char *path)
{
    const char *string = json_string_value(kpca_json_at(root, path));
    return string ? string : "";
}
