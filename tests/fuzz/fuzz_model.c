/* An input is a model file, whose checksum is repaired so that changes reach the parser. */
#include "harness.h"

#include "base/memory.h"
#include "model/model.h"

#include <zlib.h>

enum {
    CHECKSUM_BYTES = 4,
    ROWS = 3
};

static const char *repaired_file(const uint8_t *data, size_t size)
{
    uint8_t *bytes = kpca_duplicate(data, size, 1);
    if (!bytes) {
        abort();
    }
    if (size >= CHECKSUM_BYTES) {
        const size_t length = size - CHECKSUM_BYTES;
        const uLong checksum = crc32_z(0, data, length);
        for (size_t k = 0; k < CHECKSUM_BYTES; k++) {
            bytes[length + k] = (uint8_t)(checksum >> 8 * k);
        }
    }
    const char *path = memory_file(bytes, size);
    free(bytes);
    return path;
}

static void use(const kpca_model *model)
{
    static const char new_rows[] = "x,c,y\n1.5,red,2\nNA,blue,no\n";
    const size_t inputs = kpca_model_inputs(model);
    double *x = kpca_alloc(ROWS * inputs, sizeof *x);
    double *out = kpca_alloc(ROWS * kpca_model_scores(model), sizeof *out);
    if (!x || !out) { /* A model is no larger than its file. */
        abort();
    }
    for (size_t k = 0; k < ROWS * inputs; k++) {
        x[k] = (double)(k % 5) - 1.5;
    }
    kpca_error err = {{0}};
    check_outcome(kpca_predict(model, x, ROWS, inputs, out, &err), &err);
    check_outcome(kpca_transform(model, x, ROWS, inputs, out, &err), &err);
    kpca_coding coding;
    const char *json = kpca_model_metadata(model);
    const kpca_status status =
        kpca_coding_from_json(&coding, json ? json : kpca_model_columns(model), &err);
    check_outcome(status, &err);
    if (status == KPCA_OK) {
        stream_file(memory_file(new_rows, sizeof new_rows - 1), &(kpca_dialect){0}, &coding);
    }
    kpca_coding_free(&coding);
    free(x);
    free(out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kpca_model *model = NULL;
    kpca_error err = {{0}};
    const kpca_status status = kpca_model_load(repaired_file(data, size), &model, &err);
    check_outcome(status, &err);
    if (status == KPCA_OK) {
        use(model);
    }
    kpca_model_free(model);
    return 0;
}
