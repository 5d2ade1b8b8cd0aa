/* A file's data rows as text, without its titles, header, comments and totals. */
#ifndef KPCA_DATASET_READER_H
#define KPCA_DATASET_READER_H

#include "base/notes.h"
#include "csv/libsvm.h"
#include "dataset/layout.h"
#include "dataset/totals.h"

typedef struct {
    kpca_scanner scanner;
    kpca_layout layout;
    const kpca_coding *coding;

    /* The current row: layout.width fields of scanner.record, or `sparse` for LIBSVM. */
    kpca_sparse_row sparse;
    size_t rows; /* So far, this one included. */

    /* The rows without any value since the row before: bare delimiters, or the empty lines of a
     * single column. */
    size_t blank_rows, first_blank_line;

    bool ended;
    kpca_running_sum *sums; /* For each column. Whoever reads a row's cells adds them here. */
    kpca_listing totals, kept_totals; /* Lines labelled as sums or means: left out, and read. */
    kpca_record lookahead;
} kpca_reader;

/* `coding`, which may be NULL, is what the file is expected to hold. */
kpca_status kpca_reader_open(kpca_reader **reader, const char *path, const kpca_dialect *dialect,
                             const kpca_coding *coding, kpca_error *err);

/* Moves to the next row, or sets `ended`. */
kpca_status kpca_reader_next(kpca_reader *reader, kpca_error *err);

/* Tells which lines were passed over. */
void kpca_reader_add_notes(const kpca_reader *reader, kpca_notes *notes);
void kpca_reader_close(kpca_reader *reader); /* Accepts NULL. */

static inline const char *kpca_reader_name(const kpca_reader *reader)
{
    return kpca_scanner_name(&reader->scanner);
}

#endif
