/* A stream's rows as numbers, one at a time, for a filter. Its columns are settled before the first
 * row, and a line that cannot be read spoils only itself. */
#ifndef KPCA_DATASET_LIVE_ROWS_H
#define KPCA_DATASET_LIVE_ROWS_H

#include "dataset/encoder.h"

/* A stream's categories cannot be known at its start. So a column of words has this many levels,
 * each "" until a new word takes it. Later words have no level. */
enum {
    KPCA_LIVE_LEVELS = 12
};

typedef struct {
    kpca_dataset_options table; /* Its path, dialect, target, columns and ignore. */
    const char *keep;           /* --keep, or NULL */
    bool series;                /* --series */

    /* Of a stream that is resumed: how many inputs it has, and kpca_live_rows_describe's text. */
    size_t earlier_inputs;
    const char *earlier_columns; /* NULL for a new stream. */
} kpca_live_options;

/* Start from {0}. */
typedef struct {
    kpca_sheet table; /* It holds no rows. */

    /* A series is coded as one input, with no target. */
    kpca_coding coding;
    kpca_list inputs, keep; /* Columns of the table. A series has no inputs. */
    size_t target;          /* KPCA_NOT_FOUND if a resumed stream lacks it. */

    /* The current row; NaN is missing. */
    double *x;
    size_t width; /* Of x, where a category has an entry for each level. */
    double y;
    size_t line;
} kpca_live_rows;

typedef enum {
    KPCA_LIVE_ROW,
    KPCA_LIVE_BAD_ROW, /* The error's message says why. */
    KPCA_LIVE_PAUSE,   /* No row came for a moment; ask again. */
    KPCA_LIVE_END
} kpca_live_event;

/* Waits for the first row. Close it also after a failure. */
kpca_status kpca_live_rows_open(kpca_live_rows *rows, const kpca_live_options *options,
                                kpca_notes *notes, kpca_error *err);
void kpca_live_rows_close(kpca_live_rows *rows);

/* With `wait`, it gives a silent pipe a moment before it reports a pause. */
kpca_status kpca_live_rows_next(kpca_live_rows *rows, bool wait, kpca_live_event *event,
                                kpca_error *err);

/* Makes every value of the current row missing. */
void kpca_live_rows_blank(kpca_live_rows *rows);

/* Appends the columns and the file's form as JSON, to be kept with the filter. */
void kpca_live_rows_describe(const kpca_live_rows *rows, kpca_text *json);

/* For kpca_live_rows_open: sets the inputs, the target and, unless it was read from an earlier
 * description, the coding. */
kpca_status kpca_choose_live_columns(kpca_live_rows *rows, const kpca_live_options *options,
                                     kpca_notes *notes, kpca_error *err);

#endif
