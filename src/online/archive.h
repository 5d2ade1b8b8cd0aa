/* Each part of a filter lists its state once, in a function that takes an archive. The same
 * function then saves the state or loads it, so the two cannot disagree. */
#ifndef KPCA_ONLINE_ARCHIVE_H
#define KPCA_ONLINE_ARCHIVE_H

#include "base/array_file.h"

enum {
    KPCA_ARCHIVE_ARRAYS = 128,
    KPCA_ARCHIVE_NAME_SIZE = 48
};

/* After a failure `status` stays set and nothing more is done, so check once, at the end. */
typedef struct {
    const kpca_array_file *file; /* Loads from here. NULL to save, which changes no state. */
    json_t *counts;              /* The header's object of whole numbers. */
    const char *part;            /* Entries are named "part.name". */
    kpca_status status;
    kpca_error *err;

    /* What is to be saved. */
    size_t array_count;
    kpca_named_array arrays[KPCA_ARCHIVE_ARRAYS];
    char names[KPCA_ARCHIVE_ARRAYS][KPCA_ARCHIVE_NAME_SIZE];
} kpca_archive;

/* A file's value above `most` is refused and leaves *value as it was, so a size that was archived
 * is safe to use as a later shape. */
void kpca_archive_size(kpca_archive *archive, const char *name, size_t *value, size_t most);
void kpca_archive_count(kpca_archive *archive, const char *name, uint64_t *value);

/* Values that are not finite are refused, in both directions. */
void kpca_archive_matrix(kpca_archive *archive, const char *name, double *values, size_t rows,
                         size_t cols, size_t ld);
void kpca_archive_vector(kpca_archive *archive, const char *name, double *values, size_t n);
void kpca_archive_number(kpca_archive *archive, const char *name, double *value);

#endif
