/* New rows for a known coding, in batches, in memory that does not grow with the file. */
#ifndef KPCA_DATASET_ROW_STREAM_H
#define KPCA_DATASET_ROW_STREAM_H

#include "base/notes.h"
#include "csv/layout.h"
#include "dataset/coding.h"

typedef struct kpca_row_stream kpca_row_stream;

/* Borrowed from the stream until its next call. One row for every data row of the file. */
typedef struct {
    kpca_view x; /* No rows at the end of the file. NaN where an input is missing. */
    kpca_view y; /* rows x targets, as in kpca_rows, but NaN where the row or the file lacks one. */
    const size_t *lines;

    /* The kept columns as they were written: row i has cell k at kept[i * kept_count + k]. */
    const char *const *kept_names, *const *kept;
    size_t kept_count;

    double done; /* The share of the file read so far; NaN for a pipe. */
} kpca_row_batch;

/* Borrows path ("-" for stdin), coding and notes, which are complete at the end of the file.
 * `keep`, which may be NULL, lists the columns whose text the batches carry. */
kpca_status kpca_row_stream_open(kpca_row_stream **stream, const char *path,
                                 const kpca_dialect *dialect, const kpca_coding *coding,
                                 const char *keep, kpca_notes *notes, kpca_error *err);

/* Waits for one row. When a pipe pauses, the batch ends with the rows that have come. */
kpca_status kpca_row_stream_next(kpca_row_stream *stream, kpca_row_batch *batch, kpca_error *err);

void kpca_row_stream_close(kpca_row_stream *stream); /* Accepts NULL. */

/* What a coding tells the reader about later files. False if memory runs out. */
bool kpca_expect_rows_like(kpca_expectation *expected, const kpca_coding *coding);

#endif
