/* LIBSVM's rows: a label, then index:value for each entry that is not 0. */
#ifndef KPCA_CSV_LIBSVM_H
#define KPCA_CSV_LIBSVM_H

#include "csv/tokenizer.h"

/* Judges by the first rows, split into `record`. */
bool kpca_is_libsvm(kpca_cursor head, kpca_record *record, bool *zero_based);

/* A row that was split at spaces. Start from {0}. */
typedef struct {
    const char *label; /* Empty if there is none. */
    char **values;
    size_t *indices; /* Rising, and below KPCA_MAX_COLUMNS. */
    size_t count, capacity;
} kpca_sparse_row;

/* Borrows the values from the record, whose list of fields it overwrites. */
kpca_status kpca_sparse_row_read(kpca_sparse_row *row, kpca_record *record, const char *file,
                                 kpca_error *err);

#endif
