/* The model file; docs/model-file.md describes it. Every release reads every earlier version. */
#ifndef KPCA_MODEL_MODEL_FILE_H
#define KPCA_MODEL_MODEL_FILE_H

#include "base/array_file.h"
#include "model/model.h"

extern const kpca_file_format kpca_model_format;

enum {
    KPCA_MODEL_ARRAYS = 40 /* Room for all of them. */
};

/* What to write. The arrays are borrowed from the model; release the header with json_decref. */
kpca_file_contents kpca_model_contents(const kpca_model *model,
                                       kpca_named_array arrays[KPCA_MODEL_ARRAYS]);

/* A kpca_file_reader that fills a zeroed model. The caller frees that, whatever the outcome. */
kpca_status kpca_model_read(void *model, const kpca_array_file *file, kpca_error *err);

/* Version 1's columns, predictor and arrays, once the rest of the header is read (version1.c). */
kpca_status kpca_read_version1(kpca_model *model, const kpca_array_file *file, kpca_error *err);

#endif
