/* Orange's headers: three lines of names, types and roles; or one line of names such as cD#kind. */
#include "csv/formats/formats.h"

#include "csv/unicode.h"

#include <string.h>

static const char *const number_types[] = {"continuous", "c", "numeric", "n", NULL};
static const char *const class_types[] = {"discrete", "d", "categorical", NULL};
static const char *const text_types[] = {"string", "s", "text", NULL};
static const char *const other_types[] = {"time", "t", "", NULL};

/* A list of values, between spaces, also declares a category. KPCA_FIELD_KINDS if it is no type. */
static kpca_field_kind kind_of_type(const char *type)
{
    if (kpca_is_one_of(type, number_types)) {
        return KPCA_FIELD_NUMBER;
    }
    if (kpca_is_one_of(type, class_types) || kpca_is_one_of(type, text_types) ||
        strchr(type, ' ')) {
        return KPCA_FIELD_WORD;
    }
    return kpca_is_one_of(type, other_types) ? KPCA_FIELD_MISSING : KPCA_FIELD_KINDS;
}

/* Flags and key=value pairs, between spaces. False if there is anything else. */
static bool read_flags(char *flags, kpca_declared_role *role)
{
    static const char *const target[] = {"class", "c", NULL};
    static const char *const unused[] = {"meta", "m", "ignore", "i", "weight", "w", NULL};
    char *rest = NULL;
    for (char *flag = strtok_r(flags, " ", &rest); flag; flag = strtok_r(NULL, " ", &rest)) {
        if (kpca_is_one_of(flag, target) || kpca_is_one_of(flag, unused)) {
            *role = kpca_is_one_of(flag, target) ? KPCA_DECLARED_TARGET : KPCA_DECLARED_UNUSED;
        } else if (!strchr(flags, '=') && !strchr(flag, '=')) {
            return false;
        }
    }
    return true;
}

/* Reads the types and roles below the names, into the layout's columns if it has any. */
static bool read_two_lines(kpca_layout *layout, kpca_record *record, kpca_cursor cursor,
                           kpca_syntax syntax, size_t width)
{
    bool valid = kpca_split(record, &cursor, syntax) == KPCA_RECORD_FIELDS, marked = false;
    kpca_column_layout unused;
    valid = valid && kpca_used_fields(record) <= width;
    for (size_t j = 0; valid && j < record->count; j++) {
        const char *type = record->fields[j];
        const kpca_field_kind kind = kind_of_type(type);
        (j < layout->width ? &layout->columns[j] : &unused)->kind = kind;
        valid = kind != KPCA_FIELD_KINDS;

        /* Single letters between commas may be units, or a row of categories. */
        marked = marked || ((kind == KPCA_FIELD_NUMBER || kpca_is_one_of(type, class_types)) &&
                            (type[1] || syntax.delimiter == '\t'));
    }
    valid = valid && kpca_split(record, &cursor, syntax) < KPCA_RECORD_COMMENT;
    for (size_t j = 0; valid && j < record->count; j++) {
        valid = read_flags(record->fields[j],
                           &(j < layout->width ? &layout->columns[j] : &unused)->role);
    }
    return valid && marked;
}

/* Names such as S#1, and a row such as C#m,5, are not enough. */
static bool has_flagged_names(const kpca_record *record)
{
    bool flagged = false, numbers = false;
    for (size_t j = 0; j < record->count; j++) {
        const char *name = record->fields[j];
        const size_t length = kpca_name_flags(name);
        if (strcspn(name, "cmi") < length && strcspn(name, "CDST") < length) {
            return true;
        }
        flagged = flagged || (length > 0 && !kpca_is_digit(name[length]));
        numbers = numbers || kpca_kind_of_text(name, NULL) == KPCA_FIELD_NUMBER;
    }
    return flagged && !numbers;
}

static kpca_column_layout column_of_flags(const char *flags, size_t length)
{
    kpca_column_layout column = {0};
    if (strcspn(flags, "CDS") < length) {
        column.kind = memchr(flags, 'C', length) ? KPCA_FIELD_NUMBER : KPCA_FIELD_WORD;
    }
    if (strcspn(flags, "cmi") < length) {
        column.role = memchr(flags, 'c', length) ? KPCA_DECLARED_TARGET : KPCA_DECLARED_UNUSED;
    }
    return column;
}

void kpca_read_orange(kpca_reader *reader)
{
    kpca_layout *layout = &reader->layout;
    kpca_record *record = &reader->input.record;
    kpca_cursor below = reader->input.cursor;
    const bool tabs = below.at[strcspn(below.at, "\t\r\n")] == '\t';
    const kpca_syntax syntax = {.delimiter = tabs ? '\t' : ',', .hash_is_data = true};
    if (reader->dialect.header == KPCA_HEADER_NO ||
        kpca_split(record, &below, syntax) != KPCA_RECORD_FIELDS || record->count < 2) {
        return;
    }
    const size_t width = kpca_used_fields(record);
    const bool one_line = has_flagged_names(record);
    if (!one_line && !read_two_lines(layout, record, below, syntax, width)) {
        return;
    }
    below = reader->input.cursor;
    (void)kpca_split(record, &below, syntax);
    *layout = (kpca_layout){KPCA_FORMAT_DECLARED, syntax, .header_line = record->line,
                            .first_line = below.line + (one_line ? 0 : 2)};
    for (size_t j = 0; j < width; j++) {
        const char *name = record->fields[j];
        const size_t flags = one_line ? kpca_name_flags(name) : 0;
        kpca_layout_add(layout, name + flags, column_of_flags(name, flags));
    }
    if (!one_line) {
        (void)read_two_lines(layout, record, below, syntax, width);
    }
    kpca_add_missing_codes(&reader->missing, "~,.", &reader->arena);
}
