/* The container of every file that the library stores:
 *
 *     a line of magic and version, such as "kpca-repro model 2\n"
 *     the header: one line of JSON, whose "arrays" lists each array's "name" and "shape"
 *     the arrays in that order: little-endian IEEE doubles, column-major
 *     the CRC-32 of all that, in 4 little-endian bytes
 *
 * Readers find arrays by name and ignore the rest, so adding one needs no new version. */
#ifndef KPCA_BASE_ARRAY_FILE_H
#define KPCA_BASE_ARRAY_FILE_H

#include "base/matrix.h"

#include <jansson.h>

/* A kind of file, and the words for it in messages. */
typedef struct {
    const char *magic;      /* "kpca-repro model " */
    int version;            /* The one that is written, and the newest that is read. */
    int first_with_names;   /* Earlier versions have no list; see kpca_array_file_values. */
    bool allows_non_finite; /* Otherwise reading an array that holds NaN or infinity fails. */
    const char *noun;       /* "model" */
    const char *writer;     /* "`fit --model`" */
    const char *remedy;     /* "fit again" */
} kpca_file_format;

/* ---- Writing. Arrays go from where they stand to the destination, with no copy between. ---- */

typedef struct {
    const char *name;
    kpca_view values;
} kpca_named_array;

typedef struct {
    json_t *header; /* Borrowed; NULL reports a failed allocation. "written_by" is added. */
    const kpca_named_array *arrays;
    size_t count;
} kpca_file_contents;

/* Replaces `path` atomically. */
kpca_status kpca_array_file_save(const kpca_file_format *format, kpca_file_contents contents,
                                 const char *path, kpca_error *err);

/* Sets *length to the file's size, and writes it to `buffer` unless that is NULL. A smaller
 * `capacity` is KPCA_ERR_USAGE. */
kpca_status kpca_array_file_to_bytes(const kpca_file_format *format, kpca_file_contents contents,
                                     void *buffer, size_t capacity, size_t *length,
                                     kpca_error *err);

/* ---- Reading. The input is untrusted. ---- */

/* A file whose checksum is right, and whose list of arrays accounts for all its values. */
typedef struct {
    const kpca_file_format *format;
    int version;
    const json_t *header;
    const char *values; /* Not aligned. */
    size_t count;       /* Of doubles, in all arrays. */
} kpca_array_file;

/* Builds `result` from a file that lives only during the call. A failure's message is a clause,
 * such as "its rank is negative": the loader puts the file's name before it and the remedy after.
 * The functions below fail in that form. */
typedef kpca_status (*kpca_file_reader)(void *result, const kpca_array_file *file, kpca_error *err);

kpca_status kpca_array_file_load(const kpca_file_format *format, const char *path,
                                 kpca_file_reader read, void *result, kpca_error *err);
kpca_status kpca_array_file_from_bytes(const kpca_file_format *format, const void *bytes,
                                       size_t length, kpca_file_reader read, void *result,
                                       kpca_error *err);

/* Whether the file has this array, and its shape if so. Each side is at most INT_MAX. An empty
 * array may claim any length for its other side, so do not allocate by that alone. */
bool kpca_array_file_shape(const kpca_array_file *file, const char *name, size_t *rows,
                           size_t *cols);

/* Copies an array that must have this shape to out, whose columns are `ld` apart. */
kpca_status kpca_array_file_read(const kpca_array_file *file, const char *name, size_t rows,
                                 size_t cols, double *out, size_t ld, kpca_error *err);

/* An array of any shape as a new matrix, which is empty after a failure. */
kpca_status kpca_array_file_matrix(const kpca_array_file *file, const char *name, kpca_matrix *m,
                                   kpca_error *err);

/* Copies values by their position, for a version that has no list of arrays. */
kpca_status kpca_array_file_values(const kpca_array_file *file, size_t first, size_t count,
                                   double *out, kpca_error *err);

#endif
