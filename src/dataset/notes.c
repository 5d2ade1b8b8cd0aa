/* What the user should know about the rows and columns that were selected. */
#include "dataset/selection.h"

#include <math.h>

/* -999, 9999, -99.9 and the like, or a code of well logs, GSLIB or 16-bit grids. */
static bool is_usual_code(double value)
{
    static const double others[] = {999.25, 32767, 32768, 1e20, 1e21, 1e30, 1e31};
    char digits[KPCA_NUMBER_SIZE];
    const size_t length = kpca_format_number(value, digits);
    bool usual = strspn(digits, "-9.") == length && (value <= -9 || value >= 99);
    for (size_t k = 0; k < sizeof others / sizeof *others; k++) {
        usual = usual || fabs(value) == others[k];
    }
    return usual;
}

/* Lists the column's lowest and highest value if it is a usual code that stands apart: by twice the
 * range of the others, or as the only negative one and far below 0. */
static void find_codes(const kpca_selection *s, size_t position, kpca_listing *found,
                       double *example)
{
    const kpca_sheet_column *column = &s->table->columns[position];
    const double ends[2] = {s->columns[position].spread.low, s->columns[position].spread.high};
    double low = INFINITY, high = -INFINITY;
    const bool usual[2] = {is_usual_code(ends[0]), is_usual_code(ends[1])};
    for (size_t k = 0; (usual[0] || usual[1]) && k < s->train.count; k++) {
        const double value = kpca_value_at(column, s->train.items[k]);
        if (!(usual[0] && value == ends[0]) && !(usual[1] && value == ends[1])) {
            low = fmin(low, value);
            high = fmax(high, value);
        }
    }
    for (size_t end = 0; end < 2 && low < high; end++) {
        const double gap = fmax(low - ends[end], ends[end] - high);
        if (usual[end] && (gap > 2 * (high - low) || (ends[end] <= -99 && low >= 0))) {
            kpca_listing_add(found, "%.15g in %s", ends[end],
                             kpca_sheet_name(s->table, position).text);
            *example = found->count == 1 ? ends[end] : *example;
        }
    }
}

static void note_list(const kpca_selection *s, const char *code, const char *what,
                      kpca_listing list)
{
    if (list.count > 0) {
        kpca_notes_add(s->notes, KPCA_NOTE, code, "%s: %s", what, list.text);
    }
}

static void note_recoded(const kpca_selection *s)
{
    kpca_listing categories = {0}, dates = {0}, units = {0}, codes = {0}, constants = {0};
    double example = 0;
    for (size_t j = 0; j < s->table->width; j++) {
        const kpca_coded_column *coded = &s->columns[j].coded;
        const kpca_role role = s->columns[j].role;
        if (role != KPCA_ROLE_INPUT && (role != KPCA_ROLE_TARGET || coded->level_count > 0)) {
            continue;
        }
        const kpca_phrase name = kpca_quoted(coded->name);
        if (coded->kind == KPCA_INPUT_CATEGORY) {
            kpca_listing_add(&categories, "%s (%s)", name.text,
                             kpca_counted(coded->level_count, "level").text);
        } else if (coded->kind == KPCA_INPUT_DATE) {
            kpca_listing_add(&dates, "%s", name.text);
        } else {
            find_codes(s, j, &codes, &example);
        }
        if (s->columns[j].spread.constant && s->options->no_target) {
            kpca_listing_add(&constants, "%s", name.text);
        }
        if (coded->unit) {
            kpca_listing_add(&units, "%s (%s)", name.text, coded->unit);
        }
    }
    note_list(s, "constant_inputs", "kept, though constant in the training rows", constants);
    note_list(s, "one_hot", "one-hot coded", categories);
    note_list(s, "dates", "dates and times read as seconds", dates);
    note_list(s, "units", "numbers read without their units", units);
    if (codes.count > 0) {
        kpca_notes_add(s->notes, KPCA_WARNING, "missing_code",
                       "read as data, but far from the other values and often a code for a missing "
                       "one: %s; if so, say --missing %.15g",
                       codes.text, example);
    }
}

void kpca_note_selection(const kpca_selection *s)
{
    const size_t rows = s->table->rows, dropped = rows - s->train.count - s->test.count;
    if (dropped > 0) {
        kpca_notes_add(
            s->notes, 2 * dropped > rows ? KPCA_WARNING : KPCA_NOTE, "dropped_rows",
            "dropped %zu of %zu rows for missing values in %s%s", dropped, rows, s->incomplete.text,
            s->options->impute || s->options->precomputed
                ? ""
                : "; --impute keeps rows that lack only inputs, and --ignore leaves a column out");
    }
    note_list(s, "declared_columns", "left out, as the file does not declare them as inputs",
              kpca_list_role(s, KPCA_ROLE_UNDECLARED));
    note_list(s, "empty_columns", "left out as empty", kpca_list_role(s, KPCA_ROLE_EMPTY));
    note_list(s, "row_numbers", "left out as row numbers or names",
              kpca_list_role(s, KPCA_ROLE_ROW_NUMBERS));
    note_list(s, "identifier_columns", "left out as identifiers or free text",
              kpca_list_role(s, KPCA_ROLE_IDENTIFIER));
    note_list(s, "constant_columns", "left out as constant", kpca_list_role(s, KPCA_ROLE_CONSTANT));
    note_recoded(s);
}
