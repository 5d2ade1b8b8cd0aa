/* A file's data rows as text, without its titles, header, comments and totals. */
#ifndef KPCA_CSV_READER_H
#define KPCA_CSV_READER_H

#include "base/notes.h"
#include "csv/layout.h"
#include "csv/scanner.h"

/* The numbers or dates of one column so far. */
typedef struct {
    double sum;
    size_t count;
} kpca_running_sum;

typedef struct {
    const char *name; /* For messages. */
    kpca_scanner input;
    kpca_dialect dialect;
    const kpca_expectation *expected;
    kpca_dictionary missing; /* The user's codes for a missing value. */
    kpca_layout layout;
    kpca_arena arena; /* For whatever lasts as long as this reader. */

    /* The current row, with layout.width fields; NULL at the end, or while a pipe pauses. */
    const char *const *fields;
    size_t line;
    bool ended;

    size_t rows;            /* With values, so far. */
    kpca_running_sum *sums; /* To recognize totals. Whoever reads a row's fields adds them here. */

    /* Rows without any value count only if a row follows, which waits until they are handed out. */
    const char *const *waiting;
    size_t blanks_pending, blanks_due, blanks_counted, next_blank_line, idle_lines;

    const char **spare, **blank;      /* Rows to fill in for a sparse one, and of empty fields. */
    kpca_listing totals, kept_totals; /* Lines labelled as sums or means: left out, and read. */
    kpca_listing skipped_before;      /* The lines that were passed over before transposing. */
    size_t rows_with_new_indices;
    kpca_record lookahead;
} kpca_reader;

/* Start from {0}, and close it also after a failure. Borrows `expected` and the
 * dialect's strings. */
kpca_status kpca_reader_open(kpca_reader *reader, const char *path, const kpca_dialect *dialect,
                             const kpca_expectation *expected, kpca_error *err);

/* Replaces the text of a reader that was just opened by its transpose. */
kpca_status kpca_transpose(kpca_reader *reader, kpca_error *err);

/* Finds the layout, after which rows can be read. */
kpca_status kpca_reader_start(kpca_reader *reader, kpca_error *err);

/* Moves to the next row. Unless told to `wait`, it gives none if a pipe has none ready. After a
 * failure that sets input.bad_line, the next call goes on below that line. */
kpca_status kpca_reader_next(kpca_reader *reader, bool wait, kpca_error *err);

/* The share of the file read so far; NaN for a pipe. */
double kpca_reader_progress(const kpca_reader *reader);

/* Tells what was assumed or passed over. */
void kpca_reader_add_notes(const kpca_reader *reader, kpca_notes *notes);
void kpca_reader_close(kpca_reader *reader);

#endif
