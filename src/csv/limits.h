/* What a table may hold. docs/input.md states these. */
#ifndef KPCA_CSV_LIMITS_H
#define KPCA_CSV_LIMITS_H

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
    KPCA_MAX_NAMED_LEVELS = 10000 /* In a column that --columns names. */
};

#endif
