#include "dataset/layout.h"

#include "base/matrix.h"
#include "base/memory.h"
#include "csv/libsvm.h"
#include "csv/limits.h"
#include "csv/unicode.h"

#include <string.h>

enum {
    HEAD_BYTES = 1 << 20,
    HEAD_ROWS = 12,
    HEAD_LINES = 100000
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

static kpca_status fill_head(kpca_scanner *scanner, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t bytes = HEAD_BYTES; status == KPCA_OK && bytes <= KPCA_MAX_ROW_BYTES; bytes *= 4) {
        status = kpca_scanner_fill(scanner, bytes, err);
        if (status == KPCA_OK && shows_enough(scanner->cursor)) {
            break;
        }
    }
    return status;
}

/* Passes over Excel's first line "sep=;" and returns its delimiter, or 0. */
static char take_declared_delimiter(kpca_cursor *cursor)
{
    const char *line = cursor->at + (*cursor->at == '"');
    if (!(kpca_prefix(line, "sep=") || kpca_prefix(line, "SEP=")) || strchr("\r\n", line[4]) ||
        !kpca_is_ascii(line[4])) {
        return 0;
    }
    const char *rest = line + 5 + strspn(line + 5, "\",;\t ");
    return (char)(strchr("\r\n", *rest) && kpca_skip_line(cursor) ? line[4] : 0);
}

/* Comments gather at the top. Further down, lines like "#12,..." must outnumber the others. */
static bool hash_is_data(kpca_cursor cursor)
{
    size_t hashed = 0, plain = 0;
    for (const char *line = cursor.at; kpca_skip_line(&cursor); line = cursor.at) {
        if (!strchr("#\r\n", *line)) {
            hashed = plain++ == 0 ? 0 : hashed;
        } else if (*line == '#' && !strchr("# \t\r\n", line[1])) {
            hashed++;
        }
    }
    return hashed > 0 && hashed >= plain;
}

/* Columns at the end that are empty in the header and every row are only trailing delimiters. */
static size_t used_width(const kpca_sample *sample)
{
    size_t width = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const kpca_sample_row *row = &sample->rows[i];
        if (row->used <= sample->width) {
            width = kpca_max(width, row->used);
        }
    }
    return width;
}

/* The later half of the rows is clear of titles, names and units. */
static kpca_status guess_kinds(kpca_guess *guess, kpca_error *err)
{
    const kpca_sample *sample = &guess->sample;
    const size_t width = sample->width;
    unsigned(*votes)[KPCA_CELL_KINDS] = kpca_alloc(width, sizeof *votes);
    kpca_cell_kind *kinds = guess->layout->kinds = kpca_alloc(width, sizeof *kinds);
    if (!votes || !kinds) {
        free(votes);
        return kpca_out_of_memory(err);
    }
    size_t full_rows = 0;
    for (size_t i = 0; i < sample->count; i++) {
        full_rows += sample->rows[i].width == width;
    }
    for (size_t i = 0, seen = 0; i < sample->count; i++) {
        if (sample->rows[i].width == width && ++seen > full_rows / 2) {
            const kpca_record *record = kpca_sample_record(sample, i);
            for (size_t j = 0; j < width; j++) {
                votes[j][kpca_kind_of_text(record->fields[j])]++;
            }
        }
    }
    for (size_t j = 0; j < width; j++) {
        votes[j][KPCA_CELL_MISSING] = 0;
        for (int kind = 0; kind < KPCA_CELL_KINDS; kind++) {
            kinds[j] = votes[j][kind] > votes[j][kinds[j]] ? (kpca_cell_kind)kind : kinds[j];
        }
    }
    free(votes);
    return KPCA_OK;
}

static kpca_status name_by_position(kpca_guess *guess, kpca_error *err)
{
    kpca_layout *layout = guess->layout;
    if (guess->coding && guess->sample.width <= guess->coding->file_columns) {
        layout->width = guess->sample.width; /* The empty fields at the end are missing values. */
    }
    kpca_status status = KPCA_OK;
    for (size_t j = 0; status == KPCA_OK && j < layout->width; j++) {
        status = kpca_names_add(&layout->names, "", err);
    }
    return status;
}

static kpca_status guess_columns(kpca_guess *guess, kpca_cursor head, kpca_error *err)
{
    kpca_layout *layout = guess->layout;
    layout->syntax = guess->sample.syntax;
    layout->width = used_width(&guess->sample);
    kpca_status status = guess_kinds(guess, err);
    if (status == KPCA_OK) {
        status = kpca_guess_header(guess, err);
    }
    if (status == KPCA_OK && layout->header_line == 0) {
        status = name_by_position(guess, err);
    }
    while (head.line < layout->first_line && kpca_skip_line(&head)) {
    }
    return status == KPCA_OK ? kpca_guess_notations(guess, head, err) : status;
}

/* The sample is empty: reading on names the fault in the first record, if there is one. */
static kpca_status explain_no_rows(kpca_scanner *scanner, kpca_syntax syntax, size_t skip,
                                   kpca_error *err)
{
    kpca_record_kind kind = KPCA_RECORD_EMPTY;
    for (size_t i = 0; i < KPCA_MAX_IDLE_LINES && kind != KPCA_RECORD_END; i++) {
        const kpca_status status = kpca_scanner_next(scanner, syntax, &kind, err);
        if (status != KPCA_OK) {
            return status;
        }
    }
    return kpca_fail(err, KPCA_ERR_INPUT, "%s %s", kpca_scanner_name(scanner),
                     skip > 0 ? "has no rows after those that --skip passes over"
                              : "is empty: it holds no header and no rows");
}

static kpca_status guess_from_head(kpca_guess *guess, kpca_scanner *scanner, kpca_error *err)
{
    const kpca_dialect *dialect = guess->dialect;
    const kpca_coding *coding = guess->coding;
    const char declared = take_declared_delimiter(&scanner->cursor);
    const kpca_cursor head = scanner->cursor;
    kpca_syntax syntax = {.delimiter = (char)(dialect->delimiter ? dialect->delimiter : declared),
                          .hash_is_data = hash_is_data(head)};
    if ((!syntax.delimiter || syntax.delimiter == ' ') && dialect->header != KPCA_HEADER_YES &&
        kpca_is_libsvm(head, &scanner->record, &guess->layout->zero_based)) {
        guess->layout->libsvm = true;
        guess->layout->syntax.delimiter = ' ';
        return KPCA_OK;
    }
    if (syntax.delimiter) {
        kpca_sample_take(&guess->sample, head, syntax);
    } else {
        const bool comma_decimals =
            dialect->decimal == ',' || (!dialect->decimal && coding && coding->decimal == ',');
        kpca_sample_best(&guess->sample, head, syntax, coding && coding->input_count == 1,
                         comma_decimals);
    }
    if (guess->sample.count == 0) {
        syntax.delimiter = (char)(syntax.delimiter ? syntax.delimiter : ',');
        return explain_no_rows(scanner, syntax, dialect->skip, err);
    }
    return guess_columns(guess, head, err);
}

kpca_status kpca_layout_guess(kpca_layout *layout, kpca_scanner *scanner,
                              const kpca_dialect *dialect, const kpca_coding *coding,
                              kpca_error *err)
{
    kpca_guess *guess = kpca_alloc(1, sizeof *guess);
    if (!guess) {
        return kpca_out_of_memory(err);
    }
    guess->layout = layout;
    guess->file = kpca_scanner_name(scanner);
    guess->dialect = dialect;
    guess->coding = coding;
    guess->sample.record = &scanner->record;
    kpca_status status =
        kpca_scanner_skip_to(scanner, kpca_min(dialect->skip, SIZE_MAX - 1) + 1, err);
    if (status == KPCA_OK) {
        status = fill_head(scanner, err);
    }
    if (status == KPCA_OK) {
        status = guess_from_head(guess, scanner, err);
    }
    free(guess);
    return status == KPCA_OK ? kpca_scanner_skip_to(scanner, layout->first_line, err) : status;
}

void kpca_layout_free(kpca_layout *layout)
{
    kpca_names_free(&layout->names);
    free(layout->kinds);
    free(layout->notations);
}
