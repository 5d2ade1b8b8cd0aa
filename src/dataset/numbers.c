/* A column's cells as numbers or dates, and the message for a cell that is neither. */
#include "dataset/encoder.h"

#include <math.h>
#include <stdio.h>

static kpca_field_kind expected_kind(const kpca_coded_column *coded)
{
    const kpca_field_kind number = coded->unit ? KPCA_FIELD_QUANTITY : KPCA_FIELD_NUMBER;
    return coded->kind == KPCA_INPUT_DATE ? KPCA_FIELD_DATE : number;
}

/* In new rows a bare number passes for one with the training unit, but 0.5 might be 50%. */
static bool suits(const kpca_field *field, const kpca_coded_column *coded, const kpca_sheet *table)
{
    if (field->ambiguous ||
        coded->days == (field->time_of_day ? KPCA_DAYS_GIVEN : KPCA_DAYS_ABSENT)) {
        return false;
    }
    if (coded->unit && field->kind == KPCA_FIELD_NUMBER) {
        return table->expected.width > 0 && strcmp(coded->unit, "%") != 0;
    }
    char unit[KPCA_KEY_SIZE];
    return field->kind == expected_kind(coded) &&
           (!coded->unit || strcmp(field->unit, kpca_plain(coded->unit, unit)) == 0);
}

/* Why a text that could be of the expected kind is not; NULL for any other text. */
static const char *conflict(const char *text, kpca_field_kind expected, kpca_notation notation)
{
    const kpca_field field = kpca_read_field(text, &notation);
    const bool date = expected == KPCA_FIELD_DATE;
    if (field.kind == expected && field.ambiguous) {
        return date
                   ? "may have the day or the month first; say --date-order dmy or --date-order mdy"
                   : "may have a decimal mark or a thousands separator; say which the decimal "
                     "mark is, with --decimal . or --decimal ,";
    }
    if (field.kind == expected && date) {
        return field.time_of_day ? "is a time of day, but the column holds dates; add the day"
                                 : "is a date, but the column holds times of day; remove the day";
    }
    if (field.kind != KPCA_FIELD_WORD || kpca_kind_of_text(text, NULL) != expected) {
        return kpca_is_infinity(text) ? "is infinite; correct it, or name it in --missing" : NULL;
    }
    if (date) {
        return notation.dates == KPCA_DATES_DAY_FIRST
                   ? "is no date with the day first; correct it, or check --date-order"
                   : "is no date with the month first; correct it, or check --date-order";
    }
    return notation.decimal == ','
               ? "is no number with a decimal comma; correct it, or check --decimal"
               : "is no number with a decimal point; correct it, or check --decimal";
}

static kpca_status refuse(const kpca_sheet *table, size_t position, size_t row,
                          const kpca_coded_column *coded, const char *remedy, kpca_error *err)
{
    const kpca_sheet_column *column = &table->columns[position];
    const char *text = column->texts.entries[kpca_text_of_cell(column->cells[row])].text;
    const char *reason = conflict(text, expected_kind(coded), column->notation);
    char stray[2 * sizeof(kpca_phrase) + 256];
    (void)snprintf(stray, sizeof stray,
                   "is not a %s%s%s like the rest of the column; correct it or, if it means that "
                   "there is no value, name it in --missing%s%s",
                   coded->kind == KPCA_INPUT_DATE ? "date" : "number", coded->unit ? " in " : "",
                   coded->unit ? kpca_quoted(coded->unit).text : "", remedy,
                   row < 3 && *remedy
                       ? "; if this line holds names, see --header, --skip and --transpose"
                       : "");
    return kpca_fail(err, KPCA_ERR_INPUT, "%s, line %zu, column %zu (%s): %s %s",
                     table->reader->name, table->lines[row], position + 1,
                     kpca_quoted(coded->name).text, kpca_quoted(text).text,
                     reason ? reason : stray);
}

kpca_status kpca_read_numbers(kpca_sheet *table, size_t position, const kpca_coded_column *coded,
                              const char *remedy, kpca_error *err)
{
    kpca_sheet_column *column = &table->columns[position];
    const kpca_field bare = {.kind = column->bare_dates ? KPCA_FIELD_DATE : KPCA_FIELD_NUMBER,
                             .time_of_day = column->bare_dates && column->times_of_day};
    if (!suits(&bare, coded, table)) {
        kpca_sheet_spell(table, position);
    }
    bool all_suit = true;
    for (size_t k = 0; k < column->texts.count; k++) {
        kpca_notation notation = column->notation;
        const kpca_field field = kpca_read_field(column->texts.entries[k].text, &notation);
        column->texts.entries[k].value = suits(&field, coded, table) ? field.value : INFINITY;
        all_suit = all_suit && isfinite(column->texts.entries[k].value);
    }
    for (size_t i = 0; !all_suit && !table->batch.failed && i < table->rows; i++) {
        if (isinf(kpca_value_at(column, i))) {
            return refuse(table, position, i, coded, remedy, err);
        }
    }
    return kpca_arena_status(&table->batch, err);
}
