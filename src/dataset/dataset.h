/* A user's table, read whole: training rows, test rows and the coding that made them. */
#ifndef KPCA_DATASET_DATASET_H
#define KPCA_DATASET_DATASET_H

#include "base/notes.h"
#include "base/runtime.h"
#include "dataset/coding.h"

typedef enum {
    KPCA_TASK_AUTO,
    KPCA_TASK_REGRESS,
    KPCA_TASK_CLASSIFY
} kpca_task_choice;

/* Zero is each field's default. Strings are as the user typed them: a column is a name or a number
 * from 1, and a list has columns and ranges between commas. */
typedef struct {
    const char *path; /* "-" for stdin */
    kpca_dialect dialect;

    /* At most one of these three. */
    const char *target;
    const char *targets; /* A list of numeric columns, kept in its order. */
    bool no_target;

    const char *signal, *color, *group;         /* Columns that are not inputs. */
    const char *columns, *ignore, *categorical; /* Lists; a kernel matrix has no categories. */
    kpca_task_choice task;
    bool impute;           /* Rows with missing inputs stay; not for a kernel matrix. */
    bool precomputed;      /* The inputs are a square kernel matrix. */
    const char *test_path; /* Not "-" if the path is. */
    double holdout;        /* In [0, 1); 0 if there is a test path. */
    bool ordered;
    uint64_t seed;
} kpca_dataset_options;

/* Rows in the file's order and units. */
typedef struct {
    /* rows x kpca_coding_width. With `impute`, a missing input is NaN in all of its columns. A
     * category that training did not see is all zeros. */
    kpca_matrix x;

    /* rows x targets, all finite. Classes are numbered from 0 in the order of the target's levels;
     * a test row of a class that training did not see has the number level_count. */
    kpca_matrix y;

    size_t *lines; /* Where each row starts in its file, from 1. */

    /* These are for training rows only, and NULL unless asked for. */
    double *signal;
    double *color;  /* Numbers, or level numbers; NaN where it is missing. */
    size_t *groups; /* From 0, in order of appearance. A row without a value is a group alone. */
    size_t group_count;

    kpca_arena arena; /* Holds all of these. */
} kpca_rows;

typedef struct {
    kpca_coding coding;      /* Decided by the training rows alone. */
    kpca_coded_column color; /* Its name, kind and labels; all zero unless asked for. */
    kpca_rows train;         /* At least 2 rows and 1 column. */
    kpca_rows test;          /* No rows unless asked for. */
    size_t file_rows;        /* Before any was dropped or held out. */
} kpca_dataset;

/* Adds a note for whatever it drops, leaves out or recodes. Leaves *dataset empty on failure. */
kpca_status kpca_dataset_read(kpca_dataset *dataset, const kpca_dataset_options *options,
                              const kpca_runtime *runtime, kpca_notes *notes, kpca_error *err);
void kpca_dataset_free(kpca_dataset *dataset);

#endif
