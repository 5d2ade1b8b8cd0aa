/* The names and kinds of the inputs and the targets. */
#ifndef KPCA_MODEL_COLUMNS_H
#define KPCA_MODEL_COLUMNS_H

#include "base/text.h"
#include "regression/targets.h"

#include <jansson.h>

/* One input, and the columns of x that hold it. */
typedef struct {
    const char *name;
    kpca_input_kind kind;
    size_t first, width;
    const json_t *levels; /* Of a category. */
} kpca_input_span;

typedef struct {
    json_t *json; /* As kpca_model_columns describes it. The names below point into it. */
    char *text;   /* The same as text. */
    kpca_input_span *inputs;
    size_t input_count;
    size_t width;         /* The columns of x. */
    kpca_targets targets; /* Their count and classes. */
} kpca_columns;

/* The caller frees the columns, whatever the outcome. The second trusts nothing in `json`, and
 * keeps a reference to it. */
kpca_status kpca_columns_from_data(kpca_columns *columns, const kpca_data *data, kpca_error *err);
kpca_status kpca_columns_from_json(kpca_columns *columns, json_t *json, kpca_error *err);
void kpca_columns_free(kpca_columns *columns);

/* The input that a column of x belongs to. */
const kpca_input_span *kpca_input_of_column(const kpca_columns *columns, size_t column);

const char *kpca_level_name(const kpca_input_span *input, size_t level);
const char *kpca_target_name(const kpca_columns *columns, size_t target);
const char *kpca_class_label(const kpca_columns *columns, size_t class);

#endif
