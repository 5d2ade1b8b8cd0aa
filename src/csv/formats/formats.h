/* Files that declare their own columns. Each is recognized by its markers, never by its name. */
#ifndef KPCA_CSV_FORMATS_FORMATS_H
#define KPCA_CSV_FORMATS_FORMATS_H

#include "csv/reader.h"

/* Fills the reader's layout from the text at its cursor, or leaves the format plain. */
kpca_status kpca_read_declaration(kpca_reader *reader, kpca_error *err);

/* The same for each format. */
kpca_status kpca_read_arff(kpca_reader *reader, kpca_error *err);
void kpca_read_gslib(kpca_reader *reader);
void kpca_read_orange(kpca_reader *reader);
kpca_status kpca_read_libsvm(kpca_reader *reader, kpca_error *err);

/* These fill the reader's spare row from its record. *count is how many fields that had: the
 * layout's width if all is well, and 0 if it is no row. */
kpca_status kpca_read_arff_row(kpca_reader *reader, size_t *count, kpca_error *err);
kpca_status kpca_read_libsvm_row(kpca_reader *reader, size_t *count, kpca_error *err);

/* Fills the spare row with what a sparse row leaves out, and returns its width. */
static inline size_t kpca_start_sparse_row(kpca_reader *reader)
{
    const kpca_layout *layout = &reader->layout;
    for (size_t j = 0; j < layout->width; j++) {
        reader->spare[j] = layout->columns[j].omitted ? layout->columns[j].omitted : "0";
    }
    return layout->width;
}

#endif
