/* Which of a store's columns and rows make the dataset. The steps run in this order. */
#ifndef KPCA_DATASET_PLAN_H
#define KPCA_DATASET_PLAN_H

#include "dataset/dataset.h"
#include "dataset/row_stream.h"
#include "dataset/store.h"

typedef struct {
    size_t *rows; /* Of the store, rising. */
    size_t count;
} kpca_row_list;

typedef struct {
    kpca_store store;
    const kpca_dataset_options *options;
    kpca_notes *notes;
    size_t target, signal; /* signal is KPCA_NOT_FOUND unless asked for. */
    kpca_row_list train, test;
    kpca_listing blamed; /* The columns whose missing values cost rows. */
} kpca_plan;

/* Follows --target, --signal, --columns, --ignore and --categorical. */
kpca_status kpca_assign_roles(kpca_plan *plan, kpca_error *err);

/* These type the inputs, leave some out, and fill train and test; the second for a kernel matrix.
 */
kpca_status kpca_screen_table(kpca_plan *plan, kpca_error *err);
kpca_status kpca_screen_kernel(kpca_plan *plan, kpca_error *err);

/* For two classes, makes `coded` a category and gives the stored value that is coded +1. */
kpca_status kpca_choose_task(const kpca_plan *plan, kpca_coded_column *coded, double *positive,
                             kpca_error *err);

/* Uses up the store's cells. Free the dataset also after a failure. */
kpca_status kpca_encode(kpca_plan *plan, kpca_dataset *dataset, kpca_error *err);

/* What the steps share. */

/* Puts every row in `train`. */
kpca_status kpca_start_with_all_rows(kpca_plan *plan, kpca_error *err);

/* Removes from `train` the rows that lack the target, the signal or, if `inputs`, an input, and
 * moves the holdout to `test`. */
kpca_status kpca_drop_and_split(kpca_plan *plan, bool inputs, kpca_error *err);
void kpca_note_dropped(const kpca_plan *plan);

/* For each text of a category, whether one of the rows has it; NULL if memory runs out. */
bool *kpca_levels_in(const kpca_stored_column *column, const kpca_row_list *list, size_t *count);

kpca_status kpca_check_cells(const char *file, size_t rows, size_t width, kpca_error *err);
bool kpca_counts_up(const kpca_stored_column *column);
void kpca_note_left_out(const kpca_plan *plan);

kpca_status kpca_row_stream_require_target(kpca_row_stream *stream, kpca_error *err);

/* Fills `rows` from the file that --test names. Free them also after a failure. */
kpca_status kpca_read_test_file(kpca_rows *rows, const kpca_dataset_options *options,
                                const kpca_coding *coding, kpca_notes *notes, kpca_error *err);

#endif
