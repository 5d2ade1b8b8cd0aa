#include "online/archive.h"

#include <stdio.h>

/* Far more rows than any stream has, and exact for every reader of JSON. */
static const uint64_t largest_count = (uint64_t)1 << 53;

static void spell_name(const kpca_archive *archive, const char *name,
                       char full_name[KPCA_ARCHIVE_NAME_SIZE])
{
    (void)snprintf(full_name, KPCA_ARCHIVE_NAME_SIZE, "%s.%s", archive->part, name);
}

/* Returns whether a new *value was loaded. */
static bool archive_integer(kpca_archive *archive, const char *name, uint64_t *value, uint64_t most)
{
    if (archive->status != KPCA_OK) {
        return false;
    }
    char key[KPCA_ARCHIVE_NAME_SIZE];
    spell_name(archive, name, key);
    if (!archive->file) {
        if (json_object_set_new(archive->counts, key, json_integer((json_int_t)*value)) != 0) {
            archive->status = kpca_out_of_memory(archive->err);
        }
        return false;
    }
    const json_t *stored = json_object_get(archive->counts, key);
    *value = (uint64_t)json_integer_value(stored);
    if (!json_is_integer(stored) || *value > most) {
        archive->status = kpca_fail(archive->err, KPCA_ERR_INPUT,
                                    "its count \"%s\" is missing or out of range", key);
    }
    return archive->status == KPCA_OK;
}

void kpca_archive_size(kpca_archive *archive, const char *name, size_t *value, size_t most)
{
    uint64_t copy = *value;
    if (archive_integer(archive, name, &copy, most)) {
        *value = (size_t)copy;
    }
}

void kpca_archive_count(kpca_archive *archive, const char *name, uint64_t *value)
{
    uint64_t copy = *value;
    if (archive_integer(archive, name, &copy, largest_count)) {
        *value = copy;
    }
}

void kpca_archive_matrix(kpca_archive *archive, const char *name, double *values, size_t rows,
                         size_t cols, size_t ld)
{
    if (archive->status != KPCA_OK) {
        return;
    }
    char *full_name = archive->names[archive->array_count];
    spell_name(archive, name, full_name);
    const kpca_view view = {values, rows, cols, ld};
    if (archive->file) {
        archive->status =
            kpca_array_file_read(archive->file, full_name, rows, cols, values, ld, archive->err);
    } else if (kpca_view_is_finite(view)) {
        archive->arrays[archive->array_count++] = (kpca_named_array){full_name, view};
    } else {
        archive->status = kpca_fail(archive->err, KPCA_ERR_NUMERIC,
                                    "the filter has overflowed in %s and cannot be saved; resume "
                                    "from an earlier state, or start a new filter",
                                    full_name);
    }
}

void kpca_archive_vector(kpca_archive *archive, const char *name, double *values, size_t n)
{
    kpca_archive_matrix(archive, name, values, n, 1, n);
}

void kpca_archive_number(kpca_archive *archive, const char *name, double *value)
{
    kpca_archive_vector(archive, name, value, 1);
}
