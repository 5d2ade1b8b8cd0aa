#include "csv/scanner.h"

#include "csv/limits.h"
#include "csv/unicode.h"

#include <string.h>

static size_t ahead(const kpca_scanner *scanner)
{
    return (size_t)(scanner->cursor.end - scanner->cursor.at);
}

kpca_status kpca_scanner_open(kpca_scanner *scanner, const char *path, kpca_error *err)
{
    static const char nothing[] = "";
    scanner->cursor = (kpca_cursor){.at = nothing, .end = nothing, .line = 1};
    kpca_status status = kpca_decoder_open(&scanner->decoder, path, err);
    if (status == KPCA_OK) {
        status = kpca_scanner_fill(scanner, 1, err);
    }
    while (status == KPCA_OK && kpca_prefix(scanner->cursor.at, "\uFEFF")) {
        scanner->cursor.at += strlen("\uFEFF");
    }
    return status;
}

void kpca_scanner_close(kpca_scanner *scanner)
{
    kpca_decoder_close(&scanner->decoder);
    kpca_text_free(&scanner->window);
    kpca_record_free(&scanner->record);
}

kpca_status kpca_scanner_fill(kpca_scanner *scanner, size_t bytes, kpca_error *err)
{
    kpca_text *window = &scanner->window;
    if (scanner->cursor.final || ahead(scanner) >= bytes) {
        return KPCA_OK;
    }
    window->length = ahead(scanner);
    if (window->length > 0) {
        memmove(window->data, scanner->cursor.at, window->length);
    }
    do {
        const kpca_status status = kpca_decoder_read(&scanner->decoder, window, err);
        if (status != KPCA_OK) {
            return status;
        }
    } while (window->length < bytes && !scanner->decoder.ended);
    scanner->cursor.at = window->data;
    scanner->cursor.end = window->data + window->length;
    scanner->cursor.final = scanner->decoder.ended;
    return kpca_record_reserve(&scanner->record, window->length, err);
}

/* Doubling keeps the repeated attempts at one long record linear in its length. */
static kpca_status widen(kpca_scanner *scanner, kpca_error *err)
{
    if (ahead(scanner) > KPCA_MAX_ROW_BYTES) {
        return kpca_fail(
            err, KPCA_ERR_INPUT, "%s, line %zu: longer than the limit of %d MB; is this a table?",
            kpca_scanner_name(scanner), scanner->cursor.line, KPCA_MAX_ROW_BYTES >> 20);
    }
    const size_t doubled = 2 * ahead(scanner);
    return kpca_scanner_fill(
        scanner, 1 + (doubled < KPCA_MAX_ROW_BYTES ? doubled : KPCA_MAX_ROW_BYTES), err);
}

kpca_status kpca_scanner_skip_to(kpca_scanner *scanner, size_t line, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    while (status == KPCA_OK && scanner->cursor.line < line) {
        if (!kpca_skip_line(&scanner->cursor)) {
            if (scanner->cursor.final) {
                break;
            }
            status = widen(scanner, err);
        }
    }
    return status;
}

static kpca_status refuse(const kpca_scanner *scanner, kpca_record_kind kind, kpca_error *err)
{
    const char *name = kpca_scanner_name(scanner);
    const size_t line = scanner->record.line, column = scanner->record.count + 1;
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

kpca_status kpca_scanner_next(kpca_scanner *scanner, kpca_syntax syntax, kpca_record_kind *kind,
                              kpca_error *err)
{
    for (;;) {
        /* Looking ahead a little lets the last rows be known as the last. */
        kpca_status status = kpca_scanner_fill(scanner, KPCA_CHUNK_BYTES / 4, err);
        if (status != KPCA_OK) {
            return status;
        }
        *kind = kpca_split(&scanner->record, &scanner->cursor, syntax);
        if (*kind > KPCA_RECORD_END) {
            return refuse(scanner, *kind, err);
        }
        if (*kind != KPCA_RECORD_END || scanner->cursor.final) {
            return KPCA_OK;
        }
        status = widen(scanner, err);
        if (status != KPCA_OK) {
            return status;
        }
    }
}
