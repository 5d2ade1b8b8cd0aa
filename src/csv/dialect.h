/* What the user says about a file's form. Whatever is left at zero is guessed. */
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

typedef struct {
    char delimiter;            /* --delimiter; ' ' stands for runs of spaces and tabs */
    char decimal;              /* --decimal: '.' or ',' */
    kpca_header_choice header; /* --header, --no-header */
    kpca_date_order dates;     /* --date-order dmy, --date-order mdy */
    size_t skip;               /* --skip: lines to pass over first */
    const char *encoding;      /* --encoding: a name that iconv knows */
    const char *missing;       /* --missing: further cells that mean "missing", between commas */
    bool transpose;            /* --transpose: the samples are the columns */
} kpca_dialect;

#endif
