/* What predict and transform share: a model applied to a stream of rows, printed batch by batch. */
#ifndef KPCA_CLI_APPLY_H
#define KPCA_CLI_APPLY_H

#include "cli/commands.h"
#include "dataset/row_stream.h"
#include "model/model.h"

/* A saved model, and how its inputs are made from a table. */
typedef struct {
    kpca_model *model;
    kpca_coding coding;
} kpca_loaded_model;

typedef struct {
    kpca_model_output output;

    /* These add a line of CSV without its newline. `row` is finite, or NULL for a line of NA.
     * Threads call add_row at once. */
    void (*add_header)(kpca_text *text, const kpca_loaded_model *loaded);
    void (*add_row)(kpca_text *text, const kpca_loaded_model *loaded, const kpca_view *row);

    /* Sees each batch and its results, NaN in the rows that print NA. May be NULL. */
    void (*observe)(void *state, const kpca_loaded_model *loaded, const kpca_row_batch *batch,
                    const kpca_matrix *results);
    void *state;
} kpca_application;

kpca_status kpca_apply_to_file(kpca_invocation *call, const kpca_application *application,
                               kpca_error *err);

/* Adds a finite number so that it reads back exactly. */
static inline void kpca_add_exact(kpca_text *text, double value)
{
    char digits[KPCA_NUMBER_SIZE];
    kpca_text_append(text, digits, kpca_format_number(value, digits));
}

#endif
