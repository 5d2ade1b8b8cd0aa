#include "csv/sheet.h"

#include "base/memory.h"

#include <math.h>

enum {
    KEPT_SPELLINGS = 8, /* Enough for a few class labels to be given back as they were written. */
    MOST_WORDS = 4 * KPCA_MAX_NAMED_LEVELS,
    ROWS_PER_REPORT = 16384
};

kpca_status kpca_sheet_open(kpca_sheet *table, const char *path, const kpca_dialect *dialect,
                            kpca_error *err)
{
    kpca_reader *reader = table->reader = kpca_arena_alloc(&table->arena, 1, sizeof *reader);
    kpca_status status = reader ? kpca_reader_open(reader, path, dialect, &table->expected, err)
                                : kpca_out_of_memory(err);
    if (status == KPCA_OK && dialect->transpose) {
        status = kpca_transpose(reader, err);
    }
    status = status == KPCA_OK ? kpca_reader_start(reader, err) : status;
    if (status != KPCA_OK) {
        return status;
    }
    const kpca_layout *layout = table->layout = &table->reader->layout;
    table->columns = kpca_arena_alloc(&table->arena, layout->width, sizeof *table->columns);
    table->width = table->columns ? layout->width : 0;
    for (size_t j = 0; j < table->width; j++) {
        table->columns[j].notation = layout->columns[j].notation;
        table->columns[j].as_text =
            layout->format != KPCA_FORMAT_PLAIN && layout->columns[j].kind == KPCA_FIELD_WORD;
    }
    return table->columns ? KPCA_OK : kpca_out_of_memory(err);
}

/* Whether the text can be forgotten, because it will hardly be a category or in a message. */
static bool may_drop_text(kpca_sheet_column *column, const kpca_field *field)
{
    const size_t *counts = column->counts;
    if (column->as_text || field->ambiguous ||
        counts[field->kind] <= counts[KPCA_FIELD_WORD] + counts[KPCA_FIELD_QUANTITY]) {
        return false;
    }
    if (field->kind == KPCA_FIELD_DATE) {
        column->bare_dates = column->bare_dates || (counts[KPCA_FIELD_NUMBER] == 0 &&
                                                    column->texts.count > KPCA_MAX_LEVELS);
        return column->bare_dates && field->time_of_day == column->times_of_day;
    }
    return !column->bare_dates && column->spelled_numbers >= KEPT_SPELLINGS;
}

/* Makes the cell refer to the text. */
static void store_text(kpca_sheet *table, kpca_sheet_column *column, size_t row, const char *text)
{
    const size_t number =
        column->overflowed ? 0 : kpca_dictionary_add(&column->texts, text, &table->batch);
    const uint64_t bits = 0x7FF8000000000000U | (number + 1);
    memcpy(&column->cells[row], &bits, sizeof bits);
}

inline kpca_field kpca_sheet_read_field(kpca_sheet *table, size_t position)
{
    kpca_reader *reader = table->reader;
    const char *text = reader->fields[position];
    kpca_field field = kpca_read_field(text, &table->columns[position].notation);
    if (field.kind == KPCA_FIELD_MISSING && *text && reader->layout.format == KPCA_FORMAT_ARFF &&
        reader->layout.columns[position].kind == KPCA_FIELD_WORD) {
        field.kind = KPCA_FIELD_WORD; /* ARFF has its own mark, so NA may be a level. */
    }
    if (reader->missing.count > 0 && kpca_is_missing_code(&reader->missing, text, &field)) {
        field.kind = KPCA_FIELD_MISSING;
    }
    if (field.kind != KPCA_FIELD_MISSING && field.kind != KPCA_FIELD_WORD) {
        reader->sums[position].sum += field.value;
        reader->sums[position].count++;
    }
    return field;
}

static void put_cell(kpca_sheet *table, size_t position)
{
    kpca_sheet_column *column = &table->columns[position];
    const size_t row = table->rows, known = column->texts.count;
    if (column->overflowed) {
        store_text(table, column, row, "");
        return;
    }
    const kpca_field field = kpca_sheet_read_field(table, position);
    column->counts[field.kind]++;
    if (field.kind == KPCA_FIELD_DATE && !column->bare_dates) {
        column->times += field.time_of_day;
        column->times_of_day = 2 * column->times > column->counts[KPCA_FIELD_DATE];
    }
    if (field.kind == KPCA_FIELD_MISSING || may_drop_text(column, &field)) {
        column->cells[row] = field.kind == KPCA_FIELD_MISSING ? NAN : field.value;
        return;
    }
    store_text(table, column, row, table->reader->fields[position]);
    column->spelled_numbers += field.kind == KPCA_FIELD_NUMBER && column->texts.count > known;
    column->overflowed =
        known >= MOST_WORDS && !column->as_text && 2 * column->counts[KPCA_FIELD_WORD] > row;
}

static bool grow(kpca_sheet *table)
{
    table->capacity += table->capacity / 2 + 16;
    for (size_t j = 0; j < table->width; j++) {
        kpca_sheet_column *column = &table->columns[j];
        double *cells =
            kpca_realloc(column->cells, column->skipped ? 1 : table->capacity, sizeof *cells);
        if (!cells) {
            return false;
        }
        column->cells = cells;
    }
    size_t *lines = kpca_realloc(table->lines, table->capacity, sizeof *lines);
    table->lines = lines ? lines : table->lines;
    return lines != NULL;
}

kpca_status kpca_sheet_add_row(kpca_sheet *table, kpca_error *err)
{
    if (table->rows == table->capacity && !grow(table)) {
        return kpca_out_of_memory(err);
    }
    for (size_t j = 0; j < table->width; j++) {
        if (!table->columns[j].skipped) {
            put_cell(table, j);
        }
    }
    table->lines[table->rows++] = table->reader->line;
    return kpca_arena_status(&table->batch, err);
}

kpca_status kpca_sheet_load(kpca_sheet *table, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_reader *reader = table->reader;
    kpca_status status = KPCA_OK;
    while (status == KPCA_OK && (status = kpca_reader_next(reader, true, err)) == KPCA_OK &&
           reader->fields) {
        status = kpca_check_size(&reader->input, table->rows + 1, table->width, err);
        if (status == KPCA_OK) {
            status = kpca_sheet_add_row(table, err);
        }
        if (runtime && table->rows % ROWS_PER_REPORT == 0) {
            kpca_progress(runtime, fmax(0, kpca_reader_progress(reader)));
        }
    }
    return status;
}

void kpca_sheet_clear(kpca_sheet *table)
{
    table->rows = 0;
    kpca_arena_free(&table->batch);
    for (size_t j = 0; j < table->width; j++) {
        kpca_sheet_column *column = &table->columns[j];
        *column = (kpca_sheet_column){.cells = column->cells,
                                      .notation = column->notation,
                                      .skipped = column->skipped,
                                      .as_text = column->as_text};
    }
}

void kpca_sheet_free(kpca_sheet *table)
{
    for (size_t j = 0; j < table->width; j++) {
        free(table->columns[j].cells);
    }
    free(table->lines);
    if (table->reader) {
        kpca_reader_close(table->reader);
    }
    kpca_arena_free(&table->batch);
    kpca_arena_free(&table->arena);
    *table = (kpca_sheet){0};
}

void kpca_sheet_spell(kpca_sheet *table, size_t position)
{
    kpca_sheet_column *column = &table->columns[position];
    for (size_t i = 0; i < table->rows; i++) {
        if (isnan(column->cells[i])) {
            continue;
        }
        char digits[KPCA_NUMBER_SIZE];
        (void)kpca_format_number(column->cells[i], digits);
        char *point = strchr(digits, '.');
        if (point && column->notation.decimal == ',') {
            *point = ',';
        }
        store_text(table, column, i, digits);
    }
}
