/* Whether a stored column holds numbers, dates or categories. */
#ifndef KPCA_DATASET_TYPING_H
#define KPCA_DATASET_TYPING_H

#include "dataset/store.h"

/* Sets the kind and converts the cells. A few words among numbers are a failure, never a reason
 * for categories. Does nothing to a column that is typed. */
kpca_status kpca_type_column(kpca_store *store, size_t position, kpca_error *err);

/* How the file spells a value of a typed column. May point into `buffer`. */
const char *kpca_spelling(const kpca_stored_column *column, double value,
                          char buffer[KPCA_NUMBER_SIZE]);

#endif
