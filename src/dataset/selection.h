/* Which of a table's columns and rows make the dataset. dataset.c runs the steps in this order. */
#ifndef KPCA_DATASET_SELECTION_H
#define KPCA_DATASET_SELECTION_H

#include "dataset/encoder.h"

typedef enum {
    KPCA_ROLE_INPUT,
    KPCA_ROLE_TARGET,
    KPCA_ROLE_SIGNAL,
    KPCA_ROLE_IGNORED, /* Also the colour and the group, unless they have another role. */

    /* Left out with a note. */
    KPCA_ROLE_UNDECLARED,
    KPCA_ROLE_EMPTY,
    KPCA_ROLE_ROW_NUMBERS,
    KPCA_ROLE_IDENTIFIER,
    KPCA_ROLE_CONSTANT
} kpca_role;

/* What the training rows hold in a typed column. */
typedef struct {
    size_t values, levels; /* Levels of a category only. */
    double low, high;
    bool whole;    /* All values are integers. */
    bool constant; /* Up to rounding. */
} kpca_spread;

typedef struct {
    kpca_role role;
    bool chosen, categorical; /* --columns or --categorical names it. */
    kpca_spread spread;       /* Of an input or a target, once it is screened. */
    kpca_coded_column coded;  /* Has no name until the column is typed. */
} kpca_selected_column;

typedef struct {
    const kpca_dataset_options *options;
    const kpca_runtime *runtime;
    kpca_notes *notes;
    kpca_dataset *dataset; /* What the last steps fill; NULL for a live stream. */
    kpca_coding *coding;   /* Its arena holds the strings of the coded columns. */
    kpca_sheet *table;     /* Its arena holds all that follows. */
    kpca_selected_column *columns;
    kpca_list targets, signal, color, group; /* Columns; the last three have at most one. */
    size_t *groups;                          /* Of each row, if there is a group column. */
    kpca_list train, test;                   /* Rows, rising. */
    kpca_listing incomplete;                 /* The columns whose missing values cost rows. */
    size_t *counters;
} kpca_selection;

/* Zeros for a step to count with: one for each row, level or group, but never more than rows. */
static inline size_t *kpca_counters(const kpca_selection *s, size_t count)
{
    return memset(s->counters, 0, count * sizeof *s->counters);
}

/* Follows the options and the file's declarations. This runs before the rows are read, to say which
 * columns keep their text, and again afterwards, when the empty ones are known. */
kpca_status kpca_assign_roles(kpca_selection *s, kpca_error *err);

kpca_status kpca_find_groups(kpca_selection *s, kpca_error *err);

/* These type the inputs, leave some out, and fill train and test: of a table, or of a kernel. */
kpca_status kpca_screen_table(kpca_selection *s, kpca_error *err);
kpca_status kpca_screen_kernel(kpca_selection *s, kpca_error *err);

/* Decides by the training rows whether the target holds classes, and sets their labels. */
kpca_status kpca_choose_task(kpca_selection *s, kpca_error *err);

/* Tells which rows and columns were left out, recoded or look suspicious. */
void kpca_note_selection(const kpca_selection *s);

/* Fills the coding with the inputs, the targets and the form of the file. */
kpca_status kpca_build_coding(kpca_selection *s, kpca_error *err);

/* What the steps share. */

/* Describes the column in `coded`, and interprets it. */
kpca_status kpca_type_column(kpca_selection *s, size_t position, kpca_coded_column *coded,
                             kpca_error *err);

/* For a column that kpca_number_levels has numbered, sets the levels that the training rows have,
 * each in its commonest spelling. The cells of those rows then have their level's number. */
kpca_status kpca_collect_levels(kpca_selection *s, kpca_coded_column *coded, bool classes,
                                kpca_error *err);

/* Removes from `train` the rows that lack a target, the signal or, if `inputs`, an input, and moves
 * the holdout to `test`. */
kpca_status kpca_drop_and_split(kpca_selection *s, bool inputs, kpca_error *err);

kpca_spread kpca_measure_spread(const kpca_selection *s, size_t position);

/* Whether a category hardly repeats, as identifiers and free text do. */
bool kpca_identifies_rows(const kpca_spread *spread);

/* Whether the column's numbers rise by one from row to row. */
bool kpca_counts_up(const kpca_selection *s, size_t position);

kpca_listing kpca_list_role(const kpca_selection *s, kpca_role role);

#endif
