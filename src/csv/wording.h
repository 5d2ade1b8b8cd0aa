/* Users' text and lists of it, made short enough for a one-line message. */
#ifndef KPCA_CSV_WORDING_H
#define KPCA_CSV_WORDING_H

#include "base/status.h"

typedef struct {
    char text[256];
} kpca_phrase;

/* A long value loses its end, a long path its start. */
kpca_phrase kpca_quoted(const char *value);
kpca_phrase kpca_file_name(const char *path);

/* "1 row", "2 rows" */
kpca_phrase kpca_counted(size_t count, const char *noun);

/* Items joined by commas, and "and 5 more" for those that do not fit. Start from {0}. */
typedef struct {
    char text[360];
    size_t length, count, shown;
} kpca_listing;

void kpca_listing_add(kpca_listing *listing, const char *format, ...) KPCA_PRINTF(2);

#endif
