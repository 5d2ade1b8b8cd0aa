#include "csv/scanner.h"

#include "base/machine.h"
#include "base/matrix.h"
#include "csv/dialect.h"
#include "csv/unicode.h"

#include <math.h>
#include <string.h>

kpca_status kpca_scanner_open(kpca_scanner *input, const char *path, kpca_error *err)
{
    static const char nothing[] = "";
    input->cursor = (kpca_cursor){.at = nothing, .end = nothing, .line = 1};
    kpca_status status = kpca_source_open(&input->source, path, err);
    if (status == KPCA_OK) {
        status = kpca_scanner_fill(input, 1, KPCA_FOREVER, err);
    }
    while (status == KPCA_OK && kpca_prefix(input->cursor.at, "\uFEFF")) {
        input->cursor.at += strlen("\uFEFF");
    }
    return status;
}

void kpca_scanner_close(kpca_scanner *input)
{
    if (input->has_converter) {
        (void)iconv_close(input->converter);
    }
    kpca_source_close(&input->source);
    kpca_text_free(&input->window);
    kpca_record_free(&input->record);
}

kpca_status kpca_scanner_fill(kpca_scanner *input, size_t bytes, int timeout, kpca_error *err)
{
    kpca_text *window = &input->window;
    if (input->cursor.final || kpca_scanner_ahead(input) >= bytes) {
        return KPCA_OK;
    }
    window->length = kpca_scanner_ahead(input);
    if (window->length > 0 && input->cursor.at != window->data) {
        memmove(window->data, input->cursor.at, window->length);
    }
    const double start = kpca_machine_seconds();
    kpca_status status = KPCA_OK;
    do {
        const double left = fmax(0, timeout - 1000 * (kpca_machine_seconds() - start));
        status = kpca_decode_chunk(input, timeout < 0 ? timeout : (int)left, err);
    } while (status == KPCA_OK && window->length < bytes && !input->source.ended &&
             !input->source.paused);
    if (status == KPCA_OK) {
        input->cursor = (kpca_cursor){window->data, window->data + window->length,
                                      input->source.ended, input->cursor.line};
    }
    return status;
}

/* Doubling keeps the repeated attempts at one long record linear in its length. */
static kpca_status read_more(kpca_scanner *input, int timeout, kpca_error *err)
{
    const size_t ahead = kpca_scanner_ahead(input);
    if (ahead > KPCA_MAX_ROW_BYTES) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s, line %zu: longer than the limit of %d MB; is this a table?",
                         input->source.name.text, input->cursor.line, KPCA_MAX_ROW_BYTES >> 20);
    }
    const kpca_status status = kpca_scanner_fill(input, 1 + kpca_min(2 * ahead, KPCA_MAX_ROW_BYTES),
                                                 ahead > KPCA_CHUNK_BYTES ? KPCA_PAUSE : 0, err);
    return status == KPCA_OK ? kpca_scanner_fill(input, ahead + 1, timeout, err) : status;
}

static kpca_status refuse(kpca_scanner *input, kpca_record_kind kind, kpca_error *err)
{
    const char *name = input->source.name.text;
    const size_t line = input->record.line, column = input->record.count + 1;
    input->bad_line = line;
    input->first_line = line + 1;
    if (kind == KPCA_RECORD_OPEN_QUOTE) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s, line %zu, column %zu: a quote opens and is not closed; close or "
                         "remove it",
                         name, line, column);
    }
    if (kind == KPCA_RECORD_LONG_FIELD) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s, line %zu, column %zu: the field is longer than the limit of %d MB; "
                         "shorten it, or check --delimiter",
                         name, line, column, KPCA_MAX_FIELD_BYTES >> 20);
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s, line %zu: more than the limit of %d columns; keep fewer", name, line,
                     KPCA_MAX_COLUMNS);
}

kpca_status kpca_scanner_next(kpca_scanner *input, kpca_syntax syntax, int timeout,
                              kpca_record_kind *kind, kpca_error *err)
{
    kpca_cursor *cursor = &input->cursor;
    for (;;) {
        const size_t ahead = kpca_scanner_ahead(input);
        while (cursor->line < input->first_line && kpca_skip_line(cursor)) {
        }
        *kind = KPCA_RECORD_END;
        kpca_status status = kpca_record_reserve(&input->record, ahead, err);
        if (status == KPCA_OK && cursor->line >= input->first_line) {
            *kind = kpca_split(&input->record, cursor, syntax);
        }
        if (status != KPCA_OK || *kind != KPCA_RECORD_END || cursor->final) {
            return *kind > KPCA_RECORD_END ? refuse(input, *kind, err) : status;
        }
        const uint64_t bytes = input->source.bytes;
        status = read_more(input, timeout, err);
        if (status != KPCA_OK || (input->source.bytes == bytes && !cursor->final)) {
            return status;
        }
    }
}

kpca_status kpca_check_size(const kpca_scanner *input, size_t rows, size_t width, kpca_error *err)
{
    const char *noun = "GB of text";
    int limit = KPCA_MAX_GIGABYTES;
    if (rows > KPCA_MAX_ROWS) {
        noun = "rows";
        limit = KPCA_MAX_ROWS;
    } else if ((uint64_t)rows * width > KPCA_MAX_CELLS) {
        noun = "cells";
        limit = KPCA_MAX_CELLS;
    } else if (input->source.bytes >> 30 < KPCA_MAX_GIGABYTES) {
        return KPCA_OK;
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s, line %zu: past the limit of %d %s; use a sample of the rows",
                     input->source.name.text, input->record.line, limit, noun);
}
