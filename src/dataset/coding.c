#include "dataset/coding.h"

#include <stdlib.h>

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
    const kpca_coded_column *input = coding->inputs;
    for (; matrix_column >= kpca_coded_width(input); input++) {
        matrix_column -= kpca_coded_width(input);
    }
    *level = input->kind == KPCA_COLUMN_CATEGORY ? input->levels[matrix_column] : NULL;
    return input;
}

void kpca_coded_column_free(kpca_coded_column *column)
{
    for (size_t k = 0; k < column->level_count; k++) {
        free(column->levels[k]);
    }
    free(column->levels);
    free(column->name);
    free(column->unit);
    *column = (kpca_coded_column){0};
}

void kpca_coding_free(kpca_coding *coding)
{
    for (size_t i = 0; i < coding->input_count + coding->target_count; i++) {
        kpca_coded_column_free(&coding->inputs[i]);
    }
    free(coding->inputs);
    free(coding->encoding);
    free(coding->missing);
    *coding = (kpca_coding){0};
}
