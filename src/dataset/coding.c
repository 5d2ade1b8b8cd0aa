#include "dataset/coding.h"

#include "base/json_text.h"
#include "base/json_tree.h"

#include <string.h>

const char *const kpca_column_kind_names[] = {"number", "date", "category", NULL};
const char *const kpca_date_order_names[] = {"", "dmy", "mdy", NULL};

size_t kpca_coding_width(const kpca_coding *coding)
{
    size_t width = 0;
    for (size_t i = 0; i < coding->input_count; i++) {
        width += kpca_coded_width(&coding->inputs[i]);
    }
    return width;
}

void kpca_coding_free(kpca_coding *coding)
{
    kpca_arena_free(&coding->arena);
    *coding = (kpca_coding){0};
}

static void write_column(kpca_json object, const kpca_coded_column *column)
{
    kpca_json_string(object, "name", column->name);
    kpca_json_count(object, "position", column->position);
    kpca_json_string(object, "kind", kpca_column_kind_names[column->kind]);
    if (column->kind == KPCA_INPUT_CATEGORY) {
        const kpca_json levels = kpca_json_array(object, "levels");
        for (size_t k = 0; k < column->level_count; k++) {
            kpca_json_string(levels, NULL, column->levels[k]);
        }
    } else if (column->days) {
        kpca_json_flag(object, "has_days", column->days == KPCA_DAYS_GIVEN);
    } else if (column->unit) {
        kpca_json_string(object, "unit", column->unit);
    }
}

void kpca_coding_to_json(kpca_text *json, const kpca_coding *coding)
{
    bool failed = false;
    const kpca_json root = kpca_json_root(&failed);
    kpca_json_count(root, "file_columns", coding->file_columns);
    kpca_json_flag(root, "has_header", coding->has_header);
    kpca_json_string(root, "delimiter", (char[]){coding->dialect.delimiter, '\0'});
    kpca_json_string(root, "decimal", (char[]){coding->dialect.decimal, '\0'});
    kpca_json_string(root, "date_order", kpca_date_order_names[coding->dialect.dates]);
    kpca_json_flag(root, "zero_based", coding->zero_based);
    kpca_json_string(root, "encoding", coding->dialect.encoding);
    kpca_json_string(root, "missing", coding->dialect.missing);
    kpca_json list = kpca_json_array(root, "inputs");
    for (size_t i = 0; i < coding->input_count + coding->target_count; i++) {
        list = i == coding->input_count ? kpca_json_array(root, "targets") : list;
        write_column(kpca_json_object(list, NULL), &coding->inputs[i]);
    }
    kpca_json_append(json, failed ? NULL : root.value, JSON_COMPACT);
    json_decref(root.value);
}

/* Reading goes on after a fault. *wrong keeps the first key whose value is not valid. */
static void require(const char **wrong, bool valid, const char *key)
{
    *wrong = valid || *wrong ? *wrong : key;
}

static size_t read_count(json_t *object, const char *key, size_t fallback)
{
    const json_t *value = json_object_get(object, key);
    return value ? (size_t)json_integer_value(value) : fallback;
}

static int read_choice(const char **wrong, json_t *object, const char *key,
                       const char *const *names)
{
    const char *name = kpca_json_string_at(object, key);
    int choice = 0;
    while (*name && names[choice] && strcmp(name, names[choice]) != 0) {
        choice++;
    }
    require(wrong, names[choice] != NULL, key);
    return choice;
}

/* NULL unless the value is a string. */
static char *read_string(kpca_coding *coding, const json_t *value)
{
    return kpca_arena_string(&coding->arena, json_string_value(value));
}

static void read_column(const char **wrong, kpca_coding *coding, size_t i, json_t *object)
{
    kpca_coded_column *column = &coding->inputs[i];
    column->name = read_string(coding, json_object_get(object, "name"));
    require(wrong, column->name != NULL, "name");
    column->unit = read_string(coding, json_object_get(object, "unit"));
    column->position = read_count(object, "position", i);
    require(wrong, column->position < coding->file_columns, "position");
    column->kind = (kpca_input_kind)read_choice(wrong, object, "kind", kpca_column_kind_names);
    const json_t *has_days = json_object_get(object, "has_days");
    if (json_is_boolean(has_days)) {
        column->days = json_is_true(has_days) ? KPCA_DAYS_GIVEN : KPCA_DAYS_ABSENT;
    }
    if (column->kind == KPCA_INPUT_CATEGORY) {
        const json_t *levels = json_object_get(object, "levels");
        const bool is_target = i >= coding->input_count;
        column->level_count = json_array_size(levels);
        require(wrong, !is_target || coding->target_count == 1, "kind");
        require(wrong, column->level_count >= (is_target ? 2 : 1), "levels");
        column->levels = kpca_arena_alloc(&coding->arena, column->level_count, sizeof(char *));
        for (size_t k = 0; column->levels && k < column->level_count; k++) {
            column->levels[k] = read_string(coding, json_array_get(levels, k));
            require(wrong, column->levels[k] != NULL, "levels");
        }
    }
}

static void read_columns(const char **wrong, kpca_coding *coding, json_t *object)
{
    const json_t *inputs = json_object_get(object, "inputs");
    const json_t *targets = json_object_get(object, "targets");
    json_t *target = json_object_get(object, "target"); /* Version 1 has this instead. */
    coding->input_count = json_array_size(inputs);
    coding->target_count = target ? 1 : json_array_size(targets);
    const size_t count = coding->input_count + coding->target_count;
    coding->file_columns = read_count(object, "file_columns", count);
    require(wrong, coding->input_count > 0, "inputs");
    require(wrong, coding->file_columns >= count && coding->file_columns <= INT32_MAX,
            "file_columns");
    coding->inputs = kpca_arena_alloc(&coding->arena, count, sizeof *coding->inputs);
    coding->targets = coding->inputs ? coding->inputs + coding->input_count : NULL;
    for (size_t i = 0; coding->inputs && i < count; i++) {
        json_t *column = i < coding->input_count ? json_array_get(inputs, i)
                                                 : json_array_get(targets, i - coding->input_count);
        read_column(wrong, coding, i, column ? column : target);
    }
}

kpca_status kpca_coding_from_json(kpca_coding *coding, const char *json, kpca_error *err)
{
    json_t *object = NULL;
    const char *wrong = NULL;
    const bool parsed = kpca_json_read(&object, json, strlen(json), 0, NULL) == KPCA_OK;
    *coding = (kpca_coding){.has_header = json_is_true(json_object_get(object, "has_header")) ||
                                          json_is_true(json_object_get(object, "named")),
                            .dialect.delimiter = *kpca_json_string_at(object, "delimiter"),
                            .dialect.decimal = *kpca_json_string_at(object, "decimal"),
                            .zero_based = json_is_true(json_object_get(object, "zero_based"))};
    require(&wrong, strchr(".,", coding->dialect.decimal) != NULL, "decimal");
    coding->dialect.dates =
        (kpca_date_order)read_choice(&wrong, object, "date_order", kpca_date_order_names);
    coding->dialect.encoding = read_string(coding, json_object_get(object, "encoding"));
    coding->dialect.missing = read_string(coding, json_object_get(object, "missing"));
    read_columns(&wrong, coding, object);
    json_decref(object);
    kpca_status status = parsed ? kpca_arena_status(&coding->arena, err) : kpca_out_of_memory(err);
    if (status == KPCA_OK && wrong) {
        status = kpca_fail(
            err, KPCA_ERR_INPUT,
            "the model's description of its columns has no valid \"%s\"; fit it again", wrong);
    }
    if (status != KPCA_OK) {
        kpca_coding_free(coding);
    }
    return status;
}
