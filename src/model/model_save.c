#include "base/atomic_file.h"
#include "base/json_text.h"
#include "model/model_file.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

enum {
    CHUNK_VALUES = 2048
};

/* A failed write is caught at the commit. */
typedef struct {
    FILE *stream;
    uLong checksum;
} checked_stream;

static void put_bytes(checked_stream *out, const void *bytes, size_t length)
{
    out->checksum = crc32_z(out->checksum, bytes, length);
    (void)fwrite(bytes, 1, length, out->stream);
}

static void put_array(checked_stream *out, kpca_model_array array)
{
    uint64_t words[CHUNK_VALUES];
    for (size_t first = 0; first < array.count; first += CHUNK_VALUES) {
        const size_t count = kpca_min(CHUNK_VALUES, array.count - first);
        memcpy(words, array.values + first, count * sizeof *words);
        for (size_t i = 0; i < count; i++) {
            words[i] = htole64(words[i]);
        }
        put_bytes(out, words, count * sizeof *words);
    }
}

static kpca_status spell_header(const kpca_model *model, kpca_text *text, kpca_error *err)
{
    json_t *header = kpca_model_header(model);
    kpca_text_printf(text, KPCA_MODEL_MAGIC "%d\n", KPCA_MODEL_VERSION);
    kpca_json_append(text, header, JSON_COMPACT);
    kpca_text_add(text, "\n");
    json_decref(header);
    return text->failed ? kpca_out_of_memory(err) : KPCA_OK;
}

kpca_status kpca_model_save(const kpca_model *model, const char *path, kpca_error *err)
{
    if (!model || !path) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "kpca_model_save needs a model and a path; one is NULL");
    }
    kpca_text header = {0};
    kpca_atomic_file file;
    kpca_status status = spell_header(model, &header, err);
    if (status == KPCA_OK) {
        status = kpca_atomic_open(&file, path, KPCA_MODEL_MAGIC, err);
    }
    if (status == KPCA_OK) {
        checked_stream out = {.stream = file.stream};
        put_bytes(&out, header.data, header.length);
        kpca_model_array arrays[KPCA_MODEL_ARRAYS];
        kpca_model_arrays(model, arrays);
        for (size_t i = 0; i < KPCA_MODEL_ARRAYS; i++) {
            put_array(&out, arrays[i]);
        }
        const uint32_t checksum = htole32((uint32_t)out.checksum);
        put_bytes(&out, &checksum, sizeof checksum);
        status = kpca_atomic_commit(&file, err);
    }
    kpca_text_free(&header);
    return status;
}
