/* The public functions that save, load and free a model. */
#include "base/memory.h"
#include "model/model_file.h"

kpca_status kpca_model_save(const kpca_model *model, const char *path, kpca_error *err)
{
    if (!model || !path) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "kpca_model_save needs a model and a path; one is NULL");
    }
    kpca_named_array arrays[KPCA_MODEL_ARRAYS];
    const kpca_file_contents contents = kpca_model_contents(model, arrays);
    const kpca_status status = kpca_array_file_save(&kpca_model_format, contents, path, err);
    json_decref(contents.header);
    return status;
}

kpca_status kpca_model_to_bytes(const kpca_model *model, void *buffer, size_t capacity,
                                size_t *length, kpca_error *err)
{
    if (!model || !length) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "kpca_model_to_bytes needs a model and a length; one is NULL");
    }
    kpca_named_array arrays[KPCA_MODEL_ARRAYS];
    const kpca_file_contents contents = kpca_model_contents(model, arrays);
    const kpca_status status =
        kpca_array_file_to_bytes(&kpca_model_format, contents, buffer, capacity, length, err);
    json_decref(contents.header);
    return status;
}

static kpca_status start_reading(const void *source, kpca_model **model, kpca_error *err)
{
    if (model) {
        *model = NULL;
    }
    if (!source || !model) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "loading needs a path or bytes, and a place for the model; one is NULL");
    }
    *model = kpca_alloc(1, sizeof **model);
    return *model ? KPCA_OK : kpca_out_of_memory(err);
}

static kpca_status finish_reading(kpca_status status, kpca_model **model)
{
    if (status != KPCA_OK) {
        kpca_model_free(*model);
        *model = NULL;
    }
    return status;
}

kpca_status kpca_model_load(const char *path, kpca_model **model, kpca_error *err)
{
    kpca_status status = start_reading(path, model, err);
    if (status != KPCA_OK) {
        return status;
    }
    status = kpca_array_file_load(&kpca_model_format, path, kpca_model_read, *model, err);
    return finish_reading(status, model);
}

kpca_status kpca_model_from_bytes(const void *bytes, size_t length, kpca_model **model,
                                  kpca_error *err)
{
    kpca_status status = start_reading(bytes, model, err);
    if (status != KPCA_OK) {
        return status;
    }
    status =
        kpca_array_file_from_bytes(&kpca_model_format, bytes, length, kpca_model_read, *model, err);
    return finish_reading(status, model);
}

void kpca_model_free(kpca_model *model)
{
    if (model) {
        kpca_model_clear(model);
        free(model);
    }
}
