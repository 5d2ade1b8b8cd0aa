/* The model file, version 1; docs/model-file.md describes it in full.
 *
 *     "kpca-repro model 1\n"
 *     the header: one line of JSON
 *     the arrays: little-endian IEEE doubles, column-major
 *     the CRC-32 of all that, in 4 little-endian bytes
 *
 * Every later release must go on reading every version. */
#ifndef KPCA_MODEL_MODEL_FILE_H
#define KPCA_MODEL_MODEL_FILE_H

#include "model/model.h"

#include <jansson.h>

#define KPCA_MODEL_MAGIC "kpca-repro model "

enum {
    KPCA_MODEL_VERSION = 1,
    KPCA_MODEL_ARRAYS = 7
};

typedef struct {
    double *values;
    size_t count;
} kpca_model_array;

/* The model's arrays, in the file's order. */
void kpca_model_arrays(const kpca_model *model, kpca_model_array arrays[KPCA_MODEL_ARRAYS]);

/* NULL if memory runs out. */
json_t *kpca_model_header(const kpca_model *model);

/* Fills a zeroed model from the header, and allocates its arrays if they hold `values` doubles in
 * all. KPCA_ERR_INPUT says what is wrong. The caller frees the model, whatever the outcome. */
kpca_status kpca_model_from_header(kpca_model *model, const json_t *header, size_t values,
                                   kpca_error *err);

#endif
