#include "table/reader.h"

#include "base/memory.h"
#include "table/levels.h"
#include "table/limits.h"
#include "table/unicode.h"

#include <string.h>

static kpca_status check_dialect(const kpca_dialect *dialect, kpca_error *err)
{
    const char delimiter = dialect->delimiter;
    if (delimiter && (!kpca_is_ascii(delimiter) || strchr("\"\r\n", delimiter))) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "--delimiter must be one ASCII character, and no quote or line end");
    }
    if (!strchr(".,", dialect->decimal)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "--decimal must be . or ,");
    }
    return KPCA_OK;
}

kpca_status kpca_reader_open(kpca_reader **reader, const char *path, const kpca_dialect *dialect,
                             const kpca_coding *coding, kpca_error *err)
{
    kpca_reader *r = kpca_alloc(1, sizeof *r);
    kpca_status status = r ? check_dialect(dialect, err) : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        r->coding = coding;
        status = kpca_scanner_open(&r->scanner, path, err);
    }
    if (status == KPCA_OK) {
        status = kpca_layout_guess(&r->layout, &r->scanner, dialect, coding, err);
    }
    if (status != KPCA_OK) {
        kpca_reader_close(r);
        r = NULL;
    }
    *reader = r;
    return status;
}

void kpca_reader_close(kpca_reader *reader)
{
    if (reader) {
        kpca_scanner_close(&reader->scanner);
        kpca_layout_free(&reader->layout);
        kpca_record_free(&reader->lookahead);
        free(reader->sparse.indices);
        free(reader);
    }
}

/* Files that were joined end to end repeat their header. */
static bool repeats_header(const kpca_layout *layout, const kpca_record *record)
{
    const size_t first = layout->row_names;
    bool has_word = false;
    if (layout->header_line == 0 || !kpca_record_fits(record, layout->width - first)) {
        return false;
    }
    for (size_t j = layout->width; j-- > first;) {
        const char *field = record->fields[j - first];
        if (*field ? strcmp(field, kpca_name_at(&layout->names, j)) != 0
                   : !kpca_name_is_made_up(&layout->names, j)) {
            return false;
        }
        has_word = has_word || (layout->kinds[j] != KPCA_CELL_WORD &&
                                kpca_kind_of_text(field) == KPCA_CELL_WORD);
    }
    return has_word;
}

static size_t count_numbers(const kpca_record *record)
{
    size_t count = 0;
    for (size_t j = 0; j < record->count; j++) {
        count += kpca_numbers_within(record->fields[j]);
    }
    return count;
}

/* A title among the rows, or a footnote; never what could be a row that lost some fields. */
static bool is_title(const kpca_layout *layout, const kpca_record *record)
{
    const bool fits = kpca_record_fits(record, layout->width);
    if (fits && (layout->width == 1 || kpca_used_fields(record) > 1)) {
        return false;
    }
    const char *first = record->fields[0];
    if (kpca_kind_of_text(first) != KPCA_CELL_WORD || kpca_is_digit(*first) || *first == '#' ||
        kpca_is_infinity(first)) {
        return false;
    }
    const bool spaced = layout->syntax.delimiter == ' ';
    if (layout->kinds[0] == KPCA_CELL_WORD) {
        const bool prose = spaced ? record->count > 1 : record->count == 1 && strpbrk(first, " :");
        return !fits && prose && count_numbers(record) <= !spaced;
    }
    for (size_t j = 1; !spaced && !strpbrk(first, " :") && j < record->count; j++) {
        if (kpca_kind_of_text(record->fields[j]) == KPCA_CELL_NUMBER) {
            return false;
        }
    }
    return count_numbers(record) <= 1;
}

static bool is_known_level(const kpca_coding *coding, const char *text)
{
    for (size_t i = 0; coding && i <= coding->input_count; i++) {
        const kpca_coded_column *column = kpca_coding_column(coding, i);
        if (kpca_find_level(column, (kpca_notation){0}, text, (kpca_notation){0}) <
            column->level_count) {
            return true;
        }
    }
    return false;
}

static bool is_labelled_total(const kpca_reader *reader)
{
    static const char *const labels[] = {
        "total", "total:", "totals", "totals:", "grand total", "sum",
        "sum:",  "summe",  "gesamt", "mean",    "average",     NULL};
    char *const *field = reader->scanner.record.fields;
    while (**field == '\0') {
        field++;
    }
    return kpca_is_letter(**field) && kpca_is_one_of(*field, labels) &&
           !is_known_level(reader->coding, *field);
}

/* Only the last row can be a sum, and only if "Total" is no category of the rows above. */
static kpca_status check_totals(kpca_reader *reader, kpca_error *err)
{
    if (reader->saw_total || !is_labelled_total(reader)) {
        return KPCA_OK;
    }
    reader->saw_total = true;
    kpca_cursor rest = reader->scanner.cursor;
    if (reader->rows < 2 || !rest.final) {
        return KPCA_OK;
    }
    kpca_record *next = &reader->lookahead;
    const kpca_status status = kpca_record_reserve(next, (size_t)(rest.end - rest.at), err);
    while (status == KPCA_OK && kpca_split(next, &rest, reader->layout.syntax) < KPCA_RECORD_END) {
        if (kpca_used_fields(next) > 0 && !is_title(&reader->layout, next)) {
            return KPCA_OK;
        }
    }
    reader->totals_line = reader->scanner.record.line;
    return status;
}

static kpca_status refuse_ragged(const kpca_reader *reader, kpca_error *err)
{
    const kpca_record *record = &reader->scanner.record;
    const size_t width = reader->layout.width;
    const bool is_short = record->count < width;
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s, line %zu, column %zu: the row has %s where the table has %zu; %s, or "
                     "check --delimiter and --skip",
                     kpca_reader_name(reader), record->line, (is_short ? record->count : width) + 1,
                     kpca_counted(record->count, "field").text, width,
                     is_short ? "write NA for a missing value"
                              : "quote a value that holds the delimiter");
}

/* Sets *is_row unless the record is to be passed over. */
static kpca_status take_fields(kpca_reader *reader, bool *is_row, kpca_error *err)
{
    kpca_record *record = &reader->scanner.record;
    kpca_layout *layout = &reader->layout;
    if (layout->libsvm) {
        *is_row = true;
        return kpca_sparse_row_read(&reader->sparse, record, kpca_reader_name(reader), err);
    }
    const bool blank = kpca_used_fields(record) == 0;
    if (!blank && (repeats_header(layout, record) || is_title(layout, record))) {
        kpca_listing_add(&layout->titles, "%zu", record->line);
        reader->doubtful_skip |=
            kpca_record_fits(record, layout->width) && is_title(layout, record);
        return KPCA_OK;
    }
    const kpca_status status = blank ? KPCA_OK : check_totals(reader, err);
    *is_row = reader->totals_line != record->line;
    if (status == KPCA_OK && *is_row && !kpca_record_fits(record, layout->width)) {
        return refuse_ragged(reader, err);
    }
    return status;
}

static bool is_blank_row(const kpca_reader *reader, kpca_record_kind kind)
{
    const kpca_record *record = &reader->scanner.record;
    if (reader->layout.width == 1) { /* pandas writes "" for a missing value, Excel nothing. */
        return kind == KPCA_RECORD_EMPTY
                   ? reader->rows > 0 || reader->layout.header_line > 0
                   : kind == KPCA_RECORD_FIELDS && !record->quoted && kpca_used_fields(record) == 0;
    }
    return kind == KPCA_RECORD_FIELDS && kpca_used_fields(record) == 0;
}

kpca_status kpca_reader_next(kpca_reader *reader, kpca_error *err)
{
    const kpca_record *record = &reader->scanner.record;
    reader->blank_rows = 0;
    for (size_t idle = 0; idle < KPCA_MAX_IDLE_LINES; idle++) {
        kpca_record_kind kind = KPCA_RECORD_END;
        kpca_status status = kpca_scanner_next(&reader->scanner, reader->layout.syntax, &kind, err);
        bool is_row = false;
        reader->ended = kind == KPCA_RECORD_END;
        if (status == KPCA_OK && is_blank_row(reader, kind)) {
            reader->first_blank_line =
                reader->blank_rows++ ? reader->first_blank_line : record->line;
        } else if (status == KPCA_OK && kind == KPCA_RECORD_FIELDS) {
            status = take_fields(reader, &is_row, err);
        } else if (kind == KPCA_RECORD_COMMENT && reader->rows > 0) {
            kpca_listing_add(&reader->layout.titles, "%zu", record->line);
        }
        reader->rows += is_row;
        if (status != KPCA_OK || is_row || reader->ended) {
            return status;
        }
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s, line %zu: past the limit of %d lines in a row without data; remove them",
                     kpca_reader_name(reader), record->line, KPCA_MAX_IDLE_LINES);
}

void kpca_reader_add_notes(const kpca_reader *reader, kpca_notes *notes)
{
    const kpca_layout *layout = &reader->layout;
    /* Among new rows, a row passed over by mistake would shift every later prediction. */
    const kpca_severity if_doubtful = reader->coding ? KPCA_WARNING : KPCA_NOTE;
    if (layout->titles.count > 0) {
        kpca_notes_add(notes, reader->doubtful_skip ? if_doubtful : KPCA_NOTE, "skipped_lines",
                       "%s: passed over titles, units or comments on line%s %s",
                       kpca_reader_name(reader), layout->titles.count > 1 ? "s" : "",
                       layout->titles.text);
    }
    if (reader->totals_line > 0) {
        kpca_notes_add(notes, if_doubtful, "totals_row", "%s: left out the totals on line %zu",
                       kpca_reader_name(reader), reader->totals_line);
    }
    if (layout->numeric_header) {
        kpca_notes_add(notes, KPCA_NOTE, "numeric_header",
                       "took the numbers on line %zu as column names; --no-header makes them a row",
                       layout->header_line);
    }
}
