#include "table/coding.h"

#include "base/memory.h"

#include <stdio.h>

size_t kpca_coding_width(const kpca_coding *coding)
{
    size_t width = 0;
    for (size_t i = 0; i < coding->input_count; i++) {
        width += kpca_coded_width(&coding->inputs[i]);
    }
    return width;
}

const kpca_coded_column *kpca_coding_source(const kpca_coding *coding, size_t matrix_column,
                                            const char **level)
{
    *level = NULL;
    for (size_t i = 0; i < coding->input_count; i++) {
        const kpca_coded_column *input = &coding->inputs[i];
        if (matrix_column < kpca_coded_width(input)) {
            if (input->kind == KPCA_COLUMN_CATEGORY) {
                *level = input->levels[matrix_column];
            }
            return input;
        }
        matrix_column -= kpca_coded_width(input);
    }
    return NULL;
}

static bool allocate_inputs(kpca_coding *coding, size_t count)
{
    coding->inputs = kpca_alloc(count, sizeof *coding->inputs);
    coding->input_count = coding->inputs ? count : 0;
    return coding->inputs != NULL;
}

static kpca_status keep_if_complete(kpca_coding *coding, bool complete, kpca_error *err)
{
    if (!complete) {
        kpca_coding_free(coding);
        return kpca_out_of_memory(err);
    }
    return KPCA_OK;
}

kpca_status kpca_coding_numeric(kpca_coding *coding, size_t inputs, kpca_error *err)
{
    *coding = (kpca_coding){.file_columns = inputs + 1};
    coding->target = (kpca_coded_column){.name = kpca_duplicate_string("y"), .position = inputs};
    bool complete = coding->target.name && allocate_inputs(coding, inputs);
    for (size_t i = 0; complete && i < inputs; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "x%zu", i + 1);
        coding->inputs[i] = (kpca_coded_column){.name = kpca_duplicate_string(name), .position = i};
        complete = coding->inputs[i].name != NULL;
    }
    return keep_if_complete(coding, complete, err);
}

static bool copy_string(char **copy, const char *string)
{
    *copy = string ? kpca_duplicate_string(string) : NULL;
    return *copy || !string;
}

static bool copy_column(kpca_coded_column *copy, const kpca_coded_column *column)
{
    *copy = (kpca_coded_column){
        .position = column->position, .kind = column->kind, .days = column->days};
    bool complete =
        copy_string(&copy->name, column->name) && copy_string(&copy->unit, column->unit);
    if (complete && column->level_count > 0) {
        copy->levels = kpca_alloc(column->level_count, sizeof *copy->levels);
        complete = copy->levels != NULL;
    }
    for (size_t i = 0; complete && i < column->level_count; i++) {
        complete = copy_string(&copy->levels[copy->level_count++], column->levels[i]);
    }
    return complete;
}

kpca_status kpca_coding_copy(kpca_coding *copy, const kpca_coding *coding, kpca_error *err)
{
    *copy = *coding;
    copy->target = (kpca_coded_column){0};
    bool complete =
        allocate_inputs(copy, coding->input_count) && copy_column(&copy->target, &coding->target);
    for (size_t i = 0; complete && i < coding->input_count; i++) {
        complete = copy_column(&copy->inputs[i], &coding->inputs[i]);
    }
    return keep_if_complete(copy, complete, err);
}

static void free_column(kpca_coded_column *column)
{
    for (size_t i = 0; i < column->level_count; i++) {
        free(column->levels[i]);
    }
    free(column->levels);
    free(column->name);
    free(column->unit);
}

void kpca_coding_free(kpca_coding *coding)
{
    for (size_t i = 0; i < coding->input_count; i++) {
        free_column(&coding->inputs[i]);
    }
    free(coding->inputs);
    free_column(&coding->target);
    *coding = (kpca_coding){0};
}
