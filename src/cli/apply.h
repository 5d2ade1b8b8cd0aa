/* What predict, transform and denoise share: a model applied to a stream of rows, printed batch by
 * batch. */
#ifndef KPCA_CLI_APPLY_H
#define KPCA_CLI_APPLY_H

#include "cli/commands.h"
#include "dataset/row_stream.h"

/* A saved model, and how its inputs are made from a table. */
typedef struct {
    kpca_model *model;
    kpca_coding coding;
} kpca_loaded_model;

/* For the operand MODEL. Free it whatever the outcome. */
kpca_status kpca_load_model(kpca_loaded_model *loaded, kpca_invocation *call, kpca_error *err);
void kpca_unload_model(kpca_loaded_model *loaded);

/* The numbers of one batch, and its labels if the model has classes. */
typedef struct {
    kpca_matrix values; /* NaN first in each row that prints NA. */
    size_t *labels;
} kpca_results;

/* What one command asks of the model, and how it prints the answers. */
typedef struct kpca_application {
    const kpca_loaded_model *loaded;
    size_t values, fields; /* For each row: the numbers computed, and the cells printed. */
    bool warns_outside;    /* Of rows far outside the training data. */
    void *state;

    /* Points the query's outputs at the results. */
    void (*set_outputs)(const struct kpca_application *self, kpca_query *query,
                        kpca_results *results);

    /* These add a line of CSV without its newline. Threads call add_row at once. */
    void (*add_header)(const struct kpca_application *self, kpca_text *text);
    void (*add_row)(const struct kpca_application *self, kpca_text *text,
                    const kpca_results *results, size_t row);

    /* Sees each batch's targets, NaN where unknown, and its results. May be NULL. */
    void (*observe)(const struct kpca_application *self, kpca_view targets,
                    const kpca_results *results);
} kpca_application;

/* Prints a line for each row of the operand DATA, with what --keep and --novelty add. */
kpca_status kpca_apply_to_file(kpca_invocation *call, const kpca_application *application,
                               kpca_error *err);

/* Appending to an input would damage it, and feed the output back without end. */
kpca_status kpca_check_output_is_no_input(const kpca_arguments *arguments, kpca_error *err);

/* Adds a finite number so that it reads back exactly. */
static inline void kpca_add_exact(kpca_text *text, double value)
{
    char digits[KPCA_NUMBER_SIZE];
    kpca_text_append(text, digits, kpca_format_number(value, digits));
}

#endif
