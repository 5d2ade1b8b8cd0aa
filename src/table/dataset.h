/* A user's table, read whole: training rows, test rows and the coding that made them. */
#ifndef KPCA_TABLE_DATASET_H
#define KPCA_TABLE_DATASET_H

#include "base/matrix.h"
#include "base/notes.h"
#include "base/runtime.h"
#include "table/coding.h"
#include "table/dialect.h"

typedef enum {
    KPCA_TASK_AUTO,
    KPCA_TASK_REGRESS,
    KPCA_TASK_CLASSIFY
} kpca_task_choice;

/* Zero is each field's default. Strings are as the user typed them. */
typedef struct {
    const char *path; /* "-" for stdin */
    kpca_dialect dialect;
    const char *target, *signal;                /* A name or a number from 1. */
    const char *columns, *ignore, *categorical; /* Comma-separated lists of those. */
    kpca_task_choice task;
    bool precomputed;      /* The inputs are a square kernel matrix. */
    const char *test_path; /* Not "-" if the path is. */
    double holdout;        /* In [0, 1); 0 if there is a test path. */
    bool ordered;
    uint64_t seed;
} kpca_dataset_options;

/* Complete rows, all finite, in the file's order and units. */
typedef struct {
    kpca_matrix x;  /* rows x kpca_coding_width */
    double *y;      /* -1 or +1 for two classes, +1 for the label that sorts last */
    double *signal; /* Training rows only; NULL unless asked for. */
    size_t *lines;  /* Where each row starts in its file, from 1. */
} kpca_rows;

typedef struct {
    kpca_coding coding; /* Decided by the training rows alone. */
    kpca_rows train;    /* At least 2 rows and 1 column. */
    kpca_rows test;     /* No rows unless asked for. */
    size_t file_rows;   /* Before any was dropped or held out. */
} kpca_dataset;

/* Adds a note for whatever it drops, leaves out or recodes. Leaves *dataset empty on failure. */
kpca_status kpca_dataset_read(kpca_dataset *dataset, const kpca_dataset_options *options,
                              const kpca_runtime *runtime, kpca_notes *notes, kpca_error *err);
void kpca_dataset_free(kpca_dataset *dataset);

#endif
