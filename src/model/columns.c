#include "model/columns.h"

#include "base/json_text.h"
#include "base/json_tree.h"
#include "base/memory.h"

#include <string.h>

static const char *const kind_names[] = {
    [KPCA_INPUT_NUMBER] = "number", [KPCA_INPUT_DATE] = "date", [KPCA_INPUT_CATEGORY] = "category"};

enum {
    KINDS = sizeof kind_names / sizeof *kind_names
};

/* A name that is not given is the prefix and a number. */
static void add_name(kpca_json parent, const char *key, const char *name, const char *prefix,
                     size_t number)
{
    (void)kpca_json_add(parent, key,
                        name ? json_string(name) : json_sprintf("%s%zu", prefix, number));
}

static void add_column(kpca_json list, kpca_input column, const char *prefix, size_t number)
{
    const kpca_json object = kpca_json_object(list, NULL);
    add_name(object, "name", column.name, prefix, number);
    kpca_json_string(object, "kind", (size_t)column.kind < KINDS ? kind_names[column.kind] : "");
    if (column.kind == KPCA_INPUT_CATEGORY) {
        const kpca_json levels = kpca_json_array(object, "levels");
        for (size_t k = 0; k < column.level_count; k++) {
            add_name(levels, NULL, column.levels ? column.levels[k] : NULL, "", k);
        }
    }
}

kpca_status kpca_columns_from_data(kpca_columns *columns, const kpca_data *data, kpca_error *err)
{
    *columns = (kpca_columns){0};
    bool failed = false;
    const kpca_json root = kpca_json_root(&failed);
    const kpca_json inputs = kpca_json_array(root, "inputs");
    for (size_t i = 0; i < (data->inputs ? data->input_count : data->cols); i++) {
        add_column(inputs, data->inputs ? data->inputs[i] : (kpca_input){0}, "x", i + 1);
    }
    const kpca_json targets = kpca_json_array(root, "targets");
    for (size_t t = 0; t < data->targets; t++) {
        const char *unnamed = data->targets == 1 ? "y" : NULL;
        const kpca_input target = {data->target_names ? data->target_names[t] : unnamed,
                                   data->classes > 0 ? KPCA_INPUT_CATEGORY : KPCA_INPUT_NUMBER,
                                   data->classes, data->labels};
        add_column(targets, target, "y", t + 1);
    }
    kpca_json_flag(root, "named", data->inputs && data->input_count > 0 && data->inputs[0].name);

    kpca_status status =
        failed ? kpca_fail(err, KPCA_ERR_MEMORY,
                           "out of memory, or a name is not UTF-8; free some, or check the names")
               : kpca_columns_from_json(columns, root.value, err);
    if (status == KPCA_ERR_INPUT || (status == KPCA_OK && columns->width != data->cols)) {
        status =
            kpca_fail(err, KPCA_ERR_USAGE,
                      "the inputs do not describe x's %zu columns; give each a valid kind, and "
                      "count one column for each level of a category",
                      data->cols);
    }
    json_decref(root.value);
    return status;
}

static bool read_column(const json_t *json, size_t first, kpca_input_span *span)
{
    const char *kind = json_string_value(json_object_get(json, "kind"));
    *span = (kpca_input_span){
        .name = json_string_value(json_object_get(json, "name")), .first = first, .width = 1};
    while (kind && (size_t)span->kind < KINDS && strcmp(kind, kind_names[span->kind]) != 0) {
        span->kind++;
    }
    if (span->kind == KPCA_INPUT_CATEGORY) {
        span->levels = json_object_get(json, "levels");
        span->width = json_array_size(span->levels);
    }
    bool valid = span->name && kind && (size_t)span->kind < KINDS && span->width > 0;
    for (size_t k = 0; valid && span->levels && k < span->width; k++) {
        valid = kpca_level_name(span, k) != NULL;
    }
    return valid;
}

static bool read_targets(kpca_columns *columns)
{
    const json_t *targets = json_object_get(columns->json, "targets");
    bool valid = json_is_array(targets);
    columns->targets.count = json_array_size(targets);
    for (size_t t = 0; valid && t < columns->targets.count; t++) {
        kpca_input_span target;
        valid = read_column(json_array_get(targets, t), 0, &target);
        if (valid && target.kind == KPCA_INPUT_CATEGORY) {
            columns->targets.classes = target.width;
            valid = columns->targets.count == 1 && target.width >= 2;
        }
    }
    return valid;
}

kpca_status kpca_columns_from_json(kpca_columns *columns, json_t *json, kpca_error *err)
{
    const json_t *inputs = json_object_get(json, "inputs");
    const size_t count = json_array_size(inputs);
    kpca_text text = {0};
    kpca_json_append(&text, json ? json : json_null(), JSON_COMPACT | JSON_ENCODE_ANY);
    *columns = (kpca_columns){.json = json_incref(json),
                              .text = text.data,
                              .inputs = kpca_alloc(count, sizeof *columns->inputs),
                              .input_count = count};
    if (text.failed || !columns->inputs) {
        return kpca_out_of_memory(err);
    }
    bool valid = count > 0 && read_targets(columns);
    for (size_t i = 0; valid && i < count; i++) {
        valid = read_column(json_array_get(inputs, i), columns->width, &columns->inputs[i]);
        columns->width += columns->inputs[i].width;
    }
    return valid ? KPCA_OK : kpca_fail(err, KPCA_ERR_INPUT, "its list of columns is not valid");
}

void kpca_columns_free(kpca_columns *columns)
{
    json_decref(columns->json);
    free(columns->text);
    free(columns->inputs);
    *columns = (kpca_columns){0};
}

const kpca_input_span *kpca_input_of_column(const kpca_columns *columns, size_t column)
{
    size_t low = 0;
    size_t high = columns->input_count - 1;
    while (low < high) {
        const size_t middle = (low + high + 1) / 2;
        if (columns->inputs[middle].first <= column) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return &columns->inputs[low];
}

const char *kpca_level_name(const kpca_input_span *input, size_t level)
{
    return json_string_value(json_array_get(input->levels, level));
}

static const json_t *target_of(const kpca_columns *columns, size_t target)
{
    return json_array_get(json_object_get(columns->json, "targets"), target);
}

const char *kpca_target_name(const kpca_columns *columns, size_t target)
{
    return json_string_value(json_object_get(target_of(columns, target), "name"));
}

const char *kpca_class_label(const kpca_columns *columns, size_t class)
{
    const json_t *labels = json_object_get(target_of(columns, 0), "levels");
    return json_string_value(json_array_get(labels, class));
}
