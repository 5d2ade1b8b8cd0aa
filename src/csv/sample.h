/* The first rows of a file under one syntax, for guessing its layout. */
#ifndef KPCA_CSV_SAMPLE_H
#define KPCA_CSV_SAMPLE_H

#include "csv/tokenizer.h"

enum {
    KPCA_SAMPLE_ROWS = 400
};

typedef struct {
    kpca_cursor start;
    kpca_cursor comment; /* The last comment since the row before; `at` is NULL if there is none. */
    size_t width, used, filled; /* Fields: all, up to the last filled one, and filled ones. */
    size_t numbers, words;      /* Dates and quantities count as numbers. */
    size_t uncut;               /* Numbers that are lumped together  in words. */
} kpca_sample_row;

typedef struct {
    kpca_syntax syntax;
    kpca_record *record; /* Borrowed; holds the row that was last asked for. */
    size_t width;        /* The table's, as most rows have it. */
    double support;      /* The share of rows with that width, weighted by how numeric they are. */
    bool faulty;         /* It ends early, at a record that cannot be split. */
    size_t count;
    kpca_sample_row rows[KPCA_SAMPLE_ROWS]; /* No blank lines, comments or bare delimiters. */
} kpca_sample;

void kpca_sample_take(kpca_sample *sample, kpca_cursor head, kpca_syntax syntax);
kpca_record *kpca_sample_record(const kpca_sample *sample, size_t row);

/* Leaves the sample under the likeliest delimiter. `single` allows a table of one column, and
 * `comma_decimals` prefers it where each line is one number such as 1,5. */
void kpca_sample_best(kpca_sample *sample, kpca_cursor head, kpca_syntax syntax, bool single,
                      bool comma_decimals);

#endif
