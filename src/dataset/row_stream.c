#include "dataset/row_stream.h"

#include "base/memory.h"
#include "dataset/levels.h"
#include "dataset/matching.h"
#include "dataset/misfit.h"
#include "dataset/plan.h"

#include <math.h>
#include <string.h>

enum {
    BATCH_ROWS = 4096,
    BATCH_CELLS = 1 << 21
};

struct kpca_row_stream {
    kpca_reader *reader;
    const kpca_coding *coding;
    kpca_notes *notes;
    size_t *columns;               /* See kpca_match_columns. */
    kpca_notation sparse_notation; /* LIBSVM has one for all columns. */
    bool has_target, needs_target;
    bool row_waits; /* The reader's row, and the blank ones before it, are not yet handed out. */

    kpca_matrix x;
    bool *complete;
    double *y;
    size_t *lines;

    kpca_unseen unseen;
    size_t unreadable_targets, first_unreadable_line;
    size_t rows_with_new_indices, blank_rows;
};

static kpca_status allocate(kpca_row_stream *s, kpca_error *err)
{
    const size_t width = kpca_coding_width(s->coding);
    const size_t rows = kpca_min(BATCH_ROWS, 1 + BATCH_CELLS / kpca_max(width, 1));
    s->columns = kpca_alloc(s->coding->input_count + 1, sizeof *s->columns);
    s->complete = kpca_alloc(rows, sizeof *s->complete);
    s->y = kpca_alloc(rows, sizeof *s->y);
    s->lines = kpca_alloc(rows, sizeof *s->lines);
    return s->columns && s->complete && s->y && s->lines ? kpca_matrix_new(&s->x, rows, width, err)
                                                         : kpca_out_of_memory(err);
}

static kpca_status advance(kpca_row_stream *s, kpca_error *err)
{
    const kpca_status status = kpca_reader_next(s->reader, err);
    s->row_waits = status == KPCA_OK && !s->reader->ended;
    return status;
}

static kpca_status start(kpca_row_stream *s, const char *path, const kpca_dialect *dialect,
                         kpca_error *err)
{
    kpca_status status = kpca_reader_open(&s->reader, path, dialect, s->coding, err);
    if (status == KPCA_OK) {
        status = allocate(s, err);
    }
    if (status == KPCA_OK) {
        status = kpca_match_columns(s->reader, s->coding, s->columns, s->notes, err);
    }
    if (status == KPCA_OK) {
        status = advance(s, err);
        s->has_target = s->reader->layout.libsvm
                            ? s->row_waits && s->reader->sparse.label[0] != '\0'
                            : s->columns[s->coding->input_count] != KPCA_NOT_FOUND;
    }
    return status;
}

kpca_status kpca_row_stream_open(kpca_row_stream **stream, const char *path,
                                 const kpca_dialect *dialect, const kpca_coding *coding,
                                 const char *keep, kpca_notes *notes, kpca_error *err)
{
    (void)keep;
    kpca_row_stream *s = *stream = kpca_alloc(1, sizeof *s);
    if (!s) {
        return kpca_out_of_memory(err);
    }
    s->coding = coding;
    s->notes = notes;
    s->sparse_notation.decimal = '.';
    const kpca_status status = start(s, path, dialect, err);
    if (status != KPCA_OK) {
        kpca_row_stream_close(s);
        *stream = NULL;
    }
    return status;
}

kpca_status kpca_row_stream_require_target(kpca_row_stream *stream, kpca_error *err)
{
    stream->needs_target = true;
    if (!stream->has_target) {
        return kpca_fail(
            err, KPCA_ERR_INPUT, "%s lacks the target column %s, so no error can be measured on it",
            kpca_reader_name(stream->reader), kpca_quoted(stream->coding->targets[0].name).text);
    }
    return KPCA_OK;
}

static kpca_notation *notation_of(kpca_row_stream *s, size_t column)
{
    return s->reader->layout.libsvm ? &s->sparse_notation : &s->reader->layout.notations[column];
}

/* The text of a column; *next is where to look on among a sparse row's rising indices. */
static const char *text_of(const kpca_reader *reader, size_t column, size_t *next)
{
    const kpca_sparse_row *sparse = &reader->sparse;
    if (!reader->layout.libsvm) {
        return reader->scanner.record.fields[column];
    }
    while (*next < sparse->count && sparse->indices[*next] < column) {
        ++*next;
    }
    return *next < sparse->count && sparse->indices[*next] == column ? sparse->values[*next] : "0";
}

/* A bare number passes for one with the training unit, but 0.5 might be 50%. */
static bool suits(const kpca_cell *cell, kpca_cell_kind expected, const kpca_coded_column *coded)
{
    const char *unit = coded->unit;
    if (coded->days == (cell->time_of_day ? KPCA_DAYS_GIVEN : KPCA_DAYS_ABSENT)) {
        return false;
    }
    if (expected == KPCA_CELL_QUANTITY) {
        return cell->kind == KPCA_CELL_NUMBER ? strcmp(unit, "%") != 0
                                              : strcmp(cell->unit, unit) == 0;
    }
    return cell->kind == expected;
}

/* *value is NaN if it is missing. */
static kpca_status read_number(kpca_row_stream *s, const kpca_coded_column *coded, size_t column,
                               const char *text, double *value, kpca_error *err)
{
    kpca_cell_kind expected = coded->unit ? KPCA_CELL_QUANTITY : KPCA_CELL_NUMBER;
    expected = coded->kind == KPCA_COLUMN_DATE ? KPCA_CELL_DATE : expected;
    kpca_cell cell;
    kpca_read_cell(&cell, text, notation_of(s, column));
    if (!s->reader->layout.libsvm) {
        kpca_add_to_sum(&s->reader->sums[column], &cell);
    }
    *value = cell.kind == KPCA_CELL_MISSING ? NAN : cell.value;
    if (cell.kind == KPCA_CELL_MISSING || (suits(&cell, expected, coded) && !cell.ambiguous)) {
        return KPCA_OK;
    }
    const kpca_misfit misfit = {.file = kpca_reader_name(s->reader),
                                .column_name = coded->name,
                                .text = text,
                                .line = s->reader->scanner.record.line,
                                .position = column,
                                .notation = *notation_of(s, column),
                                .remedy = ""};
    return kpca_refuse_cell(&misfit, expected, coded->unit, err);
}

static size_t level_of(kpca_row_stream *s, const kpca_coded_column *coded, size_t column,
                       const char *text)
{
    const kpca_notation trained = {s->coding->decimal, true, s->coding->dates};
    return kpca_find_level(coded, trained, text, *notation_of(s, column));
}

/* `out` is the row's entry in the input's first column, all zeros so far. */
static kpca_status read_input(kpca_row_stream *s, size_t i, const char *text, double *out,
                              bool *complete, kpca_error *err)
{
    const kpca_coded_column *coded = &s->coding->inputs[i];
    if (coded->kind != KPCA_COLUMN_CATEGORY) {
        double value = 0;
        const kpca_status status = read_number(s, coded, s->columns[i], text, &value, err);
        *complete = *complete && !isnan(value);
        *out = isnan(value) ? 0 : value;
        return status;
    }
    const size_t level = level_of(s, coded, s->columns[i], text);
    if (level < coded->level_count) {
        out[level * s->x.rows] = 1;
    } else if (kpca_kind_of_text(text) == KPCA_CELL_MISSING) {
        *complete = false;
    } else {
        kpca_unseen_add(&s->unseen, coded, text);
    }
    return KPCA_OK;
}

static kpca_status read_label(kpca_row_stream *s, size_t column, const char *text, double *y,
                              kpca_error *err)
{
    const kpca_coded_column *target = s->coding->targets;
    const size_t level = level_of(s, target, column, text);
    *y = level < 2 ? (double)level : NAN;
    if (level < 2 || kpca_kind_of_text(text) == KPCA_CELL_MISSING) {
        return KPCA_OK;
    }
    return kpca_fail(
        err, KPCA_ERR_INPUT,
        "%s, line %zu, column %zu: %s is neither of the classes %s and %s; correct it, "
        "or write NA",
        kpca_reader_name(s->reader), s->reader->scanner.record.line, column + 1,
        kpca_quoted(text).text, kpca_quoted(target->levels[0]).text,
        kpca_quoted(target->levels[1]).text);
}

static kpca_status read_target(kpca_row_stream *s, double *y, kpca_error *err)
{
    const kpca_reader *reader = s->reader;
    const kpca_coded_column *target = s->coding->targets;
    const size_t column = s->columns[s->coding->input_count];
    const char *text =
        reader->layout.libsvm ? reader->sparse.label : reader->scanner.record.fields[column];
    kpca_error *reason = s->needs_target ? err : NULL;
    const kpca_status status = target->kind == KPCA_COLUMN_CATEGORY
                                   ? read_label(s, column, text, y, reason)
                                   : read_number(s, target, column, text, y, reason);
    if (status == KPCA_OK || s->needs_target) {
        return status;
    }
    *y = NAN;
    if (s->unreadable_targets++ == 0) {
        s->first_unreadable_line = reader->scanner.record.line;
    }
    return KPCA_OK;
}

static bool has_new_index(const kpca_row_stream *s)
{
    const kpca_sparse_row *sparse = &s->reader->sparse;
    const size_t first = kpca_first_index(&s->reader->layout, s->coding);
    return sparse->count > 0 &&
           (sparse->indices[0] < first ||
            sparse->indices[sparse->count - 1] + 1 >= first + s->coding->file_columns);
}

static kpca_status read_row(kpca_row_stream *s, size_t row, kpca_error *err)
{
    const kpca_coding *coding = s->coding;
    s->lines[row] = s->reader->scanner.record.line;
    s->complete[row] = true;
    s->y[row] = NAN;
    s->rows_with_new_indices += has_new_index(s);
    kpca_status status = KPCA_OK;
    for (size_t i = 0, j = 0, next = 0; status == KPCA_OK && i < coding->input_count; i++) {
        const char *text = text_of(s->reader, s->columns[i], &next);
        status = read_input(s, i, text, kpca_column(&s->x, j) + row, &s->complete[row], err);
        j += kpca_coded_width(&coding->inputs[i]);
    }
    return status == KPCA_OK && s->has_target ? read_target(s, &s->y[row], err) : status;
}

static void add_notes(const kpca_row_stream *s)
{
    kpca_reader_add_notes(s->reader, s->notes);
    kpca_unseen_note(&s->unseen, s->notes);
    if (s->blank_rows + s->reader->blank_rows > 0) {
        kpca_notes_add(s->notes, KPCA_NOTE, "blank_rows",
                       "%s has rows without any value: %zu among the others count as missing, and "
                       "%zu at the end are passed over",
                       kpca_reader_name(s->reader), s->blank_rows, s->reader->blank_rows);
    }
    if (s->unreadable_targets > 0) {
        kpca_notes_add(s->notes, KPCA_WARNING, "unreadable_target",
                       "the target %s is unlike the training rows' in %s, first on line %zu; no "
                       "error is measured there",
                       kpca_quoted(s->coding->targets[0].name).text,
                       kpca_counted(s->unreadable_targets, "row").text, s->first_unreadable_line);
    }
    if (s->rows_with_new_indices > 0) {
        kpca_notes_add(s->notes, KPCA_WARNING, "unseen_index",
                       "ignored indices that the training file did not have, in %s; check that "
                       "both files number their features alike",
                       kpca_counted(s->rows_with_new_indices, "row").text);
    }
}

kpca_status kpca_row_stream_next(kpca_row_stream *stream, kpca_row_batch *batch, kpca_error *err)
{
    kpca_reader *reader = stream->reader;
    kpca_status status = KPCA_OK;
    size_t rows = 0;
    if (stream->row_waits) {
        memset(stream->x.data, 0, stream->x.rows * stream->x.cols * sizeof *stream->x.data);
    }
    for (; status == KPCA_OK && stream->row_waits && rows < stream->x.rows; rows++) {
        if (reader->blank_rows > 0) {
            reader->blank_rows--;
            stream->blank_rows++;
            stream->lines[rows] = reader->first_blank_line++;
            stream->complete[rows] = false;
            stream->y[rows] = NAN;
        } else {
            status = read_row(stream, rows, err);
            status = status == KPCA_OK ? advance(stream, err) : status;
        }
    }
    if (status == KPCA_OK && !stream->row_waits) {
        add_notes(stream);
    }
    *batch = (kpca_row_batch){
        .x = kpca_view_rows(kpca_view_of(&stream->x), 0, status == KPCA_OK ? rows : 0),
        .complete = stream->complete,
        .y = kpca_view_of_vector(stream->y, rows),
        .lines = stream->lines,
        .done = kpca_source_progress(&reader->scanner.decoder.source)};
    return status;
}

void kpca_row_stream_close(kpca_row_stream *stream)
{
    if (stream) {
        kpca_reader_close(stream->reader);
        kpca_matrix_free(&stream->x);
        free(stream->columns);
        free(stream->complete);
        free(stream->y);
        free(stream->lines);
        free(stream);
    }
}
