/* The complete rows of the file that --test names, under the training rows' coding. */
#include "dataset/plan.h"

#include "base/memory.h"
#include "dataset/row_stream.h"

#include <math.h>

/* Row after row, as their count is not known ahead: the inputs, the target and the line. */
typedef struct {
    double *entries;
    size_t width, count, capacity, dropped;
} collection;

static kpca_status collect(collection *c, const kpca_row_batch *batch, kpca_error *err)
{
    const size_t stride = c->width + 2;
    if (c->count + batch->x.rows > c->capacity) {
        const size_t capacity = 2 * c->count + batch->x.rows;
        double *entries = kpca_realloc(c->entries, capacity, stride * sizeof *entries);
        if (!entries) {
            return kpca_out_of_memory(err);
        }
        c->entries = entries;
        c->capacity = capacity;
    }
    for (size_t i = 0; i < batch->x.rows; i++) {
        if (!batch->complete[i] || isnan(batch->y.data[i])) {
            c->dropped++;
            continue;
        }
        double *row = c->entries + c->count++ * stride;
        for (size_t j = 0; j < c->width; j++) {
            row[j] = kpca_view_column(batch->x, j)[i];
        }
        row[c->width] = batch->y.data[i];
        row[c->width + 1] = (double)batch->lines[i];
    }
    return KPCA_OK;
}

static kpca_status collect_all(collection *c, kpca_row_stream *stream, const char *file,
                               kpca_error *err)
{
    kpca_row_batch batch = {0};
    kpca_status status = kpca_row_stream_require_target(stream, err);
    while (status == KPCA_OK && (status = kpca_row_stream_next(stream, &batch, err)) == KPCA_OK &&
           batch.x.rows > 0) {
        status = kpca_check_cells(file, c->count + batch.x.rows, c->width, err);
        if (status == KPCA_OK) {
            status = collect(c, &batch, err);
        }
    }
    if (status == KPCA_OK && c->count == 0) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "--test: %s has no row with all inputs and the target", file);
    }
    return status;
}

static kpca_status unpack(const collection *c, kpca_rows *rows, kpca_error *err)
{
    (void)kpca_matrix_new(&rows->y, c->count, 1, NULL);
    rows->lines = kpca_alloc(c->count, sizeof *rows->lines);
    const kpca_status status = rows->y.data && rows->lines
                                   ? kpca_matrix_new(&rows->x, c->count, c->width, err)
                                   : kpca_out_of_memory(err);
    for (size_t i = 0; status == KPCA_OK && i < c->count; i++) {
        const double *row = c->entries + i * (c->width + 2);
        for (size_t j = 0; j < c->width; j++) {
            kpca_column(&rows->x, j)[i] = row[j];
        }
        rows->y.data[i] = row[c->width];
        rows->lines[i] = (size_t)row[c->width + 1];
    }
    return status;
}

/* A note about the test file must not replace the training file's note with the same code. */
static void merge_notes(kpca_notes *notes, const kpca_notes *added)
{
    for (size_t k = 0; notes && k < added->count; k++) {
        const kpca_note *note = &added->items[k];
        const kpca_note *found = kpca_notes_find(notes, note->code);
        const kpca_note earlier = found ? *found : (kpca_note){0};
        kpca_notes_add(notes, note->severity, note->code, "%s%s%s", earlier.message,
                       found ? "; " : "", note->message);
    }
}

kpca_status kpca_read_test_file(kpca_rows *rows, const kpca_dataset_options *options,
                                const kpca_coding *coding, kpca_notes *notes, kpca_error *err)
{
    const kpca_phrase file = kpca_file_name(options->test_path);
    collection c = {.width = kpca_coding_width(coding)};
    kpca_row_stream *stream = NULL;
    kpca_notes *own_notes = kpca_alloc(1, sizeof *own_notes);
    kpca_status status = own_notes
                             ? kpca_row_stream_open(&stream, options->test_path, &options->dialect,
                                                    coding, NULL, own_notes, err)
                             : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        status = collect_all(&c, stream, file.text, err);
    }
    if (status == KPCA_OK) {
        merge_notes(notes, own_notes);
        status = unpack(&c, rows, err);
    }
    if (status == KPCA_OK && c.dropped > 0) {
        kpca_notes_add(notes, KPCA_NOTE, "dropped_test_rows",
                       "dropped %zu of the %zu rows of %s for missing values", c.dropped,
                       c.dropped + c.count, file.text);
    }
    kpca_row_stream_close(stream);
    free(own_notes);
    free(c.entries);
    return status;
}
