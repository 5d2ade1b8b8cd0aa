/* Where a new file has the columns of a coding. */
#ifndef KPCA_DATASET_MATCHING_H
#define KPCA_DATASET_MATCHING_H

#include "dataset/reader.h"

/* Writes the file's column for each input and then for the target, which alone may be
 * KPCA_NOT_FOUND. For LIBSVM an input's column is its index. */
kpca_status kpca_match_columns(kpca_reader *reader, const kpca_coding *coding, size_t *columns,
                               kpca_notes *notes, kpca_error *err);

/* The LIBSVM index that stands for the training file's first column beside the target. */
size_t kpca_first_index(const kpca_layout *layout, const kpca_coding *coding);

#endif
