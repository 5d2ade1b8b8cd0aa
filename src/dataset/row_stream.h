/* New rows for a known coding, in batches, in memory that does not grow with the file. */
#ifndef KPCA_DATASET_ROW_STREAM_H
#define KPCA_DATASET_ROW_STREAM_H

#include "dataset/encoder.h"

/* Start from {0}. */
typedef struct {
    /* The batch: one row for each data row of the file, and none at its end. NaN stands for a
     * missing input, and for a target that the row or the file lacks. */
    kpca_rows rows;

    /* The kept columns as they were written, keep.count to a row: the names, then the batch. */
    const char **kept;
    kpca_list keep;

    kpca_sheet table;
    kpca_encoder encoder;
    kpca_notes *notes;
    kpca_list full_batch; /* 0, 1, 2, ... */
} kpca_row_stream;

/* Borrows path ("-" for stdin), coding and notes, which are complete at the end of the file.
 * `keep`, which may be NULL, lists the kept columns. Close the stream also after a failure. */
kpca_status kpca_row_stream_open(kpca_row_stream *stream, const char *path,
                                 const kpca_dialect *dialect, const kpca_coding *coding,
                                 const char *keep, kpca_notes *notes, kpca_error *err);

/* Waits for one row. When a pipe pauses, the batch ends with the rows that have come. */
kpca_status kpca_row_stream_next(kpca_row_stream *stream, kpca_error *err);
void kpca_row_stream_close(kpca_row_stream *stream);

/* Tells a table that is about to be opened what a coding says about later files. */
void kpca_expect_rows_like(kpca_sheet *table, const kpca_coding *coding);

#endif
