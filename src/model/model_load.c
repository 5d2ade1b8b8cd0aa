#include "base/json_text.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/model_file.h"

#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

static const size_t magic_length = sizeof KPCA_MODEL_MAGIC - 1;

static bool could_be_model(const kpca_text *file)
{
    return memcmp(file->data, KPCA_MODEL_MAGIC, kpca_min(file->length, magic_length)) == 0;
}

/* Stops early in a file that is no model. */
static kpca_status read_file(kpca_text *file, const char *path, kpca_error *err)
{
    FILE *stream = fopen(path, "rbe");
    int cause = stream ? 0 : errno;
    for (bool more = stream != NULL; more;) {
        char chunk[32768];
        const size_t length = fread(chunk, 1, sizeof chunk, stream);
        cause = ferror(stream) ? errno : 0;
        kpca_text_append(file, chunk, length);
        more = length == sizeof chunk && !file->failed && could_be_model(file);
    }
    if (stream) {
        (void)fclose(stream);
    }
    if (cause != 0 || !stream) {
        return kpca_fail(err, KPCA_ERR_IO, "cannot read the model %s: %s; check the path", path,
                         strerror(cause));
    }
    return file->failed ? kpca_out_of_memory(err) : KPCA_OK;
}

/* Sets *header to where the second line starts. */
static kpca_status check_envelope(const kpca_text *file, const char *path, const char **header,
                                  kpca_error *err)
{
    if (!could_be_model(file)) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s is not a model file; give the file that `fit --model` wrote", path);
    }
    char *end = NULL;
    const long version = strtol(file->data + kpca_min(file->length, magic_length), &end, 10);
    if (version > KPCA_MODEL_VERSION && *end == '\n') {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s is a newer model file, of version %ld, and this release reads up to "
                         "version %d; upgrade kpca-repro",
                         path, version, KPCA_MODEL_VERSION);
    }
    uint32_t stored = 0;
    const size_t first_line = (size_t)(end - file->data) + 1;
    if (version >= 1 && *end == '\n' && file->length >= first_line + sizeof stored) {
        const size_t checked = file->length - sizeof stored;
        memcpy(&stored, file->data + checked, sizeof stored);
        if (le32toh(stored) == crc32_z(0, (const Bytef *)file->data, checked)) {
            *header = end + 1;
            return KPCA_OK;
        }
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "the model %s is truncated or altered: its checksum does not match; copy it "
                     "again as a binary file, or fit again",
                     path);
}

static kpca_status read_arrays(kpca_model *model, const char *bytes, kpca_error *err)
{
    kpca_model_array arrays[KPCA_MODEL_ARRAYS];
    kpca_model_arrays(model, arrays);
    for (size_t a = 0; a < KPCA_MODEL_ARRAYS; a++) {
        for (size_t i = 0; i < arrays[a].count; i++, bytes += sizeof(double)) {
            uint64_t word = 0;
            memcpy(&word, bytes, sizeof word);
            word = le64toh(word);
            memcpy(&arrays[a].values[i], &word, sizeof word);
        }
        if (!kpca_view_is_finite(kpca_view_of_vector(arrays[a].values, arrays[a].count))) {
            return kpca_fail(err, KPCA_ERR_INPUT, "it holds a number that is not finite");
        }
    }
    for (size_t c = 0; c < model->scaling.count; c++) {
        if (model->scaling.divisor[c] <= 0) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "it scales an input by a number that is not positive");
        }
    }
    return KPCA_OK;
}

static kpca_status read_contents(kpca_model *model, const char *start, const char *end,
                                 kpca_error *err)
{
    const char *line_end = memchr(start, '\n', (size_t)(end - start));
    if (!line_end || (size_t)(end - line_end - 1) % sizeof(double) != 0) {
        return kpca_fail(err, KPCA_ERR_INPUT, "it is not a header followed by arrays");
    }
    json_t *header = NULL;
    kpca_status status = kpca_json_read(&header, start, (size_t)(line_end - start), 0, err);
    if (status == KPCA_OK && !header) {
        status = kpca_fail(err, KPCA_ERR_INPUT, "its header is not JSON");
    }
    if (status == KPCA_OK) {
        status = kpca_model_from_header(model, header,
                                        (size_t)(end - line_end - 1) / sizeof(double), err);
    }
    json_decref(header);
    return status == KPCA_OK ? read_arrays(model, line_end + 1, err) : status;
}

kpca_status kpca_model_load(const char *path, kpca_model **model, kpca_error *err)
{
    if (model) {
        *model = NULL;
    }
    if (!path || !model) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "kpca_model_load needs a path and a model; one is NULL");
    }
    kpca_text file = {0};
    const char *header = NULL;
    kpca_model *loaded = kpca_alloc(1, sizeof *loaded);
    kpca_status status = loaded ? read_file(&file, path, err) : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        status = check_envelope(&file, path, &header, err);
    }
    if (status == KPCA_OK) {
        kpca_error cause = {""};
        status = read_contents(loaded, header, file.data + file.length - sizeof(uint32_t), &cause);
        if (status == KPCA_ERR_MEMORY) {
            status = kpca_out_of_memory(err);
        } else if (status != KPCA_OK) {
            kpca_set_message(err, "the model %s is not valid: %s; fit again", path, cause.message);
        }
    }
    kpca_text_free(&file);
    if (status == KPCA_OK) {
        *model = loaded;
    } else {
        kpca_model_free(loaded);
    }
    return status;
}
