/* Weka's ARFF, and KEEL, which adds @inputs and @outputs. Both are read a whole line at a time. */
#include "csv/formats/formats.h"

#include "csv/unicode.h"

#include <string.h>
#include <strings.h>

typedef struct {
    char *at;
    char stop; /* What followed the last word: a comma or a brace, 0 at the end, or else a space. */
    bool quoted;
} words;

/* Cuts out the next word, which is quoted or runs up to one of `stops` or a comment. */
static char *take_word(words *w, const char *stops)
{
    char *in = w->at + strspn(w->at, " \t"), *word = in, *out = in;
    const char quote = *in;
    w->quoted = quote == '\'' || quote == '"';
    for (in += w->quoted; *in && (w->quoted ? *in != quote : !strchr(stops, *in)); in++) {
        if (!w->quoted && *in == '%' && out > word && strchr(" \t", out[-1])) {
            break;
        }
        in += w->quoted && *in == '\\' && in[1];
        *out++ = *in;
    }
    in += w->quoted && *in;
    in += strspn(in, " \t");
    w->stop = (char)(*in == '%' ? '\0' : *in);
    w->stop = (char)(strchr(",{}", w->stop) ? w->stop : ' ');
    w->at = in + (w->stop != '\0' && w->stop != ' ');
    while (out > word && strchr(" \t", out[-1])) {
        out--;
    }
    *out = '\0';
    if (w->quoted) {
        kpca_tidy_text(word);
    }
    return word;
}

static bool starts_with(const char *text, const char *keyword)
{
    return strncasecmp(text, keyword, strlen(keyword)) == 0;
}

static kpca_status refuse(const kpca_reader *reader, const char *fault, kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_INPUT, "%s, line %zu: %s; correct it, or save the table as CSV",
                     reader->name, reader->input.record.line, fault);
}

/* name {a, b}, name numeric, name real [0, 9], name string or name date "dd/MM/yyyy" */
static kpca_status read_attribute(kpca_reader *reader, words *w, kpca_error *err)
{
    const char *name = take_word(w, " \t{"), *type = w->at;
    const bool nominal = w->stop == '{';
    kpca_column_layout column = {.kind = KPCA_FIELD_NUMBER};
    if (nominal || starts_with(type, "string")) {
        column.kind = KPCA_FIELD_WORD;
    } else if (starts_with(type, "date")) {
        const char *first = strpbrk(type + strlen("date"), "yMd");
        column.kind = KPCA_FIELD_MISSING;
        if (first && *first != 'y') {
            column.notation.dates = *first == 'd' ? KPCA_DATES_DAY_FIRST : KPCA_DATES_MONTH_FIRST;
        }
    } else if (!starts_with(type, "numeric") && !starts_with(type, "real") &&
               !starts_with(type, "integer")) {
        return refuse(reader, "the attribute is not numeric, nominal, a string or a date", err);
    }
    kpca_layout *layout = &reader->layout;
    if (layout->width == KPCA_MAX_COLUMNS) {
        return refuse(reader, "there are more attributes than the limit of 100000 columns", err);
    }
    column.omitted = kpca_arena_string(&layout->arena, nominal ? take_word(w, ",}") : NULL);
    kpca_layout_add(layout, name, column);
    return KPCA_OK;
}

/* Without @outputs, the targets are what @inputs leaves over. */
static void read_roles(kpca_layout *layout, words *w, bool outputs)
{
    for (size_t j = 0; j < layout->width; j++) {
        kpca_declared_role *role = &layout->columns[j].role;
        if (!outputs || *role == KPCA_DECLARED_TARGET) {
            *role = outputs ? KPCA_DECLARED_UNUSED : KPCA_DECLARED_TARGET;
        }
    }
    while (w->stop) {
        const size_t j = kpca_names_find(&layout->names, take_word(w, ", \t"), KPCA_SIMILAR);
        if (j != KPCA_NOT_FOUND) {
            layout->columns[j].role = outputs ? KPCA_DECLARED_TARGET : KPCA_DECLARED_INPUT;
        }
    }
}

static bool is_arff(kpca_cursor head)
{
    const char *line = head.at + strspn(head.at, " \t");
    while (strchr("%#\r\n", *line) && kpca_skip_line(&head)) {
        line = head.at + strspn(head.at, " \t");
    }
    return (starts_with(line, "@relation") || starts_with(line, "@attribute")) &&
           strcasestr(line, "@attribute");
}

kpca_status kpca_read_arff(kpca_reader *reader, kpca_error *err)
{
    kpca_layout *layout = &reader->layout;
    const kpca_record *record = &reader->input.record;
    layout->format = is_arff(reader->input.cursor) ? KPCA_FORMAT_ARFF : KPCA_FORMAT_PLAIN;
    kpca_status status = KPCA_OK;
    while (status == KPCA_OK && layout->format && !layout->header_line) {
        kpca_record_kind kind = KPCA_RECORD_END;
        status = kpca_scanner_next(&reader->input, layout->syntax, KPCA_FOREVER, &kind, err);
        if (status == KPCA_OK && kind == KPCA_RECORD_END) {
            return refuse(reader, "the attributes are not followed by @data", err);
        }
        if (status != KPCA_OK || kind != KPCA_RECORD_FIELDS) {
            continue;
        }
        words w = {.at = record->fields[0]};
        const char *keyword = take_word(&w, " \t");
        if (starts_with(keyword, "@attribute")) {
            status = read_attribute(reader, &w, err);
        } else if (starts_with(keyword, "@input") || starts_with(keyword, "@output")) {
            read_roles(layout, &w, starts_with(keyword, "@output"));
        } else if (starts_with(keyword, "@data")) {
            layout->header_line = record->line;
        }
    }
    return status;
}

static const char *take_value(words *w, const char *stops)
{
    const char *value = take_word(w, stops);
    return !w->quoted && (strcmp(value, "?") == 0 || strcmp(value, "<null>") == 0) ? "" : value;
}

/* {0 1.5, 3 'class A'} */
static kpca_status read_sparse_row(kpca_reader *reader, words *w, kpca_error *err)
{
    w->at += strspn(w->at, " \t");
    for (w->stop = *w->at == '}' ? '}' : ','; w->stop == ',';) {
        double index = 0;
        if (!kpca_read_integer(take_word(w, " \t,}"), &index) || w->stop != ' ' || index < 0 ||
            index >= (double)reader->layout.width) {
            return refuse(reader, "expected an attribute's index from 0, and then its value", err);
        }
        reader->spare[(size_t)index] = take_value(w, ",}");
    }
    return w->stop == '}' ? KPCA_OK : refuse(reader, "the sparse row does not end with }", err);
}

/* A weight in braces may follow the values. It is not used. */
kpca_status kpca_read_arff_row(kpca_reader *reader, size_t *count, kpca_error *err)
{
    const size_t width = reader->layout.width;
    char *line = reader->input.record.fields[0];
    words w = {.at = line + (*line == '{'), .stop = *line == '%' ? '\0' : ','};
    if (*line == '{') {
        *count = kpca_start_sparse_row(reader);
        return read_sparse_row(reader, &w, err);
    }
    const char *stops = strchr(line, ',') ? "," : " \t";
    for (*count = 0; w.stop; ++*count) {
        const char *value = take_value(&w, stops);
        if (*count < width) {
            reader->spare[*count] = value;
        } else if (!w.stop && (*value == '{' || *value == '\0')) {
            break;
        }
    }
    return KPCA_OK;
}
