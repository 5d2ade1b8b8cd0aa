/* Rows of a file in memory, column by column, at eight bytes a cell. */
#ifndef KPCA_CSV_SHEET_H
#define KPCA_CSV_SHEET_H

#include "base/runtime.h"
#include "csv/reader.h"

#include <string.h>

/* A cell is NaN if it is missing, a NaN that refers to one of the column's texts, or bare: a value
 * whose text was dropped. Only cells of the column's usual kind are bare, after the first few. */
typedef struct {
    double *cells;
    kpca_dictionary texts;           /* Whoever interprets the column sets each text's value. */
    size_t counts[KPCA_FIELD_KINDS]; /* Of the cells, as they first read. */
    size_t spelled_numbers, times;   /* Numbers among the texts; dates without a day. */
    bool bare_dates;                 /* Else what is bare is a number. */
    bool times_of_day;               /* Those prevail among the dates. */
    bool overflowed; /* Too many words for any use; the later cells are not told apart. */
    kpca_notation notation;

    /* For the caller to set before any row is added. */
    bool skipped; /* It has no cells. */
    bool as_text; /* No cell goes bare. */
} kpca_sheet_column;

/* Start from {0}. */
typedef struct {
    kpca_expectation expected; /* For the caller to set first. */
    kpca_arena arena;          /* For whatever lasts as long as this sheet. */
    kpca_arena batch;          /* For what lasts as long as its rows, such as their texts. */
    kpca_reader *reader;
    const kpca_layout *layout;
    kpca_sheet_column *columns;
    size_t width, rows, capacity;
    size_t *lines;
} kpca_sheet;

/* Reads up to the first row. Free the table also after a failure. */
kpca_status kpca_sheet_open(kpca_sheet *table, const char *path, const kpca_dialect *dialect,
                            kpca_error *err);

/* One field of the reader's current row, where the file's codes count as missing. */
kpca_field kpca_sheet_read_field(kpca_sheet *table, size_t position);

/* Adds the reader's current row; adds all its remaining rows; forgets the rows. */
kpca_status kpca_sheet_add_row(kpca_sheet *table, kpca_error *err);
kpca_status kpca_sheet_load(kpca_sheet *table, const kpca_runtime *runtime, kpca_error *err);
void kpca_sheet_clear(kpca_sheet *table);
void kpca_sheet_free(kpca_sheet *table);

/* Gives each bare cell a text: its value in digits. Check the batch's arena afterwards. */
void kpca_sheet_spell(kpca_sheet *table, size_t position);

/* The text that a cell refers to, or KPCA_NOT_FOUND. A quiet NaN has 51 bits to spare; the low 32
 * hold the text's number plus 1. */
static inline size_t kpca_text_of_cell(double cell)
{
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    return bits >> 32 == 0x7FF80000U ? (size_t)(bits & UINT32_MAX) - 1 : KPCA_NOT_FOUND;
}

/* Of a column that has been interpreted; NaN if it is missing. */
static inline double kpca_value_at(const kpca_sheet_column *column, size_t row)
{
    const size_t text = kpca_text_of_cell(column->cells[row]);
    return text == KPCA_NOT_FOUND ? column->cells[row] : column->texts.entries[text].value;
}

static inline kpca_phrase kpca_sheet_name(const kpca_sheet *table, size_t position)
{
    return kpca_quoted(kpca_name_at(&table->layout->names, position));
}

#endif
