/* New rows for a known coding, in batches, in memory that does not grow with the file. */
#ifndef KPCA_TABLE_ROW_STREAM_H
#define KPCA_TABLE_ROW_STREAM_H

#include "base/matrix.h"
#include "base/notes.h"
#include "table/coding.h"
#include "table/dialect.h"

typedef struct kpca_row_stream kpca_row_stream;

/* Borrowed from the stream until its next call. One row for every data row of the file. */
typedef struct {
    kpca_view x;          /* No rows at the end of the file. Always finite. */
    const bool *complete; /* False where an input is missing; that row of x means nothing. */
    const double *y;      /* NULL if the file has no target; NaN where it is missing. */
    const size_t *lines;
    double done; /* The share of the file read so far; NaN for a pipe. */
} kpca_row_batch;

/* Borrows path ("-" for stdin), coding and notes, which are complete at the end of the file. */
kpca_status kpca_row_stream_open(kpca_row_stream **stream, const char *path,
                                 const kpca_dialect *dialect, const kpca_coding *coding,
                                 kpca_notes *notes, kpca_error *err);
kpca_status kpca_row_stream_next(kpca_row_stream *stream, kpca_row_batch *batch, kpca_error *err);

/* From now on a target that cannot be read is a failure, not NaN with a warning. Fails if the file
 * has no target. */
kpca_status kpca_row_stream_require_target(kpca_row_stream *stream, kpca_error *err);

void kpca_row_stream_close(kpca_row_stream *stream); /* Accepts NULL. */

#endif
