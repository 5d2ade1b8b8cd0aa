/* Builds a Jansson tree with one check at the end, and reads one by paths. */
#ifndef KPCA_BASE_JSON_TREE_H
#define KPCA_BASE_JSON_TREE_H

#include "base/matrix.h"

#include <jansson.h>

/* An object or array within a tree. After any failure *failed stays set. */
typedef struct {
    json_t *value;
    bool *failed;
} kpca_json;

/* A new tree; release its value with json_decref. */
kpca_json kpca_json_root(bool *failed);

/* Each of these adds to an object under `key`, or to an array if that is NULL. Text is UTF-8. */
kpca_json kpca_json_add(kpca_json parent, const char *key, json_t *value); /* Takes the value. */
kpca_json kpca_json_object(kpca_json parent, const char *key);
kpca_json kpca_json_array(kpca_json parent, const char *key);
void kpca_json_number(kpca_json parent, const char *key, double value); /* null unless finite */
void kpca_json_count(kpca_json parent, const char *key, uint64_t value);
void kpca_json_flag(kpca_json parent, const char *key, bool value);
void kpca_json_string(kpca_json parent, const char *key, const char *value); /* NULL gives null. */

/* For a number whose 0 stands for "none" or "not given": that becomes null. */
void kpca_json_nonzero(kpca_json parent, const char *key, double value);

/* Values by a path such as "centered.loo_error". What is absent is NULL, NaN or "". */
json_t *kpca_json_at(json_t *root, const char *path);
double kpca_json_number_at(json_t *root, const char *path);
const char *kpca_json_string_at(json_t *root, const char *path);

#endif
