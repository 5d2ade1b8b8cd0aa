/* What the model file says in JSON, and which arrays follow. */
#include "model/model_file.h"

#include "base/json_text.h"
#include "base/memory.h"
#include "base/program.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static kpca_model_array array_of(const kpca_matrix *m)
{
    return (kpca_model_array){m->data, m->rows * m->cols};
}

void kpca_model_arrays(const kpca_model *model, kpca_model_array arrays[KPCA_MODEL_ARRAYS])
{
    const kpca_model_array in_order[KPCA_MODEL_ARRAYS] = {
        {model->scaling.shift, model->scaling.count},
        {model->scaling.divisor, model->scaling.count},
        array_of(&model->basis.anchors),
        array_of(&model->center),
        array_of(&model->weights),
        array_of(&model->score_weights),
        array_of(&model->spectrum),
    };
    memcpy(arrays, in_order, sizeof in_order);
}

/* The inputs that serve as basis functions; empty for a kernel that has anchors. */
static json_t *basis_columns(const kpca_basis *basis)
{
    json_t *columns = json_array();
    const size_t count = kpca_basis_has_anchors(basis->kernel.type) ? 0 : basis->count;
    for (size_t j = 0; columns && j < count; j++) {
        if (json_array_append_new(columns, json_integer((json_int_t)basis->index[j])) != 0) {
            json_decref(columns);
            return NULL;
        }
    }
    return columns;
}

static json_t *parsed(const char *text)
{
    json_t *json = NULL;
    (void)kpca_json_read(&json, text, strlen(text), 0, NULL);
    return json;
}

json_t *kpca_model_header(const kpca_model *model)
{
    const kpca_kernel *kernel = &model->basis.kernel;
    const bool polynomial = kernel->type == KPCA_KERNEL_POLYNOMIAL;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"written_by", json_string(KPCA_PROGRAM_NAME " " KPCA_VERSION)},
        {"kernel", json_string(kpca_kernel_name(kernel->type))},
        {"sigma", json_real(kpca_kernel_has_width(kernel->type) ? kernel->sigma : 0)},
        {"degree", json_integer(polynomial ? kernel->degree : 0)},
        {"offset", json_real(polynomial ? kernel->offset : 0)},
        {"centered", json_boolean(model->variant == KPCA_CENTERED)},
        {"estimator", json_string(kpca_estimator_name(model->estimator))},
        {"rho", json_real(model->rho)},
        {"intercept", json_real(model->intercept)},
        {"missing_trace", json_real(model->missing_trace)},
        {"training_rows", json_integer((json_int_t)model->training_rows)},
        {"components", json_integer((json_int_t)model->components)},
        {"rank", json_integer((json_int_t)model->spectrum.rows)},
        {"basis", json_integer((json_int_t)model->basis.count)},
        {"basis_columns", basis_columns(&model->basis)},
        {"coding", parsed(model->metadata ? model->metadata : "{}")},
    };
    json_t *header = json_object();
    bool failed = false;
    for (size_t i = 0; i < sizeof members / sizeof *members; i++) {
        /* Takes the value even when it fails, as it does for a NULL header or value. */
        failed |= json_object_set_new(header, members[i].key, members[i].value) != 0;
    }
    if (failed) {
        json_decref(header);
        return NULL;
    }
    return header;
}

/* Reads members, and remembers the first that is missing or wrong. */
typedef struct {
    const json_t *header;
    const char *wrong;
} header_reader;

static void require(header_reader *reader, bool valid, const char *key)
{
    if (!valid && !reader->wrong) {
        reader->wrong = key;
    }
}

static double read_real(header_reader *reader, const char *key)
{
    const json_t *value = json_object_get(reader->header, key);
    require(reader, json_is_number(value), key);
    return json_number_value(value);
}

static size_t count_of(header_reader *reader, const json_t *value, const char *key)
{
    const json_int_t count = json_integer_value(value);
    const bool valid = json_is_integer(value) && count >= 0 && count <= INT_MAX;
    require(reader, valid, key);
    return valid ? (size_t)count : 0;
}

static size_t read_count(header_reader *reader, const char *key)
{
    return count_of(reader, json_object_get(reader->header, key), key);
}

static const char *read_string(const header_reader *reader, const char *key)
{
    const char *string = json_string_value(json_object_get(reader->header, key));
    return string ? string : "";
}

static void read_kernel(header_reader *reader, kpca_kernel *kernel)
{
    require(reader, kpca_kernel_from_name(read_string(reader, "kernel"), &kernel->type), "kernel");
    kernel->sigma = kpca_kernel_has_width(kernel->type) ? read_real(reader, "sigma") : NAN;
    kernel->degree = (int)read_count(reader, "degree");
    kernel->offset = read_real(reader, "offset");
    require(reader, kpca_kernel_check(kernel, NULL) == KPCA_OK, "kernel");
}

static void read_fit(header_reader *reader, kpca_model *model)
{
    const json_t *centered = json_object_get(reader->header, "centered");
    require(reader, json_is_boolean(centered), "centered");
    model->variant = json_is_true(centered) ? KPCA_CENTERED : KPCA_UNCENTERED;

    const char *estimator = read_string(reader, "estimator");
    const bool ridge = strcmp(estimator, kpca_estimator_name(KPCA_ESTIMATOR_RIDGE)) == 0;
    model->estimator = ridge ? KPCA_ESTIMATOR_RIDGE : KPCA_ESTIMATOR_TRUNCATE;
    require(reader, strcmp(estimator, kpca_estimator_name(model->estimator)) == 0, "estimator");

    model->rho = read_real(reader, "rho");
    model->intercept = read_real(reader, "intercept");
    model->missing_trace = read_real(reader, "missing_trace");
    model->training_rows = read_count(reader, "training_rows");
    model->components = read_count(reader, "components");
    model->basis.count = read_count(reader, "basis");
}

static void read_basis_columns(header_reader *reader, kpca_basis *basis, size_t inputs)
{
    const char *key = "basis_columns";
    const json_t *columns = json_object_get(reader->header, key);
    for (size_t j = 0; !kpca_basis_has_anchors(basis->kernel.type) && j < basis->count; j++) {
        basis->index[j] = count_of(reader, json_array_get(columns, j), key);
        require(reader, basis->index[j] < inputs, key);
    }
}

static kpca_status allocate_arrays(kpca_model *model, size_t rank, size_t values, kpca_error *err)
{
    const size_t count = model->basis.count;
    const bool anchored = kpca_basis_has_anchors(model->basis.kernel.type);

    /* Each input has a shift, a divisor and an entry in every anchor; the other sizes are known. */
    const double others = (double)count * (2 + (double)kpca_model_scores(model)) + 2 * (double)rank;
    const size_t inputs =
        (size_t)fmax(1, ((double)values - others) / (2 + (anchored ? (double)count : 0)));
    const size_t anchor_cols = anchored ? inputs : 0;
    const struct {
        kpca_matrix *matrix;
        size_t rows, cols;
    } shapes[] = {
        {&model->basis.anchors, count, anchor_cols},
        {&model->center, count, 1},
        {&model->weights, count, 1},
        {&model->score_weights, count, kpca_model_scores(model)},
        {&model->spectrum, rank, 2},
    };
    const size_t matrices = sizeof shapes / sizeof *shapes;

    double expected = 2 * (double)inputs; /* In doubles, which cannot wrap around. */
    for (size_t i = 0; i < matrices; i++) {
        expected += (double)shapes[i].rows * (double)shapes[i].cols;
    }
    if (expected != (double)values) {
        return kpca_fail(err, KPCA_ERR_INPUT, "its arrays do not have the sizes in its header");
    }
    model->basis.index = kpca_alloc(count, sizeof *model->basis.index);
    kpca_status status = model->basis.index ? kpca_scaling_new(&model->scaling, inputs, err)
                                            : kpca_out_of_memory(err);
    for (size_t i = 0; status == KPCA_OK && i < matrices; i++) {
        status = kpca_matrix_new(shapes[i].matrix, shapes[i].rows, shapes[i].cols, err);
    }
    return status;
}

kpca_status kpca_model_from_header(kpca_model *model, const json_t *header, size_t values,
                                   kpca_error *err)
{
    header_reader reader = {.header = header};
    read_kernel(&reader, &model->basis.kernel);
    read_fit(&reader, model);
    const size_t rank = read_count(&reader, "rank");
    require(&reader, model->components <= rank && rank <= model->basis.count, "rank");

    const json_t *coding = json_object_get(header, "coding");
    require(&reader, json_is_object(coding), "coding");
    kpca_text metadata = {0};
    kpca_json_append(&metadata, coding, JSON_COMPACT);
    model->metadata = metadata.data;
    kpca_status status = metadata.failed ? kpca_out_of_memory(err) : KPCA_OK;
    if (status == KPCA_OK && !reader.wrong) {
        status = allocate_arrays(model, rank, values, err);
    }
    if (status == KPCA_OK && !reader.wrong) {
        read_basis_columns(&reader, &model->basis, model->scaling.count);
    }
    if (reader.wrong) {
        return kpca_fail(err, KPCA_ERR_INPUT, "its header has no valid \"%s\"", reader.wrong);
    }
    return status;
}
