/* The one way from a table's cells to matrices: for training rows, test rows and new rows alike. */
#ifndef KPCA_DATASET_ENCODER_H
#define KPCA_DATASET_ENCODER_H

#include "csv/sheet.h"
#include "csv/unicode.h"
#include "dataset/dataset.h"

/* Rows or columns of a table. Start from {0}. */
typedef struct {
    size_t *items;
    size_t count;
} kpca_list;

/* Removes the rows that lack a value in the column, and returns how many of the table's rows do. */
size_t kpca_drop_missing(kpca_list *rows, const kpca_sheet *table, size_t position);

/* The columns that an option names, each once and in its order: one column, or a list with ranges.
 * `text` may be NULL. The table owns the items. */
kpca_status kpca_find_columns(kpca_list *columns, kpca_sheet *table, const char *option,
                              const char *text, bool is_list, kpca_notes *notes, kpca_error *err);

/* What the spellings of one level share. Red, RED and red. are similar, as are 1, +1 and 1.0. Only
 * loosely alike are m and M, or 1.1 and 1.10. Points to `text` or into `buffer`. */
const char *kpca_level_key(const char *text, kpca_notation notation, kpca_likeness likeness,
                           char buffer[KPCA_KEY_SIZE]);

/* Interprets a column as categories: alike texts get one number, from 0 and below texts.count. */
kpca_status kpca_number_levels(kpca_sheet *table, size_t position, kpca_likeness likeness,
                               kpca_error *err);

/* Interprets a column as the numbers or dates that `coded` describes. Fails at the first cell that
 * is neither that nor missing; the values are then infinite at all such cells. */
kpca_status kpca_read_numbers(kpca_sheet *table, size_t position, const kpca_coded_column *coded,
                              const char *remedy, kpca_error *err);

/* Cells that deserve a note. */
typedef struct {
    size_t cells, first_line;
    kpca_listing examples;
} kpca_odd_cells;

typedef struct {
    const kpca_coding *coding;
    kpca_sheet *table;
    const size_t *sources; /* From kpca_match_columns; NULL for the training file. */
    kpca_index *levels;
    kpca_odd_cells respelled, unseen_levels, unseen_classes, unreadable;
} kpca_encoder;

/* Finds a new file's column for each input and target; KPCA_NOT_FOUND for a target that it lacks.
 * The table owns *sources. */
kpca_status kpca_match_columns(size_t **sources, const kpca_coding *coding, kpca_sheet *table,
                               kpca_notes *notes, kpca_error *err);

/* The encoder lasts as long as the table. */
kpca_status kpca_encoder_start(kpca_encoder *encoder, const kpca_coding *coding, kpca_sheet *table,
                               const size_t *sources, kpca_error *err);

/* Fills x, y and the lines, with NaN for what is missing. With `last_use`, each input's cells are
 * freed once copied, so the table is never in memory twice. Free the rows' arena also after a
 * failure. */
kpca_status kpca_encode(kpca_encoder *encoder, const kpca_list *list, bool last_use,
                        kpca_rows *rows, kpca_error *err);

/* The rows' values in an interpreted column, which may be NULL for one that the file lacks. */
void kpca_copy_values(double *out, const kpca_sheet_column *column, const kpca_list *rows);

void kpca_encoder_add_notes(const kpca_encoder *encoder, kpca_notes *notes);

/* The rows of the file that --test names that have what training needed. */
kpca_status kpca_read_test_file(kpca_rows *rows, const kpca_dataset_options *options,
                                const kpca_coding *coding, kpca_notes *notes, kpca_error *err);

#endif
