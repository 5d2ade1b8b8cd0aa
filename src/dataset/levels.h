/* When two spellings are one category, and what to say of a new one. */
#ifndef KPCA_DATASET_LEVELS_H
#define KPCA_DATASET_LEVELS_H

#include "base/notes.h"
#include "csv/cell.h"
#include "csv/unicode.h"
#include "csv/wording.h"
#include "dataset/coding.h"

/* What all spellings of the cell's level share: 1, +1 and 1.0 are one, and so are Red and red.
 * Points to `text` or into `buffer`. */
const char *kpca_level_key(const char *text, kpca_notation notation, char buffer[KPCA_PLAIN_SIZE]);

/* The level that is spelled so, or level_count. */
size_t kpca_find_exact_level(const kpca_coded_column *column, const char *text);

/* The same for any spelling. `trained` is the notation of the levels. */
size_t kpca_find_level(const kpca_coded_column *column, kpca_notation trained, const char *text,
                       kpca_notation notation);

/* Categories that the training rows did not have. Start from {0}. */
typedef struct {
    size_t cells;
    kpca_listing examples;
} kpca_unseen;

void kpca_unseen_add(kpca_unseen *unseen, const kpca_coded_column *column, const char *text);
void kpca_unseen_note(const kpca_unseen *unseen, kpca_notes *notes);

#endif
