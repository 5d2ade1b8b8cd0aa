#include "model/model_file.h"

#include "base/json_tree.h"
#include "base/memory.h"
#include "base/program.h"

#include <limits.h>
#include <math.h>
#include <string.h>

const kpca_file_format kpca_model_format = {.magic = KPCA_PROGRAM_NAME " model ",
                                            .version = 2,
                                            .first_with_names = 2,
                                            .noun = "model",
                                            .writer = "fitting",
                                            .remedy = "fit again"};

/* An array that has no columns is not written, and one that is not in the file is read as empty. */
static const struct {
    const char *name;
    size_t offset;
} stored_arrays[] = {
    {"input_summary", offsetof(kpca_model, map.summary)},
    {"categories", offsetof(kpca_model, map.categories)},
    {"precision", offsetof(kpca_model, map.precision)},
    {"flagged", offsetof(kpca_model, map.flagged)},
    {"scaling", offsetof(kpca_model, map.scaling)},
    {"warp", offsetof(kpca_model, map.warp)},
    {"axes", offsetof(kpca_model, map.axes)},
    {"stretch", offsetof(kpca_model, map.stretch)},
    {"anchors", offsetof(kpca_model, features.basis.anchors)},
    {"center", offsetof(kpca_model, features.center)},
    {"score_weights", offsetof(kpca_model, score_weights)},
    {"mean_weights", offsetof(kpca_model, mean_weights)},
    {"eigenvalues", offsetof(kpca_model, eigenvalues)},
    {"contributions", offsetof(kpca_model, contributions)},
    {"rho", offsetof(kpca_model, rho)},
    {"weights", offsetof(kpca_model, weights.weights)},
    {"intercepts", offsetof(kpca_model, weights.intercepts)},
    {"mean_factors", offsetof(kpca_model, mean_factors)},
    {"leaf_anchors", offsetof(kpca_model, leaves.anchors)},
    {"leaf_splits", offsetof(kpca_model, leaves.splits)},
    {"leaf_starts", offsetof(kpca_model, leaves.starts)},
    {"leaf_members", offsetof(kpca_model, leaves.members)},
    {"leaf_weights", offsetof(kpca_model, leaves.weights)},
    {"leaf_intercepts", offsetof(kpca_model, leaves.intercepts)},
    {"reference_units", offsetof(kpca_model, calibration.units)},
    {"reference_rows", offsetof(kpca_model, calibration.reference)},
    {"reference_targets", offsetof(kpca_model, calibration.targets)},
    {"reference_levels", offsetof(kpca_model, calibration.levels)},
    {"novelty_scores", offsetof(kpca_model, calibration.novelty)},
    {"noise_factors", offsetof(kpca_model, calibration.factors)},
    {"scaled_residuals", offsetof(kpca_model, calibration.residuals)},
    {"target_sd", offsetof(kpca_model, calibration.target_sd)},
    {"missing_factors", offsetof(kpca_model, calibration.missing_factors)},
};

enum {
    STORED_ARRAYS = sizeof stored_arrays / sizeof *stored_arrays
};
_Static_assert((int)STORED_ARRAYS <= (int)KPCA_MODEL_ARRAYS, "raise KPCA_MODEL_ARRAYS");

static json_t *make_header(const kpca_model *model)
{
    const kpca_basis *basis = &model->features.basis;
    const kpca_kernel *kernel = &basis->kernel;
    const bool polynomial = kernel->type == KPCA_KERNEL_POLYNOMIAL;
    bool failed = false;
    const kpca_json header = kpca_json_root(&failed);
    kpca_json_string(header, "kernel", kpca_kernel_name(kernel->type));
    kpca_json_number(header, "sigma", kpca_kernel_has_width(kernel->type) ? kernel->sigma : 0);
    kpca_json_count(header, "degree", polynomial ? (uint64_t)kernel->degree : 0);
    kpca_json_number(header, "offset", polynomial ? kernel->offset : 0);
    kpca_json_number(header, "rough", kernel->rough);
    kpca_json_flag(header, "centered", model->variant == KPCA_CENTERED);
    kpca_json_string(header, "estimator", kpca_estimator_of(model->estimator)->name);
    kpca_json_number(header, "missing_trace", model->missing_trace);
    kpca_json_count(header, "training_rows", model->training_rows);
    kpca_json_count(header, "components", model->components);
    kpca_json_count(header, "basis", basis->count);
    const kpca_json basis_columns = kpca_json_array(header, "basis_columns");
    for (size_t j = 0; !kpca_basis_has_anchors(kernel) && j < basis->count; j++) {
        kpca_json_count(basis_columns, NULL, basis->index[j]);
    }
    kpca_json_flag(header, "imputes", model->map.imputes);
    kpca_json_flag(header, "log_target", model->targets.log);
    kpca_json_number(header, "sharpness", model->sharpness);
    (void)kpca_json_add(header, "columns", json_deep_copy(model->columns.json));
    kpca_json_string(header, "metadata", model->metadata);
    if (failed) {
        json_decref(header.value);
        return NULL;
    }
    return header.value;
}

kpca_file_contents kpca_model_contents(const kpca_model *model,
                                       kpca_named_array arrays[KPCA_MODEL_ARRAYS])
{
    size_t count = 0;
    for (size_t k = 0; k < STORED_ARRAYS; k++) {
        const kpca_matrix *m = (const kpca_matrix *)((const char *)model + stored_arrays[k].offset);
        if (m->cols > 0) {
            arrays[count++] = (kpca_named_array){stored_arrays[k].name, kpca_view_of(m)};
        }
    }
    return (kpca_file_contents){make_header(model), arrays, count};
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

static bool read_flag(header_reader *reader, const char *key)
{
    const json_t *value = json_object_get(reader->header, key);
    require(reader, json_is_boolean(value), key);
    return json_is_true(value);
}

static const char *read_string(const header_reader *reader, const char *key)
{
    const char *string = json_string_value(json_object_get(reader->header, key));
    return string ? string : "";
}

/* What every version has. */
static void read_fit(header_reader *reader, kpca_model *model)
{
    kpca_kernel *kernel = &model->features.basis.kernel;
    require(reader, kpca_kernel_from_name(read_string(reader, "kernel"), &kernel->type), "kernel");
    kernel->sigma = kpca_kernel_has_width(kernel->type) ? read_real(reader, "sigma") : NAN;
    kernel->degree = (int)read_count(reader, "degree");
    kernel->offset = read_real(reader, "offset");
    require(reader, kpca_kernel_check(kernel, NULL) == KPCA_OK, "kernel");

    const char *name = read_string(reader, "estimator");
    while (kpca_estimator_of(model->estimator) &&
           strcmp(name, kpca_estimator_of(model->estimator)->name) != 0) {
        model->estimator++;
    }
    require(reader, kpca_estimator_of(model->estimator) != NULL, "estimator");
    model->variant = read_flag(reader, "centered") ? KPCA_CENTERED : KPCA_UNCENTERED;
    model->missing_trace = read_real(reader, "missing_trace");
    model->training_rows = read_count(reader, "training_rows");
    model->components = read_count(reader, "components");
    model->features.basis.count = read_count(reader, "basis");
}

static kpca_status read_basis_columns(header_reader *reader, kpca_model *model, kpca_error *err)
{
    kpca_basis *basis = &model->features.basis;
    basis->index = kpca_alloc(basis->count, sizeof *basis->index);
    if (!basis->index) {
        return kpca_out_of_memory(err);
    }
    const char *key = "basis_columns";
    const json_t *columns = json_object_get(reader->header, key);
    const bool linear = basis->kernel.type == KPCA_KERNEL_LINEAR;
    for (size_t j = 0; !kpca_basis_has_anchors(&basis->kernel) && j < basis->count; j++) {
        basis->index[j] = count_of(reader, json_array_get(columns, j), key);
        require(reader, linear ? basis->index[j] == j : basis->index[j] < model->columns.width,
                key);
    }
    return KPCA_OK;
}

static kpca_status read_version2(header_reader *reader, kpca_model *model,
                                 const kpca_array_file *file, kpca_error *err)
{
    kpca_status status =
        kpca_columns_from_json(&model->columns, json_object_get(file->header, "columns"), err);
    model->features.basis.kernel.rough = read_real(reader, "rough");
    model->map.imputes = read_flag(reader, "imputes");
    model->targets = model->columns.targets;
    model->targets.log = read_flag(reader, "log_target");
    model->sharpness = read_real(reader, "sharpness");
    const char *metadata = json_string_value(json_object_get(file->header, "metadata"));
    model->metadata = metadata ? kpca_duplicate_string(metadata) : NULL;
    if (status == KPCA_OK && metadata && !model->metadata) {
        status = kpca_out_of_memory(err);
    }
    for (size_t k = 0; status == KPCA_OK && k < STORED_ARRAYS; k++) {
        kpca_matrix *m = (kpca_matrix *)((char *)model + stored_arrays[k].offset);
        size_t rows = 0;
        size_t cols = 0;
        if (kpca_array_file_shape(file, stored_arrays[k].name, &rows, &cols) && cols > 0) {
            status = kpca_array_file_matrix(file, stored_arrays[k].name, m, err);
        }
    }
    return status;
}

static bool embedding_is_valid(const kpca_model *model)
{
    const kpca_basis *basis = &model->features.basis;
    const kpca_input_map *map = &model->map;
    const size_t inputs = kpca_map_outputs(map);
    const bool learned = basis->kernel.type == KPCA_KERNEL_LEARNED;
    const bool only_scaled =
        kpca_is_empty(&map->warp) && kpca_is_empty(&map->axes) && kpca_is_empty(&map->stretch);
    return (learned ? !kpca_is_empty(&map->stretch) : only_scaled) &&
           (basis->kernel.type != KPCA_KERNEL_LINEAR || basis->count == inputs) &&
           (!kpca_basis_has_anchors(&basis->kernel) ||
            kpca_has_shape(&basis->anchors, basis->count, inputs)) &&
           kpca_has_shape(&model->features.center, basis->count, 1) &&
           kpca_has_shape(&model->score_weights, basis->count, kpca_max(model->components, 1)) &&
           (model->mean_weights.cols == 0 ||
            kpca_has_shape(&model->mean_weights, basis->count, 1)) &&
           model->eigenvalues.cols == 1 && model->components <= model->eigenvalues.rows &&
           model->eigenvalues.rows <= basis->count;
}

static bool predictor_is_valid(const kpca_model *model)
{
    const kpca_targets targets = model->targets;
    const size_t columns = kpca_target_columns(targets);
    const kpca_basis *basis = &model->features.basis;
    if (targets.count == 0) {
        return true;
    }
    const bool has_predictor =
        kpca_is_empty(&model->leaves.anchors)
            ? kpca_has_shape(&model->weights.weights, basis->count, columns) &&
                  kpca_has_shape(&model->weights.intercepts, columns, 1)
            : basis->kernel.type == KPCA_KERNEL_LEARNED &&
                  kpca_leaves_are_valid(&model->leaves, kpca_map_outputs(&model->map), columns);
    return has_predictor && !(targets.log && targets.classes > 0) &&
           kpca_has_shape(&model->contributions, model->eigenvalues.rows, targets.count) &&
           kpca_has_shape(&model->mean_factors, targets.count, 1);
}

static bool is_valid(const kpca_model *model)
{
    const size_t numeric_targets = model->targets.classes == 0 ? model->targets.count : 0;
    return kpca_map_is_valid(&model->map) && kpca_map_inputs(&model->map) == model->columns.width &&
           embedding_is_valid(model) && predictor_is_valid(model) &&
           (kpca_is_empty(&model->calibration.reference) ||
            kpca_calibration_is_valid(&model->calibration, model->map.scaling.rows,
                                      numeric_targets));
}

kpca_status kpca_model_read(void *model, const kpca_array_file *file, kpca_error *err)
{
    header_reader reader = {.header = file->header};
    read_fit(&reader, model);
    kpca_status status = KPCA_OK;
    if (!reader.wrong) {
        status = file->version == 1 ? kpca_read_version1(model, file, err)
                                    : read_version2(&reader, model, file, err);
    }
    if (status == KPCA_OK && !reader.wrong) {
        status = is_valid(model) ? read_basis_columns(&reader, model, err)
                                 : kpca_fail(err, KPCA_ERR_INPUT, "its arrays do not fit together");
    }
    if (status == KPCA_OK && reader.wrong) {
        return kpca_fail(err, KPCA_ERR_INPUT, "its header has no valid \"%s\"", reader.wrong);
    }
    return status;
}
