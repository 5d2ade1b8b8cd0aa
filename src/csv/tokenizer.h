/* Text to records: delimiters, quotes, comments and line ends. */
#ifndef KPCA_CSV_TOKENIZER_H
#define KPCA_CSV_TOKENIZER_H

#include "base/status.h"

#include <stdbool.h>

typedef struct {
    /* ' ' stands for runs of spaces and tabs, and '\n' for a single column. With 0, each line is
     * one field, and has no quotes or comments. */
    char delimiter;
    bool single_lines; /* A quoted field ends on its line. */
    bool hash_is_data; /* Rows begin with "#1" or "#ff0000", so only "# " opens a comment. */
} kpca_syntax;

/* A place in a stretch of text that has a NUL at `end` and none before. */
typedef struct {
    const char *at, *end;
    bool final; /* Nothing follows `end`. */
    size_t line;
} kpca_cursor;

typedef enum {
    KPCA_RECORD_FIELDS,
    KPCA_RECORD_EMPTY,  /* A line without a character. */
    KPCA_RECORD_SPACES, /* A line of white space. */
    KPCA_RECORD_COMMENT,
    KPCA_RECORD_END, /* No whole record is left before `end`. This kind and later ones stop. */
    KPCA_RECORD_OPEN_QUOTE,
    KPCA_RECORD_LONG_FIELD,
    KPCA_RECORD_MANY_FIELDS
} kpca_record_kind;

/* Start from {0}. */
typedef struct {
    char **fields; /* Unquoted and trimmed. */
    size_t count, line;
    const char *start; /* In the text that was split. */
    bool quoted;       /* Whether any field was. */
    char *text;
    size_t capacity;
} kpca_record;

/* Makes room for any record from `length` bytes of text, so that splitting needs no memory. */
kpca_status kpca_record_reserve(kpca_record *record, size_t length, kpca_error *err);
void kpca_record_free(kpca_record *record);

/* Reads one record, and moves the cursor past it unless the kind is one that stops. */
kpca_record_kind kpca_split(kpca_record *record, kpca_cursor *cursor, kpca_syntax syntax);

/* Splits the comment that was just read, up to `after`, as a row. False if that fails. */
bool kpca_split_comment(kpca_record *record, kpca_cursor after, kpca_syntax syntax);

/* Moves past one line, whatever it holds. False if there is no whole line. */
bool kpca_skip_line(kpca_cursor *cursor);

/* The length of the marker that makes this line a comment, or 0. */
size_t kpca_comment_marker(const char *line, kpca_syntax syntax);

size_t kpca_filled_fields(const kpca_record *record);

/* The count without the empty fields at the end. */
size_t kpca_used_fields(const kpca_record *record);

/* Whether there are `width` fields, give or take extra empty ones. */
bool kpca_record_fits(const kpca_record *record, size_t width);

#endif
