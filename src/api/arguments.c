#include "api/arguments.h"

#include <string.h>

enum {
    LARGEST_STRUCT = 1024 /* A size past this was never set. */
};

kpca_status kpca_read_struct(void *known, size_t known_size, size_t first_size, const void *given,
                             const char *type_name, kpca_error *err)
{
    const size_t size = *(const size_t *)given;
    if (size < first_size || size > LARGEST_STRUCT || size % sizeof size != 0) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "the %s is not initialized; its size field must hold its sizeof",
                         type_name);
    }
    for (size_t k = known_size; k < size; k++) {
        if (((const unsigned char *)given)[k] != 0) {
            return kpca_fail(err, KPCA_ERR_USAGE,
                             "the %s sets a field from a later libkpca than " KPCA_VERSION
                             "; upgrade the library",
                             type_name);
        }
    }
    memcpy(known, given, kpca_min(size, known_size));
    *(size_t *)known = known_size;
    return KPCA_OK;
}

kpca_view kpca_read_array(kpca_arena *arena, const double *values, size_t rows, size_t cols,
                          bool column_major)
{
    if (column_major || cols <= 1) {
        return (kpca_view){.data = values, .rows = rows, .cols = cols, .ld = rows};
    }
    /* A row-major array is the transpose of a column-major one. */
    const kpca_view transposed = {.data = values, .rows = cols, .cols = rows, .ld = cols};
    const kpca_matrix copy = kpca_arena_matrix(arena, rows, cols);
    if (!arena->failed) {
        kpca_view_transpose_to(transposed, copy.data, rows);
    }
    return kpca_view_of(&copy);
}

void kpca_write_array(kpca_view values, bool column_major, double *out)
{
    if (column_major) {
        kpca_view_copy_to(values, out, values.rows);
    } else {
        kpca_view_transpose_to(values, out, values.cols);
    }
}
