#include "support/scratch.h"

#include "support/check.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct kept_block {
    struct kept_block *next;
    char bytes[];
} kept_block;

static char folder[PATH_MAX];
static kept_block *kept;

static char *keep(size_t size)
{
    kept_block *block = calloc(1, sizeof *block + size);
    if (!block) {
        abort();
    }
    block->next = kept;
    kept = block;
    return block->bytes;
}

int scratch_setup(void **state)
{
    (void)state;
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/kpca-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(folder) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info;
    (void)type;
    (void)walk;
    return remove(path);
}

int scratch_teardown(void **state)
{
    (void)state;
    while (kept) {
        kept_block *next = kept->next;
        free(kept);
        kept = next;
    }
    return nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    const size_t size = strlen(folder) + strlen(name) + 2;
    char *path = keep(size);
    (void)snprintf(path, size, "%s/%s", folder, name);
    return path;
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t length)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_write(const char *name, const char *text)
{
    return scratch_write_bytes(name, text, strlen(text));
}

char *scratch_read(const char *path, size_t *length)
{
    struct stat info = {0};
    if (stat(path, &info) != 0) {
        fail_msg("%s does not exist", path);
    }
    const size_t size = (size_t)info.st_size;
    char *bytes = keep(size + 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    if (length) {
        *length = size;
    }
    return bytes;
}
