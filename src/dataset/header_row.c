#include "dataset/header_row.h"

#include "csv/unicode.h"

#include <string.h>

bool kpca_looks_like_units(const kpca_record *record)
{
    static const char *const units[] = {
        "m",    "mm",   "cm",    "km",  "nm",  "in",  "ft",    "s",     "ms",  "sec", "min", "h",
        "day",  "days", "years", "g",   "mg",  "kg",  "lb",    "l",     "ml",  "pa",  "kpa", "mpa",
        "bar",  "psi",  "kw",    "mw",  "kwh", "mv",  "ma",    "hz",    "khz", "db",  "ppm", "deg",
        "degc", "rad",  "rpm",   "usd", "eur", "mol", "units", "count", "kn",  "kj",  NULL};
    size_t count = 0;
    for (size_t j = 0; j < record->count; j++) {
        const char *field = record->fields[j];
        count += (*field && strchr("([-=:%$", *field)) || strchr(field, '/') ||
                 kpca_prefix(field, "°") || kpca_prefix(field, "µ") || kpca_is_one_of(field, units);
    }
    return count > 0 && 2 * count >= kpca_filled_fields(record);
}

bool kpca_is_failed_value(const char *text)
{
    const bool numeric = kpca_is_digit(text[strspn(text, "<>=~+-. ")]) && !kpca_prefix(text, "1/");
    return numeric || (text[0] == '#' && kpca_is_letter(text[1])) ||
           (kpca_is_placeholder(text) && !kpca_prefix(text, "---"));
}

size_t kpca_count_names(const kpca_record *record)
{
    size_t count = 0;
    for (size_t j = 0; j < record->count; j++) {
        const char *field = record->fields[j];
        count += *field && (j == 0 || strcmp(field, record->fields[j - 1]) != 0);
    }
    return count;
}

/* Joins each name to the next where one space parts them, as in "flow rate   depth". */
static void join_close_words(kpca_record *record, const char *line)
{
    size_t count = 0;
    for (size_t j = 0; j < record->count; j++) {
        char *field = record->fields[j];
        const size_t gap = strspn(line, " \t");
        if (count > 0 && gap == 1 && *line == ' ') {
            field[-1] = ' ';
        } else {
            record->fields[count++] = field;
        }
        line += gap + strcspn(line + gap, " \t\r\n");
    }
    record->count = count;
}

/* People align a header with spaces over rows with tabs, and put spaces into names. */
kpca_record *kpca_split_names(const kpca_guess *guess, kpca_cursor start)
{
    const size_t width = guess->layout->width;
    kpca_record *record = guess->sample.record;
    kpca_syntax syntax = guess->layout->syntax;
    kpca_cursor cursor = start;
    (void)kpca_split(record, &cursor, syntax);
    if (syntax.delimiter == '\t' && record->count == 1 && width > 1) {
        syntax.delimiter = ' ';
        cursor = start;
        (void)kpca_split(record, &cursor, syntax);
    }
    if (syntax.delimiter != ' ' || record->count <= width) {
        return record;
    }
    const char *label_end = strchr(record->fields[0], ':');
    if (record->count == width + 1 && label_end && label_end[1] == '\0') { /* Data: y x */
        memmove(record->fields, record->fields + 1, --record->count * sizeof *record->fields);
    } else if (!record->quoted) {
        join_close_words(record, start.at);
        record->count = record->count == width ? width : 0;
    }
    return record;
}

/* The search goes on from the last find, so names in the usual order cost one pass. */
bool kpca_has_expected_names(const kpca_coding *coding, const kpca_record *record)
{
    if (!coding || !coding->has_header || record->count < coding->input_count) {
        return false;
    }
    for (size_t i = 0, j = 0; i < coding->input_count; i++) {
        size_t tried = 0;
        while (!kpca_same_in_any_case(record->fields[j], coding->inputs[i].name)) {
            if (++tried == record->count) {
                return false;
            }
            j = j + 1 < record->count ? j + 1 : 0;
        }
    }
    return true;
}
