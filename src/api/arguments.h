/* Taking over what a caller of the public API passes. */
#ifndef KPCA_API_ARGUMENTS_H
#define KPCA_API_ARGUMENTS_H

#include "base/arena.h"

/* The size of a struct up to and including one field. */
#define KPCA_SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof((type *)NULL)->field)

/* Copies a struct that begins with `size` over `known`, which holds the defaults. An older caller's
 * struct is shorter, though never shorter than `first_size`, and the rest keeps its defaults. A
 * newer caller's is longer, and is accepted if the fields that this library lacks are all zero. */
kpca_status kpca_read_struct(void *known, size_t known_size, size_t first_size, const void *given,
                             const char *type_name, kpca_error *err);

/* A caller's array as a view: of the array itself if it is column-major, or else of a copy. Check
 * the arena's status before using it. */
kpca_view kpca_read_array(kpca_arena *arena, const double *values, size_t rows, size_t cols,
                          bool column_major);
void kpca_write_array(kpca_view values, bool column_major, double *out);

#endif
