/* One line, read as if it were the header. */
#include "csv/guess/preview.h"

#include "csv/unicode.h"

#include <math.h>
#include <string.h>

static bool looks_like_units(const kpca_record *record)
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

/* A placeholder or a mangled number, such as <0.1, 1O or #DIV/0!; not the unit 1/s or Markdown's
 * ---. */
static bool is_failed_value(const char *text)
{
    const bool numeric = kpca_is_digit(text[strspn(text, "<>=~+-. ")]) && !kpca_prefix(text, "1/");
    return numeric || (text[0] == '#' && kpca_is_letter(text[1])) ||
           (kpca_is_placeholder(text) && !kpca_prefix(text, "---"));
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
static void split_names(const kpca_preview *p, kpca_cursor start)
{
    const size_t width = p->layout->width;
    kpca_record *record = p->record;
    kpca_syntax syntax = p->layout->syntax;
    kpca_cursor cursor = start;
    (void)kpca_split(record, &cursor, syntax);
    if (syntax.delimiter == '\t' && record->count == 1 && width > 1) {
        syntax.delimiter = ' ';
        cursor = start;
        (void)kpca_split(record, &cursor, syntax);
    }
    if (syntax.delimiter != ' ' || record->count <= width) {
        return;
    }
    const char *label_end = strchr(record->fields[0], ':');
    if (record->count == width + 1 && label_end && label_end[1] == '\0') { /* Data: y x */
        memmove(record->fields, record->fields + 1, --record->count * sizeof *record->fields);
    } else if (!record->quoted) {
        join_close_words(record, start.at);
        record->count = record->count == width ? width : 0;
    }
}

/* Neighbours that are equal count once, as group names such as "A,A,B,B" do. */
static size_t count_names(const kpca_record *record)
{
    size_t count = 0;
    for (size_t j = 0; j < record->count; j++) {
        const char *field = record->fields[j];
        count += *field && (j == 0 || strcmp(field, record->fields[j - 1]) != 0);
    }
    return count;
}

/* Whether the record names every input, in any order. A small number is more likely a value than
 * another spelling of a name such as X1. */
static bool has_expected_names(const kpca_preview *p, const kpca_record *record)
{
    const kpca_index *names = &p->expected->names;
    const size_t inputs = names->keys[KPCA_EXACT].count;
    size_t found = 0;
    memset(p->found_names, 0, inputs * sizeof *p->found_names);
    for (size_t j = 0; inputs > 0 && j < record->count; j++) {
        const double number = kpca_name_number(record->fields[j]);
        const bool small = fabs(number) < 100 && number == floor(number);
        const size_t i =
            kpca_names_find(names, record->fields[j], small ? KPCA_SIMILAR : KPCA_LOOSE);
        if (i != KPCA_NOT_FOUND && !p->found_names[i]) {
            p->found_names[i] = true;
            found++;
        }
    }
    return inputs > 0 && found == inputs;
}

kpca_header_line kpca_read_header_line(const kpca_preview *p, kpca_cursor start, bool as_row)
{
    const kpca_layout *layout = p->layout;
    const kpca_record *record = p->record;
    if (as_row) {
        (void)kpca_split(p->record, &start, layout->syntax);
    } else {
        split_names(p, start);
    }
    kpca_header_line line = {.names = count_names(record),
                             .fits = kpca_record_fits(record, layout->width),
                             .half_filled = 2 * kpca_filled_fields(record) >= layout->width,
                             .expected = has_expected_names(p, record),
                             .units = looks_like_units(record),
                             .dashes = true};
    size_t failed = 0;
    for (size_t j = 0; j < layout->width && j < record->count; j++) {
        const char *text = record->fields[j];
        const kpca_field_kind usual = layout->columns[j].kind, kind = kpca_preview_kind(p, text);
        line.dashes = line.dashes && (*text == '\0' || strcmp(text, "-") == 0);
        if (kpca_holds_numbers(&layout->columns[j])) {
            const bool word =
                kind == KPCA_FIELD_WORD || (kind == KPCA_FIELD_QUANTITY && usual != kind);
            line.columns++;
            line.words += word;
            line.numbers += !word && kind != KPCA_FIELD_MISSING;
            failed += word && is_failed_value(text);
        }
    }

    /* A dash may stand among units. */
    line.failed_row = line.numbers == 0 && failed > 0 &&
                      (failed == line.words || (2 * failed >= line.words && !line.units));
    return line;
}
