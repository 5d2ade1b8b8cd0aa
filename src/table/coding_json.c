#include "table/coding.h"

#include "base/memory.h"

#include <string.h>

enum {
    CHOICES = 3
};

static const char *const kind_names[CHOICES] = {[KPCA_COLUMN_NUMBER] = "number",
                                                [KPCA_COLUMN_DATE] = "date",
                                                [KPCA_COLUMN_CATEGORY] = "category"};

static const char *const order_names[CHOICES] = {
    [KPCA_DATES_GUESS] = "", [KPCA_DATES_DAY_FIRST] = "dmy", [KPCA_DATES_MONTH_FIRST] = "mdy"};

const char *kpca_column_kind_name(kpca_column_kind kind)
{
    return kind_names[kind];
}

const char *kpca_date_order_name(kpca_date_order order)
{
    return order_names[order];
}

/* Takes `value` over, also on failure; either may be NULL. */
static bool put(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0;
}

static json_t *unless_incomplete(json_t *json, bool complete)
{
    if (!complete) {
        json_decref(json);
        return NULL;
    }
    return json;
}

static json_t *levels_to_json(const kpca_coded_column *column)
{
    json_t *json = json_array();
    bool complete = json != NULL;
    for (size_t i = 0; complete && i < column->level_count; i++) {
        complete = json_array_append_new(json, json_string(column->levels[i])) == 0;
    }
    return unless_incomplete(json, complete);
}

static json_t *column_to_json(const kpca_coded_column *column)
{
    json_t *json = json_object();
    const bool complete =
        put(json, "name", json_string(column->name)) &&
        put(json, "position", json_integer((json_int_t)column->position)) &&
        put(json, "kind", json_string(kind_names[column->kind])) &&
        (column->kind != KPCA_COLUMN_CATEGORY || put(json, "levels", levels_to_json(column))) &&
        (!column->days || put(json, "has_days", json_boolean(column->days == KPCA_DAYS_GIVEN))) &&
        (!column->unit || put(json, "unit", json_string(column->unit)));
    return unless_incomplete(json, complete);
}

static json_t *inputs_to_json(const kpca_coding *coding)
{
    json_t *json = json_array();
    bool complete = json != NULL;
    for (size_t i = 0; complete && i < coding->input_count; i++) {
        complete = json_array_append_new(json, column_to_json(&coding->inputs[i])) == 0;
    }
    return unless_incomplete(json, complete);
}

json_t *kpca_coding_to_json(const kpca_coding *coding)
{
    json_t *json = json_object();
    const bool complete =
        put(json, "file_columns", json_integer((json_int_t)coding->file_columns)) &&
        put(json, "has_header", json_boolean(coding->has_header)) &&
        put(json, "delimiter", json_string((char[]){coding->delimiter, '\0'})) &&
        put(json, "decimal", json_string((char[]){coding->decimal, '\0'})) &&
        put(json, "date_order", json_string(order_names[coding->dates])) &&
        put(json, "zero_based", json_boolean(coding->zero_based)) &&
        put(json, "inputs", inputs_to_json(coding)) &&
        put(json, "target", column_to_json(&coding->target));
    return unless_incomplete(json, complete);
}

static kpca_status invalid(const char *key, kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_INPUT, "the description of the columns has no valid \"%s\"",
                     key);
}

/* NULL unless `json` is a string without NULs. */
static const char *string_of(const json_t *json)
{
    const char *string = json_string_value(json);
    return string && strlen(string) == json_string_length(json) ? string : NULL;
}

static kpca_status read_string(char **copy, const json_t *json, const char *key, kpca_error *err)
{
    const char *string = string_of(json);
    if (!string) {
        return invalid(key, err);
    }
    *copy = kpca_duplicate_string(string);
    return *copy ? KPCA_OK : kpca_out_of_memory(err);
}

/* CHOICES if `json` is none of the names. */
static int choice_of(const json_t *json, const char *const names[CHOICES])
{
    const char *name = string_of(json);
    int choice = 0;
    while (choice < CHOICES && (!name || strcmp(name, names[choice]) != 0)) {
        choice++;
    }
    return choice;
}

static bool read_count(size_t *count, const json_t *json)
{
    const json_int_t value = json_integer_value(json);
    *count = (size_t)value;
    return json_is_integer(json) && value >= 0 && value <= INT32_MAX;
}

static kpca_status read_levels(kpca_coded_column *column, const json_t *json, kpca_error *err)
{
    const size_t count = json_array_size(json);
    if (count == 0) {
        return invalid("levels", err);
    }
    column->levels = kpca_alloc(count, sizeof *column->levels);
    kpca_status status = column->levels ? KPCA_OK : kpca_out_of_memory(err);
    for (size_t i = 0; status == KPCA_OK && i < count; i++) {
        column->level_count++;
        status = read_string(&column->levels[i], json_array_get(json, i), "levels", err);
    }
    return status;
}

static kpca_status read_column(kpca_coded_column *column, const json_t *json, size_t file_columns,
                               kpca_error *err)
{
    const int kind = choice_of(json_object_get(json, "kind"), kind_names);
    if (kind == CHOICES) {
        return invalid("kind", err);
    }
    column->kind = (kpca_column_kind)kind;
    if (!read_count(&column->position, json_object_get(json, "position")) ||
        column->position >= file_columns) {
        return invalid("position", err);
    }
    const json_t *has_days = json_object_get(json, "has_days");
    if (json_is_boolean(has_days)) {
        column->days = json_is_true(has_days) ? KPCA_DAYS_GIVEN : KPCA_DAYS_ABSENT;
    }
    kpca_status status = read_string(&column->name, json_object_get(json, "name"), "name", err);
    if (status == KPCA_OK && json_object_get(json, "unit")) {
        status = read_string(&column->unit, json_object_get(json, "unit"), "unit", err);
    }
    if (status == KPCA_OK && column->kind == KPCA_COLUMN_CATEGORY) {
        status = read_levels(column, json_object_get(json, "levels"), err);
    }
    return status;
}

static kpca_status read_target(kpca_coding *coding, const json_t *json, kpca_error *err)
{
    const kpca_coded_column *target = &coding->target;
    const kpca_status status = read_column(&coding->target, json, coding->file_columns, err);
    if (status == KPCA_OK && target->kind == KPCA_COLUMN_CATEGORY &&
        (target->level_count != 2 || strcmp(target->levels[0], target->levels[1]) == 0)) {
        return invalid("levels", err);
    }
    return status;
}

static kpca_status check_input(const kpca_coding *coding, size_t i, kpca_error *err)
{
    const kpca_coded_column *input = &coding->inputs[i];
    if (input->position == coding->target.position ||
        (i > 0 && input->position <= coding->inputs[i - 1].position)) {
        return invalid("position", err);
    }
    for (size_t k = 1; k < input->level_count; k++) {
        if (strcmp(input->levels[k - 1], input->levels[k]) >= 0) {
            return invalid("levels", err);
        }
    }
    return KPCA_OK;
}

static kpca_status read_inputs(kpca_coding *coding, const json_t *json, kpca_error *err)
{
    const size_t count = json_array_size(json);
    if (count == 0) {
        return invalid("inputs", err);
    }
    coding->inputs = kpca_alloc(count, sizeof *coding->inputs);
    kpca_status status = coding->inputs ? KPCA_OK : kpca_out_of_memory(err);
    for (size_t i = 0; status == KPCA_OK && i < count; i++) {
        coding->input_count++;
        status =
            read_column(&coding->inputs[i], json_array_get(json, i), coding->file_columns, err);
        if (status == KPCA_OK) {
            status = check_input(coding, i, err);
        }
    }
    return status;
}

static kpca_status read_habits(kpca_coding *coding, const json_t *json, kpca_error *err)
{
    const char *delimiter = string_of(json_object_get(json, "delimiter"));
    if (!delimiter || strlen(delimiter) > 1) {
        return invalid("delimiter", err);
    }
    const char *decimal = string_of(json_object_get(json, "decimal"));
    if (!decimal || strlen(decimal) > 1 || !strchr(".,", decimal[0])) {
        return invalid("decimal", err);
    }
    const int order = choice_of(json_object_get(json, "date_order"), order_names);
    if (order == CHOICES) {
        return invalid("date_order", err);
    }
    coding->delimiter = delimiter[0];
    coding->decimal = decimal[0];
    coding->dates = (kpca_date_order)order;
    coding->has_header = json_is_true(json_object_get(json, "has_header"));
    coding->zero_based = json_is_true(json_object_get(json, "zero_based"));
    return KPCA_OK;
}

kpca_status kpca_coding_from_json(kpca_coding *coding, const json_t *json, kpca_error *err)
{
    *coding = (kpca_coding){0};
    kpca_status status = read_count(&coding->file_columns, json_object_get(json, "file_columns"))
                             ? read_habits(coding, json, err)
                             : invalid("file_columns", err);
    if (status == KPCA_OK) {
        status = read_target(coding, json_object_get(json, "target"), err);
    }
    if (status == KPCA_OK) {
        status = read_inputs(coding, json_object_get(json, "inputs"), err);
    }
    if (status != KPCA_OK) {
        kpca_coding_free(coding);
    }
    return status;
}
