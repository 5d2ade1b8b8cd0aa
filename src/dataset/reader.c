#include "dataset/reader.h"

#include "base/memory.h"
#include "csv/limits.h"
#include "csv/unicode.h"
#include "dataset/levels.h"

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
    if (status == KPCA_OK) {
        r->sums = kpca_alloc(r->layout.width, sizeof *r->sums);
        status = r->sums ? KPCA_OK : kpca_out_of_memory(err);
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
        free(reader->sums);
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
        const kpca_coded_column *column = &coding->inputs[i];
        if (kpca_find_level(column, (kpca_notation){0}, text, (kpca_notation){0}) <
            column->level_count) {
            return true;
        }
    }
    return false;
}

/* Whether nothing but titles and rows labelled as summaries follow. */
static kpca_status check_rest(kpca_reader *reader, bool *at_end, kpca_error *err)
{
    kpca_cursor rest = reader->scanner.cursor;
    kpca_record *next = &reader->lookahead;
    const kpca_status status = kpca_record_reserve(next, (size_t)(rest.end - rest.at), err);
    *at_end = status == KPCA_OK && rest.final;
    while (*at_end && kpca_split(next, &rest, reader->layout.syntax) < KPCA_RECORD_END) {
        size_t column = 0;
        *at_end = kpca_used_fields(next) == 0 || is_title(&reader->layout, next) ||
                  kpca_label_of(next, &column) != KPCA_LABEL_NONE;
    }
    return status;
}

/* In a column of text the label may be a name. The mean of new rows is a fair row to ask about. */
static bool is_summary(const kpca_reader *reader, kpca_summary_label label, size_t column)
{
    const kpca_layout *layout = &reader->layout;
    const kpca_record *record = &reader->scanner.record;
    if (!kpca_record_fits(record, layout->width) || layout->kinds[column] != KPCA_CELL_WORD ||
        reader->sums[column].count == reader->rows) {
        return true;
    }
    return (label == KPCA_LABEL_SUM || !reader->coding) &&
           kpca_adds_up(record, label, layout, reader->sums);
}

/* Only the last rows can be summaries, and only if no row above has such a label as its own. */
static kpca_status check_totals(kpca_reader *reader, bool *is_row, kpca_error *err)
{
    const kpca_record *record = &reader->scanner.record;
    size_t column = 0;
    const kpca_summary_label label = kpca_label_of(record, &column);
    if (label == KPCA_LABEL_NONE || is_known_level(reader->coding, record->fields[column])) {
        return KPCA_OK;
    }
    bool left_out =
        reader->kept_totals.count == 0 && reader->rows >= 2 && is_summary(reader, label, column);
    const kpca_status status =
        left_out && reader->totals.count == 0 ? check_rest(reader, &left_out, err) : KPCA_OK;
    kpca_listing_add(left_out ? &reader->totals : &reader->kept_totals, "%zu", record->line);
    *is_row = !left_out;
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
        layout->doubtful_skip |=
            kpca_record_fits(record, layout->width) && is_title(layout, record);
        return KPCA_OK;
    }
    *is_row = true;
    const kpca_status status = blank ? KPCA_OK : check_totals(reader, is_row, err);
    if (status == KPCA_OK && *is_row && !kpca_record_fits(record, layout->width)) {
        return refuse_ragged(reader, err);
    }
    return status;
}

/* In a column of text, "#12" and "% cover" are names if a row's numbers follow. "#Ada" is more
 * likely a row that was commented out. */
static bool is_marked_name(const kpca_layout *layout, const kpca_record *record)
{
    const char *first = record->fields[0];
    if (layout->kinds[0] != KPCA_CELL_WORD || strlen(first) < 2 ||
        (first[0] == '#' && !kpca_is_digit(first[1]))) {
        return false;
    }
    bool has_value = first[0] == '#';
    for (size_t j = 1; j < layout->width; j++) {
        const bool word = kpca_kind_of_text(record->fields[j]) == KPCA_CELL_WORD;
        if (word && layout->kinds[j] != KPCA_CELL_WORD) {
            return false;
        }
        has_value = has_value || !word;
    }
    return has_value;
}

/* True if the line is a row after all. Else it is reported, unless it stands above the table. */
static bool take_comment(kpca_reader *reader)
{
    kpca_layout *layout = &reader->layout;
    kpca_record *record = &reader->scanner.record;
    if (record->line <= layout->header_line) {
        return false;
    }
    const bool fits =
        !layout->libsvm &&
        kpca_split_comment(record, reader->scanner.cursor, layout->syntax.delimiter) &&
        kpca_record_fits(record, layout->width);
    if (fits && is_marked_name(layout, record)) {
        return true;
    }
    const bool doubtful =
        fits && (layout->kinds[0] == KPCA_CELL_WORD || count_numbers(record) > 0 ||
                 kpca_numbers_within(record->fields[0] + 1) > 0);
    if (doubtful || reader->rows > 0 || layout->header_line > 0) {
        kpca_listing_add(&layout->titles, "%zu", record->line);
        layout->doubtful_skip |= doubtful;
    }
    return false;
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
        } else if (status == KPCA_OK && kind == KPCA_RECORD_COMMENT) {
            is_row = take_comment(reader);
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
        kpca_notes_add(notes, layout->doubtful_skip ? if_doubtful : KPCA_NOTE, "skipped_lines",
                       "%s: passed over titles, units or comments on line%s %s",
                       kpca_reader_name(reader), layout->titles.count > 1 ? "s" : "",
                       layout->titles.text);
    }
    if (reader->totals.count > 0) {
        kpca_notes_add(notes, if_doubtful, "totals_row", "%s: left out the totals on line%s %s",
                       kpca_reader_name(reader), reader->totals.count > 1 ? "s" : "",
                       reader->totals.text);
    }
    if (reader->kept_totals.count > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "possible_totals",
                       "%s: read as data despite a label like Total or Mean: line%s %s; remove "
                       "what only sums up other rows",
                       kpca_reader_name(reader), reader->kept_totals.count > 1 ? "s" : "",
                       reader->kept_totals.text);
    }
    if (layout->row_names && reader->coding) {
        kpca_notes_add(
            notes, KPCA_NOTE, "row_names",
            "%s: took each row's first field as its name, as the header is one field short",
            kpca_reader_name(reader));
    }
    if (layout->counting_line > 0) {
        kpca_notes_add(
            notes, KPCA_NOTE, "possible_header",
            "%s: took line %zu, which counts from 0, as a row; --header makes it the column names",
            kpca_reader_name(reader), layout->counting_line);
    }
    if (layout->numeric_header) {
        kpca_notes_add(notes, if_doubtful, "numeric_header",
                       "took the numbers on line %zu as column names; --no-header makes them a row",
                       layout->header_line);
    }
}
