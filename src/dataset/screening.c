/* Columns that say nothing about a new row: row numbers, identifiers, free text and constants. */
#include "dataset/selection.h"

#include <math.h>

enum {
    FEW_LEVELS = 20
};

kpca_spread kpca_measure_spread(const kpca_selection *s, size_t position)
{
    const kpca_sheet_column *column = &s->table->columns[position];
    const bool category = s->columns[position].coded.kind == KPCA_INPUT_CATEGORY;
    size_t *cells_of_level = kpca_counters(s, column->texts.count);
    kpca_spread found = {.low = INFINITY, .high = -INFINITY, .whole = true};
    for (size_t k = 0; k < s->train.count; k++) {
        const double value = kpca_value_at(column, s->train.items[k]);
        if (isnan(value)) {
            continue;
        }
        found.values++;
        found.low = value < found.low ? value : found.low;
        found.high = value > found.high ? value : found.high;
        found.whole = found.whole && value == floor(value);
        found.levels += category && cells_of_level[(size_t)value]++ == 0;
    }

    /* A sum of shares misses 1 by a few units in the last place. Integers and dates are exact. */
    const bool exact = found.whole || s->columns[position].coded.kind == KPCA_INPUT_DATE;
    found.constant = found.high - found.low <= (exact ? 0 : 1e-14 * fabs(found.high));
    return found;
}

bool kpca_identifies_rows(const kpca_spread *spread)
{
    if (spread->levels <= FEW_LEVELS) {
        return spread->levels == spread->values && spread->levels > 2;
    }
    return 2 * spread->levels > spread->values || spread->levels > KPCA_MAX_LEVELS;
}

bool kpca_counts_up(const kpca_selection *s, size_t position)
{
    const kpca_sheet_column *column = &s->table->columns[position];
    const double first = floor(kpca_value_at(column, 0));
    bool counts = s->columns[position].coded.kind == KPCA_INPUT_NUMBER;
    for (size_t i = 0; counts && i < s->table->rows; i++) {
        counts = kpca_value_at(column, i) == first + (double)i;
    }
    return counts;
}

/* user_id, UserId and userID, but not grid or ACID. */
static bool ends_in_id(const char *name)
{
    const size_t length = strlen(name);
    if (length < 3 || !kpca_is_one_of(name + length - 2, (const char *const[]){"id", NULL})) {
        return false;
    }
    const char before = name[length - 3];
    return strchr("_ .-", before) || (name[length - 2] == 'I' && before >= 'a' && before <= 'z');
}

static bool has_index_name(const kpca_layout *layout, size_t position)
{
    static const char *const names[] = {
        "id",         "idx",     "index",  "row",        "rowid",      "rownames", "row.names",
        "row_names",  "rowname", "rownum", "row number", "row_number", "row no",   "no",
        "no.",        "nr",      "nr.",    "#",          "obs",        "serial",   "serial no",
        "serial no.", "s.no",    "s/n",    "...1",       "level_0",    NULL};
    const char *name = kpca_name_at(&layout->names, position);
    return kpca_is_unnamed(layout, position) || ends_in_id(name) || kpca_is_one_of(name, names) ||
           kpca_prefix(name, "Unnamed: ");
}

/* Judges the inputs by the rows in `train`, and says whether any that stays varies. What the user
 * chose stays, unless it varies by rounding alone, which standardizing would blow up. So does a
 * constant number when there is no target, as denoising must give it back. A tiny table's only
 * input may still be a category. */
static bool screen_inputs(kpca_selection *s)
{
    const bool only_input = kpca_list_role(s, KPCA_ROLE_INPUT).count == 1;
    bool any_varies = false;
    for (size_t j = 0; j < s->table->width; j++) {
        kpca_selected_column *column = &s->columns[j];
        if (column->role != KPCA_ROLE_INPUT) {
            continue;
        }
        const kpca_spread spread = column->spread = kpca_measure_spread(s, j);
        const bool wanted = column->chosen || (s->options->no_target && spread.levels == 0);
        if (spread.constant && !(wanted && spread.low == spread.high)) {
            column->role = KPCA_ROLE_CONSTANT;
        } else if (!column->chosen && !column->categorical && kpca_identifies_rows(&spread) &&
                   !(only_input && spread.levels <= FEW_LEVELS)) {
            column->role = KPCA_ROLE_IDENTIFIER;
        }
        any_varies |= column->role == KPCA_ROLE_INPUT && !spread.constant;
    }
    return any_varies;
}

/* Row numbers go unless nothing else is left. What only resembles them stays, with a note. */
static void screen_row_numbers(kpca_selection *s)
{
    size_t inputs = kpca_list_role(s, KPCA_ROLE_INPUT).count;
    kpca_listing suspects = {0};
    for (size_t j = 0; !s->options->columns && j < s->table->width && inputs > 1; j++) {
        kpca_selected_column *column = &s->columns[j];
        if (column->role != KPCA_ROLE_INPUT || column->coded.kind != KPCA_INPUT_NUMBER) {
            continue;
        }
        const bool named = has_index_name(s->table->layout, j), counts = kpca_counts_up(s, j);
        const double first = kpca_value_at(&s->table->columns[j], 0);
        if (named && counts) {
            column->role = KPCA_ROLE_ROW_NUMBERS;
            inputs--;
        } else if (named || (counts && (first < 1800 || first > 2200))) { /* Else it is the year. */
            kpca_listing_add(&suspects, "%s", kpca_sheet_name(s->table, j).text);
        }
    }
    if (suspects.count > 0) {
        kpca_notes_add(s->notes, KPCA_NOTE, "possible_identifiers",
                       "kept as inputs, but may only number the rows: %s; --ignore leaves them out",
                       suspects.text);
    }
}

static kpca_status refuse_without_inputs(const kpca_selection *s, kpca_error *err)
{
    const char *file = s->table->reader->name;
    const kpca_listing identifiers = kpca_list_role(s, KPCA_ROLE_IDENTIFIER);
    if (identifiers.count > 0) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: no input remains without the identifiers or free text in %s; to use "
                         "them as categories, name them with --columns",
                         file, identifiers.text);
    }
    if (kpca_list_role(s, KPCA_ROLE_CONSTANT).count + kpca_list_role(s, KPCA_ROLE_INPUT).count >
        0) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: all rows are equal, as every input is constant; there is nothing to "
                         "learn from",
                         file);
    }
    if (s->table->width == 1 && s->targets.count == 1 &&
        s->columns[0].coded.kind == KPCA_INPUT_NUMBER) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s has only one column, which looks like a series; 'kpca-repro filter' "
                         "predicts each value from those before it",
                         file);
    }
    return kpca_fail(err, KPCA_ERR_INPUT, "%s: no input remains%s%s; check %s", file,
                     s->targets.count > 0 ? " beside the target " : "",
                     kpca_list_role(s, KPCA_ROLE_TARGET).text,
                     s->table->width == 1 ? "--delimiter, as only one column was found"
                                          : "--columns and --ignore");
}

/* The training rows decide which columns stay, and those columns decide which rows are complete,
 * so the two steps repeat until no column goes. What is useless in the whole file goes first. */
kpca_status kpca_screen_table(kpca_selection *s, kpca_error *err)
{
    if (s->table->layout->row_names && !s->options->columns &&
        s->columns[0].role == KPCA_ROLE_INPUT) {
        s->columns[0].role = KPCA_ROLE_ROW_NUMBERS;
    }
    kpca_status status = KPCA_OK;
    for (size_t j = 0; status == KPCA_OK && j < s->table->width; j++) {
        if (s->columns[j].role == KPCA_ROLE_INPUT) {
            status = kpca_type_column(s, j, &s->columns[j].coded, err);
        }
    }
    if (status != KPCA_OK) {
        return status;
    }
    bool any_varies = screen_inputs(s);
    screen_row_numbers(s);
    for (size_t inputs = SIZE_MAX;
         status == KPCA_OK && kpca_list_role(s, KPCA_ROLE_INPUT).count < inputs;) {
        inputs = kpca_list_role(s, KPCA_ROLE_INPUT).count;
        for (s->train.count = 0; s->train.count < s->table->rows; s->train.count++) {
            s->train.items[s->train.count] = s->train.count;
        }
        status = kpca_drop_and_split(s, !s->options->impute, err);
        any_varies = s->train.count < s->table->rows ? screen_inputs(s) : any_varies;
    }
    return status == KPCA_OK && !any_varies ? refuse_without_inputs(s, err) : status;
}
