#include "csv/tokenizer.h"

#include "base/matrix.h"
#include "base/memory.h"
#include "csv/dialect.h"
#include "csv/unicode.h"

#include <string.h>

kpca_status kpca_record_reserve(kpca_record *record, size_t length, kpca_error *err)
{
    if (length < record->capacity) {
        return KPCA_OK;
    }
    kpca_record_free(record);
    const size_t capacity = length + length / 2 + 2;
    record->text = kpca_realloc(NULL, capacity, 1);
    record->fields = kpca_realloc(NULL, kpca_min(capacity, KPCA_MAX_COLUMNS), sizeof(char *));
    if (!record->text || !record->fields) {
        return kpca_out_of_memory(err);
    }
    record->capacity = capacity;
    return KPCA_OK;
}

void kpca_record_free(kpca_record *record)
{
    free(record->text);
    free(record->fields);
    *record = (kpca_record){0};
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

static bool ends_field(char c, char delimiter)
{
    return c == delimiter || (c <= '\r' && (ends_line(c) || (c == '\t' && delimiter == ' ')));
}

static const char *skip_padding(const char *at, char delimiter)
{
    while (*at == ' ' || (*at == '\t' && delimiter != '\t')) {
        at++;
    }
    return at;
}

/* Moves past the line end at `at`. False if the text that is still to come may change it. */
static bool finish_line(kpca_cursor *cursor, const char *at)
{
    const bool cut = at == cursor->end || (at[0] == '\r' && at + 1 == cursor->end);
    if (cut && !cursor->final) {
        return false;
    }
    at += *at == '\r';
    at += *at == '\n';
    cursor->at = at;
    cursor->line++;
    return true;
}

bool kpca_skip_line(kpca_cursor *cursor)
{
    return cursor->at != cursor->end &&
           finish_line(cursor, cursor->at + strcspn(cursor->at, "\r\n"));
}

static bool is_spreadsheet_error(const char *text)
{
    static const char *const errors[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NAME?", "#NUM!",   "#NULL!",  "#NV"};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        if (kpca_prefix(text, errors[i])) {
            return true;
        }
    }
    return false;
}

size_t kpca_comment_marker(const char *line, kpca_syntax syntax)
{
    const char *at = skip_padding(line, syntax.delimiter);
    const size_t indent = (size_t)(at - line);
    switch (*at) {
    case '#':
        if (is_spreadsheet_error(at) || (syntax.hash_is_data && !is_blank(at[1]))) {
            return 0;
        }
        return indent + strspn(at, "#");
    case '%':
        return is_blank(at[1]) || at[1] == '%' || ends_line(at[1]) ? indent + strspn(at, "%") : 0;
    case '/':
        return at[1] == '/' ? indent + 2 : 0;
    case '`':
        return kpca_prefix(at, "```") ? indent + strcspn(at, "\r\n") : 0;
    default:
        return 0;
    }
}

/* One field on its way from the text to the record. */
typedef struct {
    const char *in;
    char *out;
    size_t line_breaks;
    unsigned char bits; /* The OR of its bytes. */
} field_scan;

static void copy_plain(field_scan *scan, char delimiter)
{
    const char *in = scan->in;
    char *out = scan->out;
    unsigned char bits = 0;
    for (; !ends_field(*in, delimiter); in++) {
        bits |= (unsigned char)*in;
        *out++ = *in;
    }
    *scan = (field_scan){.in = in, .out = out, .bits = bits};
}

static bool closes_field(const char *quote, char delimiter)
{
    const char *next = delimiter == ' ' ? quote + 1 : skip_padding(quote + 1, delimiter);
    return ends_field(*next, delimiter);
}

/* Copies up to the first quote that is not escaped, as "" or as R's \". */
static void copy_quoted(field_scan *scan, kpca_syntax syntax)
{
    const char delimiter = syntax.delimiter;
    const char *in = scan->in + 1;
    for (; *in != '\0' && !(syntax.single_lines && scan->line_breaks > 0); in++) {
        if (in[0] == '\\' && in[1] == '"') {
            const bool escapes =
                in[2] == '"' ? closes_field(in + 2, delimiter) : !closes_field(in + 1, delimiter);
            in += escapes;
        } else if (in[0] == '"') {
            if (in[1] != '"') {
                break;
            }
            in++;
        }
        scan->line_breaks += in[0] == '\n' || (in[0] == '\r' && in[1] != '\n');
        scan->bits |= (unsigned char)*in;
        *scan->out++ = *in;
    }
    scan->in = in;
}

static kpca_record_kind copy_field(field_scan *scan, const kpca_cursor *cursor, kpca_syntax syntax)
{
    const char delimiter = syntax.delimiter;
    const field_scan start = *scan;
    if (*scan->in == '"' && delimiter) {
        copy_quoted(scan, syntax);
        if (syntax.single_lines && scan->line_breaks > 0) {
            return KPCA_RECORD_OPEN_QUOTE;
        }
        if (*scan->in == '"' && closes_field(scan->in, delimiter)) {
            scan->in = delimiter == ' ' ? scan->in + 1 : skip_padding(scan->in + 1, delimiter);
            return KPCA_RECORD_FIELDS;
        }
        if (*scan->in == '\0' && !cursor->final && scan->out - start.out <= KPCA_MAX_FIELD_BYTES) {
            return KPCA_RECORD_END;
        }
        if (*scan->in == '\0' || scan->line_breaks > 0) {
            return KPCA_RECORD_OPEN_QUOTE;
        }
        *scan = start; /* The quotes are part of the text, as in: "Big" Joe */
    }
    copy_plain(scan, delimiter);
    return KPCA_RECORD_FIELDS;
}

static void add_field(kpca_record *record, char *start, const field_scan *scan)
{
    char *end = scan->out;
    while (end > start && is_blank(end[-1])) {
        end--;
    }
    while (start < end && is_blank(*start)) {
        start++;
    }
    *end = '\0';
    if (scan->bits >= 0x80) {
        kpca_tidy_text(start);
    }
    record->fields[record->count++] = start;
}

/* Where the next field starts, or else the line's end, with *more false. */
static const char *next_field(const char *at, char delimiter, bool *more)
{
    if (delimiter != ' ') {
        *more = !ends_line(*at);
        return *more ? skip_padding(at + 1, delimiter) : at;
    }
    at = skip_padding(at, delimiter);
    if (at[0] == '#' && is_blank(at[1])) {
        at += strcspn(at, "\r\n");
    }
    *more = !ends_line(*at);
    return at;
}

static kpca_record_kind split_fields(kpca_record *record, kpca_cursor *cursor, kpca_syntax syntax)
{
    const char delimiter = syntax.delimiter;
    const char *at = skip_padding(cursor->at, delimiter);
    char *out = record->text;
    size_t line_breaks = 0;
    for (bool more = true; more;) {
        if (record->count == KPCA_MAX_COLUMNS) {
            return KPCA_RECORD_MANY_FIELDS;
        }
        record->quoted = record->quoted || *at == '"';
        field_scan scan = {.in = at, .out = out};
        const kpca_record_kind kind = copy_field(&scan, cursor, syntax);
        if (kind != KPCA_RECORD_FIELDS) {
            return kind;
        }
        if (scan.out - out > KPCA_MAX_FIELD_BYTES && delimiter) {
            return KPCA_RECORD_LONG_FIELD;
        }
        add_field(record, out, &scan);
        out = scan.out + 1;
        line_breaks += scan.line_breaks;
        at = next_field(scan.in, delimiter, &more);
    }
    if (!finish_line(cursor, at)) {
        return KPCA_RECORD_END;
    }
    cursor->line += line_breaks;
    return KPCA_RECORD_FIELDS;
}

kpca_record_kind kpca_split(kpca_record *record, kpca_cursor *cursor, kpca_syntax syntax)
{
    record->count = 0;
    record->quoted = false;
    record->line = cursor->line;
    record->start = cursor->at;
    kpca_record_kind kind = KPCA_RECORD_COMMENT;
    if (ends_line(*cursor->at)) {
        kind = KPCA_RECORD_EMPTY;
    } else if (ends_line(*skip_padding(cursor->at, syntax.delimiter))) {
        kind = KPCA_RECORD_SPACES;
    } else if (!syntax.delimiter || kpca_comment_marker(cursor->at, syntax) == 0) {
        return split_fields(record, cursor, syntax);
    }
    return kpca_skip_line(cursor) ? kind : KPCA_RECORD_END;
}

bool kpca_split_comment(kpca_record *record, kpca_cursor after, kpca_syntax syntax)
{
    kpca_cursor cursor = after;
    cursor.at = record->start;
    return split_fields(record, &cursor, syntax) == KPCA_RECORD_FIELDS && cursor.at == after.at;
}

size_t kpca_filled_fields(const kpca_record *record)
{
    size_t filled = 0;
    for (size_t j = 0; j < record->count; j++) {
        filled += record->fields[j][0] != '\0';
    }
    return filled;
}

size_t kpca_used_fields(const kpca_record *record)
{
    size_t used = record->count;
    while (used > 0 && record->fields[used - 1][0] == '\0') {
        used--;
    }
    return used;
}

bool kpca_record_fits(const kpca_record *record, size_t width)
{
    return record->count >= width && kpca_used_fields(record) <= width;
}
