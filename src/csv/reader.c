#include "csv/reader.h"

#include "csv/formats/formats.h"
#include "csv/guess/guess.h"

#include <math.h>
#include <string.h>

enum {
    HEAD_BYTES = 1 << 20,
    HEAD_ROWS = 12,
    HEAD_LINES = 100000,

    /* A writer that sends whole blocks has more to send, so wait so many milliseconds for it. */
    BLOCK_BYTES = 4096,
    BLOCK_TIMEOUT = 20
};

/* Very wide rows need more than a megabyte to show a few of them. */
static bool shows_enough(kpca_cursor cursor)
{
    size_t plain = 0, all = 0;
    for (const char *line = cursor.at; plain < HEAD_ROWS && all < HEAD_LINES; line = cursor.at) {
        if (!kpca_skip_line(&cursor)) {
            return cursor.final;
        }
        plain += !strchr("#\r\n", *line);
        all++;
    }
    return true;
}

static kpca_status fill_head(kpca_scanner *input, int timeout, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t bytes = HEAD_BYTES; status == KPCA_OK && bytes <= KPCA_MAX_ROW_BYTES; bytes *= 4) {
        status = kpca_scanner_fill(input, bytes, timeout, err);
        if (status == KPCA_OK && (input->source.paused || shows_enough(input->cursor))) {
            break;
        }
    }
    return status == KPCA_OK ? kpca_record_reserve(&input->record, kpca_scanner_ahead(input), err)
                             : status;
}

/* On a live pipe, tries again with each new line until a row has come. */
static kpca_status find_layout(kpca_reader *reader, kpca_error *err)
{
    kpca_scanner *input = &reader->input;
    for (;;) {
        kpca_status status =
            fill_head(input, reader->expected->live ? KPCA_PAUSE : KPCA_FOREVER, err);
        if (status == KPCA_OK) {
            status = kpca_read_declaration(reader, err);
        }
        if (status == KPCA_OK && reader->layout.format == KPCA_FORMAT_PLAIN) {
            status = kpca_guess_layout(reader, err);
        }
        if (!reader->layout.provisional || !input->source.paused || reader->layout.arena.failed) {
            return reader->layout.arena.failed ? kpca_out_of_memory(err) : status;
        }
        kpca_layout_free(&reader->layout);
        status = kpca_scanner_fill(input, kpca_scanner_ahead(input) + 1, KPCA_FOREVER, err);
        if (status != KPCA_OK) {
            return status;
        }
    }
}

/* No row was found: reading on names the fault in the first record, if there is one. */
static kpca_status explain_no_rows(kpca_reader *reader, kpca_error *err)
{
    kpca_record_kind kind = KPCA_RECORD_EMPTY;
    for (size_t i = 0; i < KPCA_MAX_IDLE_LINES && kind != KPCA_RECORD_END; i++) {
        const kpca_status status =
            kpca_scanner_next(&reader->input, reader->layout.syntax, KPCA_FOREVER, &kind, err);
        if (status != KPCA_OK) {
            return status;
        }
    }
    return kpca_fail(err, KPCA_ERR_INPUT, "%s %s", reader->name,
                     reader->dialect.skip > 0 ? "has no rows after those that --skip passes over"
                                              : "is empty: it holds no header and no rows");
}

kpca_status kpca_reader_start(kpca_reader *reader, kpca_error *err)
{
    kpca_layout *layout = &reader->layout;
    const kpca_status status = find_layout(reader, err);
    reader->input.first_line = layout->first_line;
    if (status != KPCA_OK || layout->width == 0) {
        return status != KPCA_OK ? status : explain_no_rows(reader, err);
    }
    reader->sums = kpca_arena_alloc(&reader->arena, layout->width, sizeof *reader->sums);
    reader->spare = kpca_arena_alloc(&reader->arena, layout->width, sizeof *reader->spare);
    reader->blank = kpca_arena_alloc(&reader->arena, layout->width, sizeof *reader->blank);
    for (size_t j = 0; reader->blank && j < layout->width; j++) {
        reader->blank[j] = "";
    }
    return kpca_arena_status(&reader->arena, err);
}

kpca_status kpca_reader_open(kpca_reader *reader, const char *path, const kpca_dialect *dialect,
                             const kpca_expectation *expected, kpca_error *err)
{
    kpca_scanner *input = &reader->input;
    reader->name = input->source.name.text;
    reader->dialect = *dialect;
    reader->expected = expected;
    input->encoding = dialect->encoding;
    input->fallback = expected->dialect.encoding;
    kpca_status status = kpca_scanner_open(input, path, err);
    kpca_add_missing_codes(&reader->missing, dialect->missing, &reader->arena);
    kpca_add_missing_codes(&reader->missing, expected->dialect.missing, &reader->arena);
    kpca_record_kind kind = KPCA_RECORD_EMPTY;
    for (size_t i = 0; status == KPCA_OK && i < dialect->skip && kind != KPCA_RECORD_END; i++) {
        status = kpca_scanner_next(input, (kpca_syntax){0}, KPCA_FOREVER, &kind, err);
    }
    return status;
}

void kpca_reader_close(kpca_reader *reader)
{
    kpca_scanner_close(&reader->input);
    kpca_layout_free(&reader->layout);
    kpca_arena_free(&reader->arena);
    kpca_record_free(&reader->lookahead);
}

static bool is_blank_row(const kpca_reader *reader, kpca_record_kind kind)
{
    const kpca_record *record = &reader->input.record;
    const bool single = reader->layout.width == 1;
    /* Excel writes a missing value as an empty line, and pandas as "". */
    if (kind == KPCA_RECORD_EMPTY ||
        (kind == KPCA_RECORD_SPACES && reader->expected->single_lines)) {
        return single && (reader->rows > 0 || reader->layout.header_line > 0);
    }
    return kind == KPCA_RECORD_FIELDS && kpca_used_fields(record) == 0 &&
           !(single && record->quoted);
}

/* Sets `waiting` if the record is a row. */
static kpca_status take_record(kpca_reader *reader, kpca_record_kind kind, kpca_error *err)
{
    const kpca_record *record = &reader->input.record;
    const size_t width = reader->layout.width;
    if (is_blank_row(reader, kind)) {
        reader->next_blank_line = reader->blanks_pending ? reader->next_blank_line : record->line;
        reader->blanks_pending += reader->expected->live || reader->expected->width > 0;
        return KPCA_OK;
    }
    const kpca_format format = reader->layout.format;
    bool is_row = kind == KPCA_RECORD_FIELDS;
    size_t count = 0;
    const char *const *fields = (const char *const *)record->fields;
    kpca_status status = KPCA_OK;
    if (is_row && (format == KPCA_FORMAT_ARFF || format == KPCA_FORMAT_LIBSVM)) {
        status = format == KPCA_FORMAT_ARFF ? kpca_read_arff_row(reader, &count, err)
                                            : kpca_read_libsvm_row(reader, &count, err);
        reader->input.bad_line = status == KPCA_OK ? 0 : record->line;
        is_row = count > 0;
        fields = reader->spare;
    } else {
        if (kind == KPCA_RECORD_COMMENT || (is_row && format == KPCA_FORMAT_PLAIN)) {
            status = kpca_guess_row(reader, kind, &is_row, err);
        }
        count = kpca_record_fits(record, width) ? width : record->count;
    }
    if (status == KPCA_OK && is_row && count != width) {
        reader->input.bad_line = record->line;
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s, line %zu, column %zu: the row has %s where the table has %zu; %s, or "
                         "check --delimiter and --skip",
                         reader->name, record->line, (count < width ? count : width) + 1,
                         kpca_counted(count, "field").text, width,
                         count < width ? "write NA for a missing value"
                                       : "quote a value that holds the delimiter");
    }
    reader->waiting = status == KPCA_OK && is_row ? fields : NULL;
    return status;
}

/* Reads up to the next row with values, the end or a pause. */
static kpca_status find_row(kpca_reader *reader, bool wait, kpca_error *err)
{
    kpca_scanner *input = &reader->input;
    kpca_status status = KPCA_OK;
    while (status == KPCA_OK && !reader->waiting) {
        if (reader->idle_lines == KPCA_MAX_IDLE_LINES) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "%s, line %zu: past the limit of %d lines in a row without data; "
                             "remove them",
                             reader->name, input->record.line, KPCA_MAX_IDLE_LINES);
        }
        int timeout = input->source.last_read >= BLOCK_BYTES ? BLOCK_TIMEOUT : 0;
        timeout = wait ? KPCA_FOREVER : timeout;
        timeout = reader->expected->live && reader->blanks_pending > 0 ? KPCA_PAUSE : timeout;
        kpca_record_kind kind = KPCA_RECORD_END;
        status = kpca_scanner_next(input, reader->layout.syntax, timeout, &kind, err);
        if (status != KPCA_OK || kind == KPCA_RECORD_END) {
            reader->ended = status == KPCA_OK && input->cursor.final;
            break;
        }
        status = take_record(reader, kind, err);
        reader->idle_lines = reader->waiting || status != KPCA_OK ? 0 : reader->idle_lines + 1;
    }
    return status;
}

kpca_status kpca_reader_next(kpca_reader *reader, bool wait, kpca_error *err)
{
    reader->fields = NULL;
    reader->input.bad_line = 0;
    if (!reader->waiting && reader->blanks_due == 0) {
        const kpca_status status = find_row(reader, wait, err);
        if (status != KPCA_OK || reader->ended) {
            return status;
        }
        reader->blanks_due = reader->blanks_pending;
        reader->blanks_counted += reader->blanks_pending;
        reader->blanks_pending = 0;
    }
    if (reader->blanks_due > 0) {
        reader->blanks_due--;
        reader->fields = reader->blank;
        reader->line = reader->next_blank_line++;
    } else if (reader->waiting) {
        reader->fields = reader->waiting;
        reader->waiting = NULL;
        reader->line = reader->input.record.line;
        reader->rows++;
    }
    return KPCA_OK;
}

double kpca_reader_progress(const kpca_reader *reader)
{
    const kpca_source *source = &reader->input.source;
    return source->size > 0 ? fmin(1, source->position / source->size) : NAN;
}

static void note_lines(const kpca_reader *reader, kpca_notes *notes, kpca_severity severity,
                       const char *code, const char *what, const kpca_listing *lines)
{
    if (lines->count > 0) {
        kpca_notes_add(notes, severity, code, "%s: %s on line%s %s", reader->name, what,
                       lines->count > 1 ? "s" : "", lines->text);
    }
}

void kpca_reader_add_notes(const kpca_reader *reader, kpca_notes *notes)
{
    const kpca_layout *layout = &reader->layout;
    const char *name = reader->name;

    /* Among new rows, a row passed over by mistake would shift every later prediction. */
    const bool new_rows = reader->expected->width > 0;
    const kpca_severity if_doubtful = new_rows ? KPCA_WARNING : KPCA_NOTE;
    note_lines(reader, notes, KPCA_NOTE, "skipped_lines",
               "before transposing, passed over titles or comments", &reader->skipped_before);
    note_lines(reader, notes, layout->doubtful_skip ? if_doubtful : KPCA_NOTE, "skipped_lines",
               "passed over titles, units or comments", &layout->skipped);
    note_lines(reader, notes, if_doubtful, "totals_row", "left out the totals", &reader->totals);
    note_lines(reader, notes, KPCA_NOTE, "possible_totals",
               "read a row with a label such as Total or Mean as data (remove it if it only sums "
               "up the others)",
               &reader->kept_totals);
    if (reader->input.assumed_encoding) {
        kpca_notes_add(notes, KPCA_NOTE, "assumed_encoding",
                       "%s is not UTF-8, and was read as Windows-1252; if its letters come out "
                       "wrong, name the encoding, as in --encoding cp1251",
                       name);
    }
    if (layout->row_names && new_rows) {
        kpca_notes_add(notes, KPCA_NOTE, "row_names",
                       "%s: took each row's first field as its name, as the header is one field "
                       "short",
                       name);
    }
    if (layout->counting_line > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "possible_header",
                       "%s: took line %zu, which counts from 0, as a row; --header makes it the "
                       "column names",
                       name, layout->counting_line);
    }
    if (layout->numeric_header) {
        kpca_notes_add(notes, if_doubtful, "numeric_header",
                       "took the numbers on line %zu as column names; --no-header makes them a row",
                       layout->header_line);
    }
    if (reader->blanks_counted + reader->blanks_pending > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "blank_rows",
                       "%s has rows without any value: %zu among the others count as missing, and "
                       "%zu at the end are passed over",
                       name, reader->blanks_counted, reader->blanks_pending);
    }
    if (reader->rows_with_new_indices > 0) {
        kpca_notes_add(notes, KPCA_WARNING, "unseen_index",
                       "ignored indices that the training file did not have, in %s; check that "
                       "both files number their features alike",
                       kpca_counted(reader->rows_with_new_indices, "row").text);
    }
}
