/* A file or stdin as bytes, inflated if it is gzip. */
#ifndef KPCA_CSV_SOURCE_H
#define KPCA_CSV_SOURCE_H

#include "csv/wording.h"

#include <zlib.h>

typedef struct {
    gzFile file;
    kpca_phrase name; /* For messages. */
    uint64_t bytes;   /* Read so far, after inflating. */
    double size;      /* On disk; 0 for a pipe. */
} kpca_source;

kpca_status kpca_source_open(kpca_source *source, const char *path, kpca_error *err);

/* *got < size only at the end. */
kpca_status kpca_source_read(kpca_source *source, char *buffer, size_t size, size_t *got,
                             kpca_error *err);

/* The share read so far; NaN where the size is unknown. */
double kpca_source_progress(const kpca_source *source);
void kpca_source_close(kpca_source *source);

#endif
