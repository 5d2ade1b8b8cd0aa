/* Reads tables from text for the tests, and spells results so that one string states them. */
#ifndef KPCA_TESTS_READING_H
#define KPCA_TESTS_READING_H

#include "base/text.h"
#include "dataset/dataset.h"
#include "dataset/row_stream.h"
#include "support/check.h"
#include "support/scratch.h"

#include <math.h>
#include <string.h>

/* The outcome of the last reading; the next one frees it. */
static struct {
    kpca_dataset data;
    kpca_notes notes;
    kpca_error err;
    kpca_text spelled;
} last;

static inline int reading_teardown(void **state)
{
    kpca_dataset_free(&last.data);
    kpca_text_free(&last.spelled);
    return scratch_teardown(state);
}

static inline kpca_status read_file(const char *path, kpca_dataset_options options)
{
    const kpca_runtime runtime = kpca_runtime_new(1);
    kpca_dataset_free(&last.data);
    last.notes.count = 0;
    options.path = path;
    return kpca_dataset_read(&last.data, &options, &runtime, &last.notes, &last.err);
}

static inline void start_spelling(void)
{
    last.spelled.length = 0;
    kpca_text_add(&last.spelled, "");
}

/* "1 2 > 3", after a "; " unless it is the first row. */
static inline void spell_row(kpca_view x, size_t i, bool complete, const double *y)
{
    kpca_text_add(&last.spelled, last.spelled.length > 0 ? "; " : "");
    for (size_t j = 0; complete && j < x.cols; j++) {
        kpca_text_printf(&last.spelled, "%s%.12g", j > 0 ? " " : "", kpca_view_column(x, j)[i]);
    }
    kpca_text_add(&last.spelled, complete ? "" : "NA");
    if (y && !isnan(y[i])) {
        kpca_text_printf(&last.spelled, " > %.12g", y[i]);
    }
}

static inline const char *spell_rows(const kpca_rows *rows)
{
    start_spelling();
    for (size_t i = 0; i < rows->x.rows; i++) {
        spell_row(kpca_view_of(&rows->x), i, true, rows->y.data);
    }
    return last.spelled.data;
}

/* The training rows, or the message. */
static inline const char *file_rows(const char *path, kpca_dataset_options options)
{
    return read_file(path, options) == KPCA_OK ? spell_rows(&last.data.train) : last.err.message;
}

static inline const char *rows_with(const char *text, kpca_dataset_options options)
{
    return file_rows(scratch_write("table.csv", text), options);
}

static inline const char *rows_of(const char *text)
{
    return rows_with(text, (kpca_dataset_options){0});
}

/* The message of a reading that must fail. */
static inline const char *refusal_with(const char *text, kpca_dataset_options options)
{
    assert_int_not_equal(read_file(scratch_write("table.csv", text), options), KPCA_OK);
    assert_null(last.data.train.x.data);
    return last.err.message;
}

static inline const char *refusal_of(const char *text)
{
    return refusal_with(text, (kpca_dataset_options){0});
}

/* "a|b > y" */
static inline const char *column_names(void)
{
    const kpca_coding *coding = &last.data.coding;
    start_spelling();
    for (size_t i = 0; i < coding->input_count; i++) {
        kpca_text_printf(&last.spelled, "%s%s", i > 0 ? "|" : "", coding->inputs[i].name);
    }
    kpca_text_printf(&last.spelled, " > %s", coding->target_count ? coding->targets->name : "");
    return last.spelled.data;
}

/* Empty if there is no such note. */
static inline const char *note(const char *code)
{
    const kpca_note *found = kpca_notes_find(&last.notes, code);
    return found ? found->message : "";
}

/* The rows of a new file under the last coding, or the message. */
static inline const char *streamed(const char *text)
{
    kpca_row_stream stream = {0};
    last.notes.count = 0;
    start_spelling();
    kpca_status status =
        kpca_row_stream_open(&stream, scratch_write("new.csv", text), &(kpca_dialect){0},
                             &last.data.coding, NULL, &last.notes, &last.err);
    while (status == KPCA_OK && (status = kpca_row_stream_next(&stream, &last.err)) == KPCA_OK &&
           stream.rows.x.rows > 0) {
        for (size_t i = 0; i < stream.rows.x.rows; i++) {
            spell_row(kpca_view_of(&stream.rows.x), i,
                      kpca_view_is_finite(kpca_view_rows(kpca_view_of(&stream.rows.x), i, 1)),
                      stream.rows.y.cols > 0 ? stream.rows.y.data : NULL);
        }
    }
    kpca_row_stream_close(&stream);
    return status == KPCA_OK ? last.spelled.data : last.err.message;
}

/* Appends `piece` `count` times. */
static inline void repeat(kpca_text *text, const char *piece, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        kpca_text_add(text, piece);
    }
}

#define OPTIONS(...) ((kpca_dataset_options){__VA_ARGS__})

#endif
