/* GSLIB and Geo-EAS: a title; the number of variables, perhaps with a grid's sizes; a line for each
 * variable's name; and rows that start with a number. */
#include "csv/formats/formats.h"

#include "csv/unicode.h"

#include <stdlib.h>
#include <string.h>

/* The whole line at the cursor; empty if there is none. */
static const char *take_line(kpca_record *record, kpca_cursor *cursor)
{
    return kpca_split(record, cursor, (kpca_syntax){0}) == KPCA_RECORD_FIELDS ? record->fields[0]
                                                                              : "";
}

/* One number alone may be a name, such as a year, unless rows are like that too. */
static bool is_name(const char *line, size_t variables)
{
    return !kpca_is_placeholder(line) && (kpca_is_letter(*line) || kpca_numbers_within(line) < 2) &&
           (variables > 1 || kpca_kind_of_text(line, NULL) == KPCA_FIELD_WORD);
}

/* The number of variables, or 0 if the file is of another kind. Moves to the first name. */
static size_t count_variables(kpca_record *record, kpca_cursor *cursor, kpca_syntax *syntax)
{
    const bool prose = strchr(take_line(record, cursor), ' ') != NULL;
    const char *line = take_line(record, cursor), *sizes = line + kpca_digit_run(line);
    const size_t count = sizes > line && strchr(" \t", *sizes) ? strtoul(line, NULL, 10) : 0;

    /* A name, 1 and a stray word may also start a single column. */
    bool valid = count > 1 || prose || *sizes;
    kpca_cursor rest = *cursor;
    for (size_t j = 0; valid && j < count; j++) {
        valid = is_name(take_line(record, &rest), count);
    }
    rest.at += strspn(rest.at, " \t\r\n");
    syntax->delimiter = rest.at[strcspn(rest.at, ",\r\n")] == ',' ? ',' : ' ';
    valid = valid && kpca_split(record, &rest, *syntax) == KPCA_RECORD_FIELDS &&
            record->count == count &&
            kpca_kind_of_text(record->fields[0], NULL) <= KPCA_FIELD_NUMBER;
    return valid ? count : 0;
}

void kpca_read_gslib(kpca_reader *reader)
{
    kpca_layout *layout = &reader->layout;
    kpca_record *record = &reader->input.record;
    kpca_cursor cursor = reader->input.cursor;
    kpca_syntax syntax = {0};
    const size_t count = reader->dialect.header ? 0 : count_variables(record, &cursor, &syntax);
    if (count > 0) {
        *layout = (kpca_layout){KPCA_FORMAT_DECLARED, syntax, .first_line = cursor.line + count,
                                .header_line = cursor.line + count - 1};
    }
    for (size_t j = 0; j < count; j++) {
        kpca_layout_add(layout, take_line(record, &cursor), (kpca_column_layout){0});
    }
}
