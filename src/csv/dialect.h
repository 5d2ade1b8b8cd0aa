/* What the user says about a file's form, and the limits on what it may hold. */
#ifndef KPCA_CSV_DIALECT_H
#define KPCA_CSV_DIALECT_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    KPCA_HEADER_GUESS,
    KPCA_HEADER_YES,
    KPCA_HEADER_NO
} kpca_header_choice;

typedef enum {
    KPCA_DATES_GUESS,
    KPCA_DATES_DAY_FIRST,
    KPCA_DATES_MONTH_FIRST
} kpca_date_order;

/* Whatever is left at zero is guessed. */
typedef struct {
    char delimiter;            /* --delimiter: ASCII, but no quote; ' ' is any run of blanks */
    char decimal;              /* --decimal: '.' or ',' */
    kpca_header_choice header; /* --header, --no-header */
    kpca_date_order dates;     /* --date-order dmy, --date-order mdy */
    size_t skip;               /* --skip: lines to pass over first */
    const char *encoding;      /* --encoding: a name that iconv knows */
    const char *missing;       /* --missing: more cells that mean "missing", as a UTF-8 list */
    bool transpose;            /* --transpose: the samples are the columns */
} kpca_dialect;

/* docs/input.md states these. */
enum {
    KPCA_MAX_COLUMNS = 100000,
    KPCA_MAX_FIELD_BYTES = 1 << 20,
    KPCA_MAX_ROW_BYTES = 64 << 20,
    KPCA_MAX_IDLE_LINES = 2000000, /* Successive lines without a row; twice a full worksheet. */

    /* These bind only a table that is read whole. */
    KPCA_MAX_ROWS = 20000000,
    KPCA_MAX_CELLS = 250000000,
    KPCA_MAX_GIGABYTES = 4,
    KPCA_MAX_LEVELS = 1000,
    KPCA_MAX_NAMED_LEVELS = 10000 /* In a column that the user names. */
};

#endif
