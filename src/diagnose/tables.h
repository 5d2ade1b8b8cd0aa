/* A finished study's tables of numbers; docs/outputs.md describes them. */
#ifndef KPCA_DIAGNOSE_TABLES_H
#define KPCA_DIAGNOSE_TABLES_H

#include "diagnose/study.h"

enum {
    KPCA_MOST_TABLES = 16 /* More than there are kinds. */
};

/* Start from {0}, and free the arena. */
typedef struct {
    size_t count;
    kpca_table items[KPCA_MOST_TABLES];
    kpca_arena arena;
} kpca_tables;

kpca_status kpca_tabulate(kpca_tables *tables, const kpca_study *study, const kpca_runtime *runtime,
                          kpca_error *err);

/* ---- Shared by the files that fill tables. ---- */

typedef struct {
    kpca_matrix values; /* Empty after a failed allocation; adding rows then does nothing. */
    size_t filled;
    bool numbered; /* Whether the last column is the target's number. */
} kpca_table_writer;

/* A table of `rows` rows in all. With several `targets`, a last column holds their number. */
kpca_table_writer kpca_new_table(kpca_tables *tables, const char *name, const char *header,
                                 size_t rows, size_t targets);

/* `cells` has at least as many entries as the header had names. */
void kpca_add_row(kpca_table_writer *writer, size_t target, const double *cells);

/* Those with a row for each training row or each value of an input (row_tables.c). */
kpca_status kpca_tabulate_rows(kpca_tables *tables, const kpca_study *study,
                               const kpca_runtime *runtime, kpca_error *err);

#endif
