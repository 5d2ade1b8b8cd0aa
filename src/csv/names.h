/* The names of a file's columns, each made unique, to be found exactly or in any case. */
#ifndef KPCA_CSV_NAMES_H
#define KPCA_CSV_NAMES_H

#include "csv/dictionary.h"
#include "csv/wording.h"

/* Start from {0}. */
typedef struct {
    kpca_dictionary exact; /* Numbered by position. */
    kpca_dictionary folded;
    size_t *folded_positions; /* KPCA_NOT_FOUND where several names fold alike. */
    size_t capacity;
    kpca_text scratch;
} kpca_names;

/* The third column is called "column 3" if it has no name, and "a (3)" if "a" is taken. */
kpca_status kpca_names_add(kpca_names *names, const char *name, kpca_error *err);
void kpca_names_free(kpca_names *names);

/* A position or KPCA_NOT_FOUND. */
size_t kpca_names_find(kpca_names *names, const char *name);

bool kpca_name_is_made_up(const kpca_names *names, size_t position);
kpca_listing kpca_names_list(const kpca_names *names);

static inline const char *kpca_name_at(const kpca_names *names, size_t position)
{
    return kpca_dictionary_at(&names->exact, position);
}

#endif
