/* Version 1 of the model file has one target, seven arrays known by their order, and a "coding"
 * that describes the training file. The coding becomes the metadata, and gives the columns. */
#include "base/json_text.h"
#include "base/json_tree.h"
#include "model/model_file.h"

static void add_column(kpca_json list, const json_t *column)
{
    static const char *const keys[] = {"name", "kind", "levels"};
    const kpca_json object = kpca_json_object(list, NULL);
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        json_t *value = json_object_get(column, keys[k]);
        if (value) {
            (void)kpca_json_add(object, keys[k], json_incref(value));
        }
    }
}

static kpca_status read_coding(kpca_model *model, const json_t *coding, kpca_error *err)
{
    bool failed = false;
    const kpca_json root = kpca_json_root(&failed);
    const json_t *inputs = json_object_get(coding, "inputs");
    const kpca_json list = kpca_json_array(root, "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        add_column(list, json_array_get(inputs, i));
    }
    add_column(kpca_json_array(root, "targets"), json_object_get(coding, "target"));
    kpca_json_flag(root, "named", json_is_true(json_object_get(coding, "has_header")));
    kpca_status status =
        failed ? kpca_out_of_memory(err) : kpca_columns_from_json(&model->columns, root.value, err);
    json_decref(root.value);
    if (status == KPCA_OK) {
        kpca_text metadata = {0};
        kpca_json_append(&metadata, coding, JSON_COMPACT);
        model->metadata = metadata.data;
        model->targets = model->columns.targets;
        status = metadata.failed ? kpca_out_of_memory(err) : KPCA_OK;
    }
    return status;
}

static kpca_status read_arrays(kpca_model *model, const kpca_array_file *file, size_t rank,
                               kpca_error *err)
{
    kpca_basis *basis = &model->features.basis;
    const size_t p = model->columns.width;
    const struct {
        kpca_matrix *matrix;
        size_t rows, cols;
    } in_order[] = {
        {&model->map.scaling, p, 2},
        {&basis->anchors, basis->count, kpca_basis_has_anchors(&basis->kernel) ? p : 0},
        {&model->features.center, basis->count, 1},
        {&model->weights.weights, basis->count, 1},
        {&model->score_weights, basis->count, kpca_max(model->components, 1)},
        {&model->eigenvalues, rank, 1},
        {&model->contributions, rank, 1},
    };
    const size_t arrays = sizeof in_order / sizeof *in_order;
    double expected = 0; /* In doubles, which cannot wrap around. */
    for (size_t k = 0; k < arrays; k++) {
        expected += (double)in_order[k].rows * (double)in_order[k].cols;
    }
    if (expected != (double)file->count) {
        return kpca_fail(err, KPCA_ERR_INPUT, "its arrays do not have the sizes in its header");
    }
    kpca_status status = KPCA_OK;
    for (size_t k = 0, first = 0; status == KPCA_OK && k < arrays; k++) {
        const size_t count = in_order[k].rows * in_order[k].cols;
        status = kpca_matrix_new(in_order[k].matrix, in_order[k].rows, in_order[k].cols, err);
        if (status == KPCA_OK) {
            status = kpca_array_file_values(file, first, count, in_order[k].matrix->data, err);
        }
        first += count;
    }
    return status;
}

static kpca_status set_number(kpca_matrix *m, double value, kpca_error *err)
{
    return kpca_matrix_copy(m, kpca_view_of_vector(&value, 1), err);
}

kpca_status kpca_read_version1(kpca_model *model, const kpca_array_file *file, kpca_error *err)
{
    const json_t *rho = json_object_get(file->header, "rho");
    const json_t *intercept = json_object_get(file->header, "intercept");
    const json_t *rank = json_object_get(file->header, "rank");
    if (!json_is_number(rho) || !json_is_number(intercept) || !json_is_integer(rank) ||
        json_integer_value(rank) < 0) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "its header has no valid \"rho\", \"intercept\" or \"rank\"");
    }
    kpca_status status = read_coding(model, json_object_get(file->header, "coding"), err);
    if (status == KPCA_OK) {
        status = read_arrays(model, file, (size_t)json_integer_value(rank), err);
    }
    if (status == KPCA_OK) {
        status = set_number(&model->rho, json_number_value(rho), err);
    }
    if (status == KPCA_OK) {
        status = set_number(&model->weights.intercepts, json_number_value(intercept), err);
    }
    return status == KPCA_OK ? set_number(&model->mean_factors, 1, err) : status;
}
