/* What one field means: nothing, a number, a date or a word. */
#ifndef KPCA_CSV_CELL_H
#define KPCA_CSV_CELL_H

#include "csv/dialect.h"

#include <stdbool.h>

/* How a column is spelled. The first cell that can be read only one way settles what is 0. */
typedef struct {
    char decimal;
    bool point_by_default; /* With the mark open, 1.234 is no thousand. */
    kpca_date_order dates;
} kpca_notation;

typedef enum {
    KPCA_CELL_MISSING,
    KPCA_CELL_NUMBER,
    KPCA_CELL_QUANTITY, /* A number with a unit or a currency. */
    KPCA_CELL_DATE,
    KPCA_CELL_WORD, /* Also an infinity. */
    KPCA_CELL_KINDS
} kpca_cell_kind;

enum {
    KPCA_UNIT_SIZE = 16
};

typedef struct {
    double value; /* Finite; meaningless for what is missing, a word or ambiguous. */
    kpca_cell_kind kind;
    bool ambiguous;   /* 1,234 or 01/02/2024, which the notation leaves open. */
    bool time_of_day; /* A date without a day: 13:05. */
    char unit[KPCA_UNIT_SIZE];
} kpca_cell;

void kpca_read_cell(kpca_cell *cell, const char *text, kpca_notation *notation);

/* The kind under any notation. */
kpca_cell_kind kpca_kind_of_text(const char *text);

bool kpca_is_infinity(const char *text);

/* What people write where they have no number: None, tbd, n.d., a dash, an infinity. */
bool kpca_is_placeholder(const char *text);

/* How many numbers the text would yield if it were cut at all the usual delimiters. */
size_t kpca_numbers_within(const char *text);

/* True for an integer spelled with digits and a sign alone. */
bool kpca_read_integer(const char *text, double *value);

#endif
