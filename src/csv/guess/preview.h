/* The first rows of a file, and the steps that guess its layout from them. */
#ifndef KPCA_CSV_GUESS_PREVIEW_H
#define KPCA_CSV_GUESS_PREVIEW_H

#include "csv/guess/guess.h"

enum {
    KPCA_PREVIEW_ROWS = 400
};

typedef struct {
    kpca_cursor start;
    kpca_cursor comment; /* The last comment since the row before; `at` is NULL if there is none. */
    size_t width, used, filled; /* Fields: all, up to the last filled one, and filled ones. */
    size_t numbers, words;      /* Dates and quantities count as numbers. */
    size_t uncut;               /* Numbers that are lumped together in words. */
} kpca_preview_row;

typedef struct {
    kpca_layout *layout; /* What is known so far. */
    const kpca_reader *reader;
    const kpca_expectation *expected;
    kpca_record *record; /* Holds the row that was last asked for. */
    bool *found_names;   /* Room to tick off the expected names. */

    /* The rows under layout->syntax, without blank lines, comments or bare delimiters. */
    size_t width;   /* The table's, as most rows have it. */
    double support; /* The share of rows with that width, weighted by how numeric they are. */
    bool faulty;    /* They end early, at a record that cannot be split. */
    size_t count;
    kpca_preview_row rows[KPCA_PREVIEW_ROWS];
} kpca_preview;

static inline kpca_record *kpca_preview_record(const kpca_preview *p, size_t row)
{
    kpca_cursor cursor = p->rows[row].start;
    (void)kpca_split(p->record, &cursor, p->layout->syntax);
    return p->record;
}

static inline kpca_field_kind kpca_preview_kind(const kpca_preview *p, const char *text)
{
    return kpca_kind_of_text(text, &p->reader->missing);
}

static inline bool kpca_holds_numbers(const kpca_column_layout *column)
{
    return column->kind != KPCA_FIELD_WORD && column->kind != KPCA_FIELD_MISSING;
}

/* Sets the delimiter, unless it is set, and takes the rows under it. */
void kpca_guess_delimiter(kpca_preview *p, kpca_cursor head);

/* Sets header_line, first_line, row_names, the skipped lines and, with a header, the names. */
kpca_status kpca_guess_header(kpca_preview *p, kpca_error *err);

/* Sets each column's notation from the rows that start at `rows`. */
void kpca_guess_notations(kpca_preview *p, kpca_cursor rows);

/* What speaks for and against a line as the header. */
typedef struct {
    size_t names;                   /* Distinct ones. */
    size_t columns, numbers, words; /* The table's columns of numbers, and what it has in them. */
    bool fits, half_filled;         /* For the table's width. */
    bool expected;                  /* It has the names of the training file's inputs. */
    bool units, dashes;             /* It has mostly units; nothing but "-". */
    bool failed_row;                /* Its words were meant as values. */
} kpca_header_line;

/* Splits the line into the record, allowing for how people write names, unless `as_row`. */
kpca_header_line kpca_read_header_line(const kpca_preview *p, kpca_cursor start, bool as_row);

typedef enum {
    KPCA_LOOKS_LIKE_DATA,
    KPCA_LOOKS_LIKE_NAMES,
    KPCA_LOOKS_LIKE_EITHER
} kpca_look;

/* For a row that has numbers where the table does: are they names, such as years? */
kpca_look kpca_judge_numeric_row(const kpca_preview *p, size_t row, size_t stray_words);

/* Whether a row below the header names the columns again, as wavenumbers below wavelengths do. */
bool kpca_is_second_header(const kpca_preview *p, size_t row, bool first_is_numeric);

/* Whether a row is 0, 1, 2, ... across the table, as pandas names columns by default. */
bool kpca_counts_columns(const kpca_preview *p, size_t row);

#endif
