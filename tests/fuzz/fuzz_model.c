/* An input is a model file, whose checksum is repaired so that changes reach the parser. */
#include "harness.h"

#include "base/memory.h"

#include <math.h>

enum {
    ROWS = 3
};

/* A model is no larger than its file, so nothing here can run out of memory. */
static void *allocate(size_t count, size_t size)
{
    void *block = kpca_alloc(count, size);
    if (!block) {
        abort();
    }
    return block;
}

/* Asks for each output alone, since the model may refuse any of them. The first row is all zeros,
 * which is an unseen level, and the last has gaps if the model allows them. */
static void apply(const kpca_model *model)
{
    const size_t inputs = kpca_model_inputs(model);
    const size_t widest = inputs + kpca_model_scores(model) + kpca_model_outputs(model) + 1;
    double *x = allocate(ROWS * inputs, sizeof *x);
    double *out = allocate(ROWS * widest, sizeof *out);
    size_t numbers[ROWS];
    for (size_t k = inputs; k < ROWS * inputs; k++) {
        const bool missing = kpca_model_imputes(model) && k / inputs == ROWS - 1 && k % 2 == 0;
        x[k] = missing ? NAN : (double)(k % 5) - 1.5;
    }
    const kpca_query queries[] = {
        {.predictions = out},   {.labels = numbers},
        {.probabilities = out}, {.level = 0.7, .lower = out, .upper = out},
        {.novelty = out},       {.outside = numbers},
        {.scores = out},        {.denoised = out}};
    for (size_t k = 0; k < sizeof queries / sizeof *queries; k++) {
        kpca_query query = queries[k];
        query.size = sizeof query;
        query.x = x;
        query.rows = ROWS;
        query.cols = inputs;
        query.threads = 1;
        kpca_error err = {{0}};
        check_outcome(kpca_apply(model, &query, &err), &err);
    }
    free(x);
    free(out);
}

static void read_new_rows(const kpca_model *model)
{
    static const char new_rows[] = "x,c,y\n1.5,red,2\nNA,blue,no\n";
    kpca_error err = {{0}};
    kpca_coding coding;
    const char *json = kpca_model_metadata(model);
    const kpca_status status =
        kpca_coding_from_json(&coding, json ? json : kpca_model_columns(model), &err);
    check_outcome(status, &err);
    if (status == KPCA_OK) {
        stream_file(memory_file(new_rows, sizeof new_rows - 1), &(kpca_dialect){0}, &coding);
    }
    kpca_coding_free(&coding);
}

static void save_and_load(const kpca_model *model)
{
    size_t length = 0;
    require(kpca_model_to_bytes(model, NULL, 0, &length, NULL) == KPCA_OK, "a model has a size");
    void *bytes = allocate(length, 1);
    kpca_model *again = NULL;
    require(kpca_model_to_bytes(model, bytes, length, &length, NULL) == KPCA_OK &&
                kpca_model_from_bytes(bytes, length, &again, NULL) == KPCA_OK,
            "a model that loads can be saved and loaded again");
    kpca_model_free(again);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kpca_model *model = NULL;
    kpca_error err = {{0}};
    uint8_t *bytes = repaired_copy(data, size);
    const kpca_status status = kpca_model_from_bytes(bytes, size, &model, &err);
    free(bytes);
    check_outcome(status, &err);
    if (status == KPCA_OK) {
        apply(model);
        read_new_rows(model);
        save_and_load(model);
    }
    kpca_model_free(model);
    return 0;
}
