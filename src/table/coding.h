/* How a file's columns become a numeric matrix. A model stores this, to read later files alike. */
#ifndef KPCA_TABLE_CODING_H
#define KPCA_TABLE_CODING_H

#include "base/status.h"
#include "table/dialect.h"

#include <jansson.h>
#include <stdbool.h>

typedef enum {
    KPCA_COLUMN_NUMBER,
    KPCA_COLUMN_DATE,    /* A date, a time of day or both, in seconds since 1970. */
    KPCA_COLUMN_CATEGORY /* One 0/1 column per level; as the target, -1 and +1. */
} kpca_column_kind;

typedef enum {
    KPCA_DAYS_UNKNOWN,
    KPCA_DAYS_GIVEN,
    KPCA_DAYS_ABSENT /* Times of day alone. */
} kpca_days;

typedef struct {
    char *name;      /* Valid UTF-8, never NULL: made up where the file has no header. */
    size_t position; /* In the training file, from 0. */
    kpca_column_kind kind;
    char **levels; /* Of a category, sorted, as the user spelled them. */
    size_t level_count;
    char *unit;     /* What stood beside each number, such as "$" or "kg"; else NULL. */
    kpca_days days; /* Of dates. */
} kpca_coded_column;

/* {0} is a valid empty coding. */
typedef struct {
    kpca_coded_column *inputs; /* In the file's order. */
    size_t input_count;
    kpca_coded_column target; /* A category, with two levels, if the task is to classify. */
    size_t file_columns;      /* Of the training file, used or not. */
    bool has_header;

    /* The training file's habits, or 0. They settle what a later file leaves open. */
    char delimiter, decimal;
    kpca_date_order dates;
    bool zero_based; /* Its LIBSVM indices start at 0. */
} kpca_coding;

static inline bool kpca_coding_classifies(const kpca_coding *coding)
{
    return coding->target.kind == KPCA_COLUMN_CATEGORY;
}

/* As they stand in JSON. The order that is left to the guess is "". */
const char *kpca_column_kind_name(kpca_column_kind kind);
const char *kpca_date_order_name(kpca_date_order order);

/* The columns of the numeric matrix. */
size_t kpca_coding_width(const kpca_coding *coding);

static inline size_t kpca_coded_width(const kpca_coded_column *column)
{
    return column->kind == KPCA_COLUMN_CATEGORY ? column->level_count : 1;
}

/* Input i, or the target for i = input_count. */
static inline const kpca_coded_column *kpca_coding_column(const kpca_coding *coding, size_t i)
{
    return i < coding->input_count ? &coding->inputs[i] : &coding->target;
}

/* The input behind a column of the matrix; *level is its category, or NULL for other kinds. */
const kpca_coded_column *kpca_coding_source(const kpca_coding *coding, size_t matrix_column,
                                            const char **level);

/* The coding of a headerless table of `inputs` numbers followed by a numeric target. */
kpca_status kpca_coding_numeric(kpca_coding *coding, size_t inputs, kpca_error *err);

kpca_status kpca_coding_copy(kpca_coding *copy, const kpca_coding *coding, kpca_error *err);
void kpca_coding_free(kpca_coding *coding);

/* NULL if memory runs out. */
json_t *kpca_coding_to_json(const kpca_coding *coding);

/* Trusts nothing in `json`: KPCA_ERR_INPUT if it is no valid coding. */
kpca_status kpca_coding_from_json(kpca_coding *coding, const json_t *json, kpca_error *err);

#endif
