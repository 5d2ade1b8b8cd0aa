/* How a file is laid out, guessed from its first megabyte. */
#ifndef KPCA_DATASET_LAYOUT_H
#define KPCA_DATASET_LAYOUT_H

#include "csv/cell.h"
#include "csv/names.h"
#include "csv/sample.h"
#include "csv/scanner.h"
#include "dataset/coding.h"

/* Start from {0}. */
typedef struct {
    kpca_syntax syntax;
    bool libsvm;
    bool zero_based; /* LIBSVM index 0 was seen. */
    size_t width;    /* 0 for LIBSVM, whose rows have no common length. */

    size_t header_line; /* 0 if there is no header. */
    size_t first_line;  /* No row starts before it. */
    bool row_names;     /* The header has no field for the first column. */
    bool numeric_header;
    size_t counting_line; /* Of a first row 0, 1, 2, ... that was taken as data; else 0. */
    bool doubtful_skip;   /* A line among the titles had the fields of a row. */
    kpca_listing titles;  /* The lines before first_line that are not header, blank or comment. */

    /* For each column. */
    kpca_names names;
    kpca_cell_kind *kinds; /* What it mostly holds. */
    kpca_notation *notations;
} kpca_layout;

/* `coding`, which may be NULL, is what the file is expected to hold. Leaves the scanner at
 * first_line. Free the layout also after a failure. */
kpca_status kpca_layout_guess(kpca_layout *layout, kpca_scanner *scanner,
                              const kpca_dialect *dialect, const kpca_coding *coding,
                              kpca_error *err);
void kpca_layout_free(kpca_layout *layout);

/* What the steps of the guess share. */
typedef struct {
    kpca_layout *layout;
    const char *file;
    const kpca_dialect *dialect;
    const kpca_coding *coding;
    kpca_sample sample;
} kpca_guess;

/* Sets header_line, first_line, row_names, titles and, if there is a header, names. */
kpca_status kpca_guess_header(kpca_guess *guess, kpca_error *err);

typedef enum {
    KPCA_LOOKS_LIKE_DATA,
    KPCA_LOOKS_LIKE_NAMES,
    KPCA_LOOKS_LIKE_EITHER
} kpca_look;

/* For a sample row that has numbers where the table does: are they names, such as years? */
kpca_look kpca_judge_numeric_row(const kpca_guess *guess, size_t row, size_t stray_words);

/* Whether a sample row is 0, 1, 2, ... across the table, as pandas names columns by default. */
bool kpca_counts_columns(const kpca_guess *guess, size_t row);

/* Sets notations from the rows that start at `rows`. */
kpca_status kpca_guess_notations(kpca_guess *guess, kpca_cursor rows, kpca_error *err);

#endif
