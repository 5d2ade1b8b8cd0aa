/* How a file's columns become a numeric matrix. A model stores this, to read later files alike. */
#ifndef KPCA_DATASET_CODING_H
#define KPCA_DATASET_CODING_H

#include "base/arena.h"
#include "base/text.h"
#include "csv/dialect.h"

typedef enum {
    KPCA_DAYS_UNKNOWN,
    KPCA_DAYS_GIVEN,
    KPCA_DAYS_ABSENT /* Times of day alone. */
} kpca_days;

typedef struct {
    char *name;           /* Valid UTF-8, never NULL: made up where the file has no header. */
    size_t position;      /* In the training file, from 0. */
    kpca_input_kind kind; /* Dates, and times of day, are seconds since 1970. */
    char **levels;        /* Of a category, sorted, as the user spelled them. */
    size_t level_count;
    char *unit;     /* What stood beside each number, such as "$" or "kg"; else NULL. */
    kpca_days days; /* Of dates. */
} kpca_coded_column;

/* {0} is a valid empty coding. */
typedef struct {
    /* One array: the inputs in the file's order, then the targets. Only a sole target can be a
     * category, and its levels are the classes. */
    kpca_coded_column *inputs, *targets;
    size_t input_count, target_count;

    /* How the training file was written, or 0. This settles what a later file leaves open. */
    size_t file_columns; /* Used or not. */
    bool has_header;
    bool zero_based;      /* Its LIBSVM indices start at 0. */
    kpca_dialect dialect; /* Its delimiter, decimal mark, date order, encoding and missing codes. */

    kpca_arena arena; /* Holds the columns and all strings. */
} kpca_coding;

static inline bool kpca_coding_classifies(const kpca_coding *coding)
{
    return coding->target_count == 1 && coding->targets[0].kind == KPCA_INPUT_CATEGORY;
}

/* The columns that an input has in the numeric matrix. */
static inline size_t kpca_coded_width(const kpca_coded_column *column)
{
    return column->kind == KPCA_INPUT_CATEGORY ? column->level_count : 1;
}

size_t kpca_coding_width(const kpca_coding *coding);

void kpca_coding_free(kpca_coding *coding);

/* As they stand in JSON. The order that is left to the guess is "". */
extern const char *const kpca_column_kind_names[], *const kpca_date_order_names[];

/* Appends the coding as one line of JSON; docs/model-file.md lists the keys. */
void kpca_coding_to_json(kpca_text *json, const kpca_coding *coding);

/* Reads that, or what kpca_model_columns gives. KPCA_ERR_INPUT if it is not valid. */
kpca_status kpca_coding_from_json(kpca_coding *coding, const char *json, kpca_error *err);

#endif
