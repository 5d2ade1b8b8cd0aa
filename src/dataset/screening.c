/* Columns that say nothing about a new row: row numbers, identifiers, free text and constants. */
#include "dataset/plan.h"

#include "base/memory.h"
#include "csv/limits.h"
#include "csv/unicode.h"
#include "dataset/typing.h"

#include <math.h>

enum {
    FEW_LEVELS = 20
};

bool kpca_counts_up(const kpca_stored_column *column)
{
    const double *cells = column->cells;
    bool counts = column->kind == KPCA_COLUMN_NUMBER && cells[0] == floor(cells[0]);
    for (size_t i = 1; counts && i < column->length; i++) {
        counts = cells[i] == cells[i - 1] + 1;
    }
    return counts;
}

/* user_id, UserId and userID, but not grid or ACID. */
static bool ends_in_id(const char *name)
{
    const size_t length = strlen(name);
    if (length < 3 || !kpca_same_in_any_case(name + length - 2, "id")) {
        return false;
    }
    const char before = name[length - 3];
    return strchr("_ .-", before) || (name[length - 2] == 'I' && before >= 'a' && before <= 'z');
}

static bool has_index_name(const kpca_store *store, size_t position)
{
    static const char *const names[] = {
        "id",         "idx",     "index",  "row",        "rowid",      "rownames", "row.names",
        "row_names",  "rowname", "rownum", "row number", "row_number", "row no",   "no",
        "no.",        "nr",      "nr.",    "#",          "obs",        "serial",   "serial no",
        "serial no.", "s.no",    "s/n",    "...1",       "level_0",    NULL};
    const char *name = kpca_name_at(&store->names, position);
    return store->has_header &&
           (kpca_name_is_made_up(&store->names, position) || ends_in_id(name) ||
            kpca_is_one_of(name, names) || kpca_prefix(name, "Unnamed: "));
}

static bool is_constant(const kpca_stored_column *column, const kpca_row_list *list)
{
    double first = NAN;
    for (size_t k = 0; k < list->count; k++) {
        const double value = column->cells[list->rows[k]];
        if (isnan(first)) {
            first = value;
        } else if (value != first && !isnan(value)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    size_t values, levels;
} variety;

bool *kpca_levels_in(const kpca_stored_column *column, const kpca_row_list *list, size_t *count)
{
    bool *seen = kpca_alloc(column->texts.count, sizeof *seen);
    *count = 0;
    for (size_t k = 0; seen && k < list->count; k++) {
        const double level = column->cells[list->rows[k]];
        if (!isnan(level)) {
            *count += !seen[(size_t)level];
            seen[(size_t)level] = true;
        }
    }
    return seen;
}

static kpca_status measure_variety(const kpca_stored_column *column, const kpca_row_list *list,
                                   variety *v, kpca_error *err)
{
    bool *seen = kpca_levels_in(column, list, &v->levels);
    if (!seen) {
        return kpca_out_of_memory(err);
    }
    free(seen);
    for (size_t k = 0; k < list->count; k++) {
        v->values += isnan(column->cells[list->rows[k]]) ? 0 : 1;
    }
    return KPCA_OK;
}

static size_t count_role(const kpca_store *store, kpca_role role)
{
    size_t count = 0;
    for (size_t j = 0; j < store->width; j++) {
        count += store->columns[j].role == role;
    }
    return count;
}

/* Text that hardly repeats. In a tiny table the only input may still be a category. */
static bool identifies_rows(variety v, bool only_input)
{
    if (v.levels <= FEW_LEVELS) {
        return v.levels == v.values && v.levels > 2 && !only_input;
    }
    return 2 * v.levels > v.values || v.levels > KPCA_MAX_LEVELS;
}

/* Judges the inputs by the rows in `train`, and counts those that it leaves out. */
static kpca_status screen_inputs(kpca_plan *plan, size_t *left_out, kpca_error *err)
{
    kpca_store *store = &plan->store;
    const size_t inputs = count_role(store, KPCA_ROLE_INPUT);
    *left_out = 0;
    for (size_t j = 0; !plan->options->columns && j < store->width; j++) {
        kpca_stored_column *column = &store->columns[j];
        if (column->role != KPCA_ROLE_INPUT) {
            continue;
        }
        variety v = {0};
        if (column->kind == KPCA_COLUMN_CATEGORY) {
            const kpca_status status = measure_variety(column, &plan->train, &v, err);
            if (status != KPCA_OK) {
                return status;
            }
        }
        if (is_constant(column, &plan->train)) {
            column->role = KPCA_ROLE_CONSTANT;
        } else if (!column->categorical && identifies_rows(v, inputs == 1)) {
            column->role = KPCA_ROLE_IDENTIFIER;
        }
        *left_out += column->role != KPCA_ROLE_INPUT;
    }
    return KPCA_OK;
}

/* Row numbers go unless nothing else is left; what merely resembles them stays, with a note. */
static void screen_row_numbers(kpca_plan *plan)
{
    kpca_store *store = &plan->store;
    size_t inputs = count_role(store, KPCA_ROLE_INPUT);
    kpca_listing suspects = {0};
    for (size_t j = 0; !plan->options->columns && j < store->width && inputs > 1; j++) {
        kpca_stored_column *column = &store->columns[j];
        if (column->role != KPCA_ROLE_INPUT || column->kind != KPCA_COLUMN_NUMBER) {
            continue;
        }
        const bool named = has_index_name(store, j), counts = kpca_counts_up(column);
        const bool leads =
            !store->has_header && j == 0 && column->cells[0] >= 0 && column->cells[0] <= 1;
        if (named && counts) {
            column->role = KPCA_ROLE_ROW_NUMBERS;
            inputs--;
        } else if (named || (leads && counts)) {
            kpca_listing_add(&suspects, "%s", kpca_store_name(store, j).text);
        }
    }
    if (suspects.count > 0) {
        kpca_notes_add(plan->notes, KPCA_NOTE, "possible_identifiers",
                       "kept as inputs, but may only number the rows: %s; --ignore leaves them out",
                       suspects.text);
    }
}

static kpca_listing list_role(const kpca_store *store, kpca_role role)
{
    kpca_listing listing = {0};
    for (size_t j = 0; j < store->width; j++) {
        if (store->columns[j].role == role) {
            kpca_listing_add(&listing, "%s", kpca_store_name(store, j).text);
        }
    }
    return listing;
}

void kpca_note_left_out(const kpca_plan *plan)
{
    static const struct {
        kpca_role role;
        const char *code, *reason;
    } reasons[] = {{KPCA_ROLE_EMPTY, "empty_columns", "empty"},
                   {KPCA_ROLE_ROW_NUMBERS, "row_numbers", "row numbers or names"},
                   {KPCA_ROLE_IDENTIFIER, "identifier_columns", "identifiers or free text"},
                   {KPCA_ROLE_CONSTANT, "constant_columns", "constant"}};
    for (size_t k = 0; k < sizeof reasons / sizeof *reasons; k++) {
        const kpca_listing columns = list_role(&plan->store, reasons[k].role);
        if (columns.count > 0) {
            kpca_notes_add(plan->notes, KPCA_NOTE, reasons[k].code, "left out as %s: %s",
                           reasons[k].reason, columns.text);
        }
    }
}

static kpca_status check_inputs_remain(const kpca_plan *plan, kpca_error *err)
{
    const kpca_store *store = &plan->store;
    for (size_t j = 0; j < store->width; j++) {
        if (store->columns[j].role == KPCA_ROLE_INPUT &&
            !is_constant(&store->columns[j], &plan->train)) {
            return KPCA_OK;
        }
    }
    const kpca_listing identifiers = list_role(store, KPCA_ROLE_IDENTIFIER);
    if (identifiers.count > 0) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: no input remains without the identifiers or free text in %s; to use "
                         "them as categories, name them with --columns",
                         store->file.text, identifiers.text);
    }
    if (count_role(store, KPCA_ROLE_CONSTANT) + count_role(store, KPCA_ROLE_INPUT) > 0) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: all rows are equal, as every input is constant; there is nothing to "
                         "learn from",
                         store->file.text);
    }
    return kpca_fail(err, KPCA_ERR_INPUT, "%s: no input remains beside the target %s; check %s",
                     store->file.text, kpca_store_name(store, plan->target).text,
                     store->width == 1 ? "--delimiter, as only one column was found"
                                       : "--columns and --ignore");
}

static kpca_status type_inputs(kpca_plan *plan, kpca_error *err)
{
    kpca_store *store = &plan->store;
    if (store->row_names && !plan->options->columns && store->columns[0].role == KPCA_ROLE_INPUT) {
        store->columns[0].role = KPCA_ROLE_ROW_NUMBERS;
    }
    kpca_status status = KPCA_OK;
    for (size_t j = 0; status == KPCA_OK && j < store->width; j++) {
        if (store->columns[j].role == KPCA_ROLE_INPUT) {
            status = kpca_type_column(store, j, err);
        }
    }
    return status;
}

/* The training rows decide which columns stay, and those columns decide which rows are complete,
 * so the two steps repeat until no column goes. What is useless in the whole file goes first. */
kpca_status kpca_screen_table(kpca_plan *plan, kpca_error *err)
{
    size_t left_out = 0;
    kpca_status status = type_inputs(plan, err);
    if (status == KPCA_OK) {
        status = kpca_start_with_all_rows(plan, err);
    }
    if (status == KPCA_OK) {
        status = screen_inputs(plan, &left_out, err);
        screen_row_numbers(plan);
    }
    for (left_out = 1; status == KPCA_OK && left_out > 0;) {
        status = kpca_start_with_all_rows(plan, err);
        if (status == KPCA_OK) {
            status = kpca_drop_and_split(plan, true, err);
        }
        if (status == KPCA_OK) {
            status = screen_inputs(plan, &left_out, err);
        }
    }
    return status == KPCA_OK ? check_inputs_remain(plan, err) : status;
}
