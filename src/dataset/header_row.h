/* One line, read as if it were the header. */
#ifndef KPCA_DATASET_HEADER_ROW_H
#define KPCA_DATASET_HEADER_ROW_H

#include "dataset/layout.h"

/* Splits the line at `start` into the sample's record, allowing for how people write names. */
kpca_record *kpca_split_names(const kpca_guess *guess, kpca_cursor start);

/* Neighbours that are equal count once, as group names such as "A,A,B,B" do. */
size_t kpca_count_names(const kpca_record *record);

bool kpca_looks_like_units(const kpca_record *record);

/* A placeholder or a mangled number, such as <0.1, 1O or #DIV/0!; not the unit 1/s or Markdown's
 * ---. */
bool kpca_is_failed_value(const char *text);

/* Whether the record names every input of the coding, in any order. `coding` may be NULL. */
bool kpca_has_expected_names(const kpca_coding *coding, const kpca_record *record);

#endif
