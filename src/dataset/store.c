#include "dataset/store.h"

#include "base/matrix.h"
#include "base/memory.h"
#include "csv/limits.h"
#include "dataset/reader.h"

#include <math.h>
#include <stdio.h>

enum {
    MOST_WORDS = 4 * KPCA_MAX_NAMED_LEVELS,
    ROWS_PER_REPORT = 16384
};

/* Makes the column `length` long, filling up with zeros as LIBSVM implies. */
static bool extend(kpca_stored_column *column, size_t length)
{
    if (length > column->capacity) {
        const size_t capacity = length + length / 2 + 16;
        double *cells = kpca_realloc(column->cells, capacity, sizeof *cells);
        if (!cells) {
            return false;
        }
        column->cells = cells;
        column->capacity = capacity;
    }
    while (column->length < length) {
        column->cells[column->length++] = 0;
    }
    return true;
}

/* Whether the cell's text can be forgotten, because it will never be a category or a message. */
static bool may_go_bare(kpca_stored_column *column, const kpca_cell *cell)
{
    const size_t *counts = column->counts;
    if (cell->ambiguous ||
        counts[cell->kind] <= counts[KPCA_CELL_WORD] + counts[KPCA_CELL_QUANTITY]) {
        return false;
    }
    if (cell->kind == KPCA_CELL_DATE) {
        column->bare_dates = column->bare_dates || (counts[KPCA_CELL_NUMBER] == 0 &&
                                                    column->texts.count > KPCA_MAX_LEVELS);
        return column->bare_dates && cell->time_of_day == column->times_of_day;
    }
    if (column->bare_dates) {
        return false;
    }
    bool known = column->spelled_count == KPCA_KEPT_SPELLINGS;
    for (size_t k = 0; !known && k < column->spelled_count; k++) {
        known = column->spelled[k] == cell->value;
    }
    if (!known) {
        column->spelled[column->spelled_count++] = cell->value;
    }
    return known;
}

/* `sum` may be NULL. */
static bool put_cell(kpca_stored_column *column, size_t row, const char *text,
                     kpca_running_sum *sum)
{
    if ((row > column->length || row == column->capacity) && !extend(column, row + 1)) {
        return false;
    }
    column->length = row + 1;
    if (column->overflowed) {
        column->cells[row] = kpca_text_cell(0);
        return true;
    }
    kpca_cell cell;
    kpca_read_cell(&cell, text, &column->notation);
    column->counts[cell.kind]++;
    if (cell.kind == KPCA_CELL_DATE && !column->bare_dates) {
        column->times += cell.time_of_day;
        column->times_of_day = 2 * column->times > column->counts[KPCA_CELL_DATE];
    }
    if (sum) {
        kpca_add_to_sum(sum, &cell);
    }
    if (cell.kind == KPCA_CELL_MISSING || may_go_bare(column, &cell)) {
        column->cells[row] = cell.kind == KPCA_CELL_MISSING ? NAN : cell.value;
        return true;
    }
    const size_t number = kpca_dictionary_add(&column->texts, text);
    column->cells[row] = kpca_text_cell(number);
    column->overflowed = number >= MOST_WORDS && 2 * column->counts[KPCA_CELL_WORD] > row;
    return number != KPCA_NOT_FOUND;
}

/* The capacity is the least power of two that holds the count. */
static void *grow_to_hold(void *block, size_t count, size_t new_count, size_t size)
{
    size_t capacity = 1;
    while (capacity < new_count) {
        capacity *= 2;
    }
    return 2 * count > capacity ? block : kpca_realloc(block, capacity, size);
}

static bool widen(kpca_store *store, size_t width)
{
    if (width <= store->width) {
        return true;
    }
    kpca_stored_column *columns =
        grow_to_hold(store->columns, store->width, width, sizeof *columns);
    if (!columns) {
        return false;
    }
    store->columns = columns;
    while (store->width < width) {
        columns[store->width++] = (kpca_stored_column){.notation.decimal = '.'};
    }
    return true;
}

/* Index k has column k + 1, after the label; see finish_sparse. */
static bool put_sparse_row(kpca_store *store, const kpca_sparse_row *row)
{
    bool stored = put_cell(&store->columns[0], store->rows, row->label, NULL);
    for (size_t k = 0; stored && k < row->count; k++) {
        stored = put_cell(&store->columns[row->indices[k] + 1], store->rows, row->values[k], NULL);
    }
    return stored;
}

static bool put_dense_row(kpca_store *store, const kpca_reader *reader)
{
    bool stored = true;
    for (size_t j = 0; stored && j < store->width; j++) {
        stored = put_cell(&store->columns[j], store->rows, reader->scanner.record.fields[j],
                          &reader->sums[j]);
    }
    return stored;
}

static kpca_status check_limits(const kpca_store *store, const kpca_reader *reader, kpca_error *err)
{
    const char *noun = "rows";
    int limit = 0;
    if (store->rows == KPCA_MAX_ROWS) {
        limit = KPCA_MAX_ROWS;
    } else if ((uint64_t)(store->rows + 1) * store->width > KPCA_MAX_CELLS) {
        limit = KPCA_MAX_CELLS;
        noun = "cells";
    } else if (reader->scanner.decoder.source.bytes >> 30 >= KPCA_MAX_GIGABYTES) {
        limit = KPCA_MAX_GIGABYTES;
        noun = "GB of text";
    } else {
        return KPCA_OK;
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s, line %zu: past the limit of %d %s; use a sample of the rows",
                     store->file.text, reader->scanner.record.line, limit, noun);
}

static kpca_status put_row(kpca_store *store, const kpca_reader *reader, kpca_error *err)
{
    const kpca_sparse_row *sparse = &reader->sparse;
    if (sparse->count > 0 && !widen(store, sparse->indices[sparse->count - 1] + 2)) {
        return kpca_out_of_memory(err);
    }
    const kpca_status status = check_limits(store, reader, err);
    if (status != KPCA_OK) {
        return status;
    }
    size_t *lines = grow_to_hold(store->lines, store->rows, store->rows + 1, sizeof *lines);
    if (!lines) {
        return kpca_out_of_memory(err);
    }
    store->lines = lines;
    lines[store->rows] = reader->scanner.record.line;
    const bool stored =
        store->libsvm ? put_sparse_row(store, sparse) : put_dense_row(store, reader);
    store->rows++;
    return stored ? KPCA_OK : kpca_out_of_memory(err);
}

/* Removes the column of index 0 if no row used it, and names the columns by their indices. */
static kpca_status finish_sparse(kpca_store *store, kpca_error *err)
{
    store->zero_based = store->columns[1].length > 0;
    if (!store->zero_based) {
        store->width--;
        memmove(store->columns + 1, store->columns + 2,
                (store->width - 1) * sizeof *store->columns);
    }
    kpca_status status = kpca_names_add(&store->names, "label", err);
    for (size_t j = 1; status == KPCA_OK && j < store->width; j++) {
        kpca_stored_column *column = &store->columns[j];

        char name[32];
        (void)snprintf(name, sizeof name, "%zu", j - store->zero_based);
        status = extend(column, store->rows) ? kpca_names_add(&store->names, name, err)
                                             : kpca_out_of_memory(err);
    }
    return status;
}

static kpca_status start(kpca_store *store, const kpca_layout *layout, kpca_error *err)
{
    store->has_header = layout->header_line > 0;
    store->row_names = layout->row_names;
    store->libsvm = layout->libsvm;
    store->delimiter = layout->syntax.delimiter;
    if (!widen(store, layout->libsvm ? 2 : layout->width)) {
        return kpca_out_of_memory(err);
    }
    for (size_t j = 0; j < layout->width; j++) {
        store->columns[j].notation = layout->notations[j];
    }
    return KPCA_OK;
}

static kpca_status load_rows(kpca_store *store, kpca_reader *reader, const kpca_runtime *runtime,
                             kpca_error *err)
{
    const kpca_runtime reading = kpca_runtime_stage(runtime, "reading the table");
    kpca_status status = kpca_reader_next(reader, err);
    while (status == KPCA_OK && !reader->ended) {
        status = put_row(store, reader, err);
        if (store->rows % ROWS_PER_REPORT == 0) {
            kpca_progress(&reading, fmax(0, kpca_source_progress(&reader->scanner.decoder.source)));
        }
        if (status == KPCA_OK) {
            status = kpca_reader_next(reader, err);
        }
    }
    kpca_progress(&reading, 1);
    return status;
}

kpca_status kpca_store_load(kpca_store *store, const char *path, const kpca_dialect *dialect,
                            const kpca_runtime *runtime, kpca_notes *notes, kpca_error *err)
{
    store->file = kpca_file_name(path);
    kpca_reader *reader = NULL;
    kpca_status status = kpca_reader_open(&reader, path, dialect, NULL, err);
    if (status == KPCA_OK) {
        status = start(store, &reader->layout, err);
    }
    if (status == KPCA_OK) {
        status = load_rows(store, reader, runtime, err);
    }
    if (status == KPCA_OK) {
        kpca_reader_add_notes(reader, notes);
        store->names = reader->layout.names;
        reader->layout.names = (kpca_names){0};
    }
    kpca_reader_close(reader);
    return status == KPCA_OK && store->libsvm ? finish_sparse(store, err) : status;
}

void kpca_store_free(kpca_store *store)
{
    for (size_t j = 0; j < store->width; j++) {
        free(store->columns[j].cells);
        kpca_dictionary_free(&store->columns[j].texts);
    }
    free(store->columns);
    free(store->lines);
    kpca_names_free(&store->names);
}
