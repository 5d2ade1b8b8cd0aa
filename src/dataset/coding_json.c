#include "dataset/coding.h"

#include "base/json_text.h"
#include "base/memory.h"

#include <string.h>

static const char *const kind_names[] = {"number", "date", "category", NULL};
static const char *const order_names[] = {"", "dmy", "mdy", NULL};

const char *kpca_column_kind_name(kpca_column_kind kind)
{
    return kind_names[kind];
}

const char *kpca_date_order_name(kpca_date_order order)
{
    return order_names[order];
}

/* Takes both over. As with json_pack, the result is NULL if memory ran out, here or before. */
static json_t *appended(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

static json_t *column_to_json(const kpca_coded_column *column)
{
    const bool category = column->kind == KPCA_COLUMN_CATEGORY;
    json_t *levels = category ? json_array() : NULL;
    for (size_t k = 0; k < column->level_count; k++) {
        levels = appended(levels, json_string(column->levels[k]));
    }
    if (category && !levels) {
        return NULL;
    }
    json_t *has_days = column->days ? json_boolean(column->days == KPCA_DAYS_GIVEN) : NULL;
    return json_pack("{ss sI ss so* so* ss*}", "name", column->name, "position",
                     (json_int_t)column->position, "kind", kind_names[column->kind], "levels",
                     levels, "has_days", has_days, "unit", column->unit);
}

static json_t *columns_to_json(const kpca_coded_column *columns, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        array = appended(array, column_to_json(&columns[i]));
    }
    return array;
}

void kpca_coding_to_json(kpca_text *json, const kpca_coding *coding)
{
    const bool one = coding->target_count == 1;
    json_t *object = json_pack(
        "{sI sb ss ss ss sb ss* ss* so so}", "file_columns", (json_int_t)coding->file_columns,
        "has_header", coding->has_header, "delimiter", (char[]){coding->delimiter, '\0'}, "decimal",
        (char[]){coding->decimal, '\0'}, "date_order", order_names[coding->dates], "zero_based",
        coding->zero_based, "encoding", coding->encoding, "missing", coding->missing, "inputs",
        columns_to_json(coding->inputs, coding->input_count), one ? "target" : "targets",
        one ? column_to_json(coding->targets)
            : columns_to_json(coding->targets, coding->target_count));
    kpca_json_append(json, object, JSON_COMPACT);
    json_decref(object);
}

/* Reading goes on after a fault, and the outcome is checked once, at the end. */
typedef struct {
    const char *wrong; /* The first key whose value is not valid. */
    bool out_of_memory;
} outcome;

static void require(outcome *o, bool valid, const char *key)
{
    o->wrong = valid || o->wrong ? o->wrong : key;
}

static const char *read_string(outcome *o, const json_t *object, const char *key,
                               const char *fallback)
{
    const json_t *value = json_object_get(object, key);
    require(o, !value || json_is_string(value), key);
    return json_is_string(value) ? json_string_value(value) : fallback;
}

static size_t read_count(outcome *o, const json_t *object, const char *key, size_t fallback)
{
    const json_t *value = json_object_get(object, key);
    const json_int_t count = json_integer_value(value);
    require(o, !value || (json_is_integer(value) && count >= 0 && count <= INT32_MAX), key);
    return value ? (size_t)count : fallback;
}

static int read_choice(outcome *o, const json_t *object, const char *key, const char *const *names)
{
    const char *name = read_string(o, object, key, names[0]);
    int choice = 0;
    while (names[choice] && strcmp(name, names[choice]) != 0) {
        choice++;
    }
    require(o, names[choice] != NULL, key);
    return choice;
}

static char *copy_of(outcome *o, const char *string)
{
    char *copy = string ? kpca_duplicate_string(string) : NULL;
    o->out_of_memory = o->out_of_memory || (string && !copy);
    return copy;
}

static void read_levels(outcome *o, kpca_coded_column *column, const json_t *array, size_t least)
{
    const size_t count = json_array_size(array);
    require(o, count >= least, "levels");
    column->levels = kpca_alloc(count, sizeof *column->levels);
    o->out_of_memory = o->out_of_memory || !column->levels;
    for (size_t k = 0; column->levels && k < count; k++) {
        const json_t *level = json_array_get(array, k);
        require(o, json_is_string(level), "levels");
        column->levels[column->level_count++] = copy_of(o, json_string_value(level));
    }
}

/* Column i of the coding. */
static void read_column(outcome *o, kpca_coding *coding, size_t i, const json_t *object)
{
    kpca_coded_column *column = &coding->inputs[i];
    const bool is_target = i >= coding->input_count;
    require(o, json_object_get(object, "name") != NULL, "name");
    column->name = copy_of(o, read_string(o, object, "name", NULL));
    column->unit = copy_of(o, read_string(o, object, "unit", NULL));
    column->position = read_count(o, object, "position", i);
    require(o, column->position < coding->file_columns, "position");
    column->kind = (kpca_column_kind)read_choice(o, object, "kind", kind_names);
    const json_t *has_days = json_object_get(object, "has_days");
    if (json_is_boolean(has_days)) {
        column->days = json_is_true(has_days) ? KPCA_DAYS_GIVEN : KPCA_DAYS_ABSENT;
    }
    if (column->kind == KPCA_COLUMN_CATEGORY) {
        require(o, !is_target || coding->target_count == 1, "kind");
        read_levels(o, column, json_object_get(object, "levels"), is_target ? 2 : 1);
    }
}

static void read_columns(outcome *o, kpca_coding *coding, const json_t *object)
{
    const json_t *inputs = json_object_get(object, "inputs");
    const json_t *target = json_object_get(object, "target");
    const json_t *targets = json_object_get(object, "targets");
    const size_t input_count = json_array_size(inputs);
    const size_t target_count = target ? 1 : json_array_size(targets);
    require(o, input_count > 0, "inputs");
    coding->file_columns = read_count(o, object, "file_columns", input_count + target_count);
    require(o, coding->file_columns >= input_count + target_count, "file_columns");
    coding->has_header = json_is_true(json_object_get(object, "has_header")) ||
                         json_is_true(json_object_get(object, "named"));
    coding->inputs = kpca_alloc(input_count + target_count, sizeof *coding->inputs);
    if (!coding->inputs) {
        o->out_of_memory = true;
        return;
    }
    coding->input_count = input_count;
    coding->target_count = target_count;
    coding->targets = coding->inputs + input_count;
    for (size_t i = 0; i < input_count; i++) {
        read_column(o, coding, i, json_array_get(inputs, i));
    }
    for (size_t t = 0; t < target_count; t++) {
        read_column(o, coding, input_count + t, target ? target : json_array_get(targets, t));
    }
}

kpca_status kpca_coding_from_json(kpca_coding *coding, const char *json, kpca_error *err)
{
    json_t *object = NULL;
    outcome o = {.out_of_memory = kpca_json_read(&object, json, strlen(json), 0, NULL) != KPCA_OK};
    require(&o, json_is_object(object), "coding");
    const char *delimiter = read_string(&o, object, "delimiter", "");
    const char *decimal = read_string(&o, object, "decimal", "");
    require(&o, strlen(delimiter) <= 1, "delimiter");
    require(&o, strlen(decimal) <= 1 && strchr(".,", *decimal), "decimal");
    *coding = (kpca_coding){.delimiter = *delimiter, .decimal = *decimal};
    coding->dates = (kpca_date_order)read_choice(&o, object, "date_order", order_names);
    coding->zero_based = json_is_true(json_object_get(object, "zero_based"));
    coding->encoding = copy_of(&o, read_string(&o, object, "encoding", NULL));
    coding->missing = copy_of(&o, read_string(&o, object, "missing", NULL));
    read_columns(&o, coding, object);
    json_decref(object);
    if (!o.wrong && !o.out_of_memory) {
        return KPCA_OK;
    }
    kpca_coding_free(coding);
    if (o.out_of_memory) {
        return kpca_out_of_memory(err);
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "the model's description of its columns has no valid \"%s\"; fit it again",
                     o.wrong);
}
