#include "report/input.h"

#include "base/matrix.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

typedef void (*block_fn)(void *state, const char *bytes, size_t length);

static int read_blocks(int directory, const char *name, block_fn take, void *state)
{
    /* Without O_NONBLOCK, a named pipe would never open. */
    const int descriptor = openat(directory, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return errno;
    }
    struct stat file;
    int failure = fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) ? 0 : EINVAL;
    for (ssize_t length = -1; length != 0 && !failure;) {
        char block[1 << 15];
        length = read(descriptor, block, sizeof block);
        if (length >= 0) {
            take(state, block, (size_t)length);
        } else if (errno != EINTR) {
            failure = errno;
        }
    }
    (void)close(descriptor);
    return failure;
}

static void add_to_text(void *text, const char *bytes, size_t length)
{
    kpca_text_append(text, bytes, length);
}

int kpca_read_file(int directory, const char *name, kpca_text *contents)
{
    const int failure = read_blocks(directory, name, add_to_text, contents);
    return contents->failed ? ENOMEM : failure;
}

static void add_to_checksum(void *state, const char *bytes, size_t length)
{
    uint32_t *checksum = state;
    *checksum = (uint32_t)crc32_z(*checksum, (const Bytef *)bytes, length);
}

int kpca_file_checksum(int directory, const char *name, uint32_t *checksum)
{
    *checksum = 0;
    return read_blocks(directory, name, add_to_checksum, checksum);
}

bool kpca_file_has_mark(int directory, const char *name, const char *mark, size_t length,
                        size_t within)
{
    const int descriptor = openat(directory, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    char start[8192];
    const ssize_t count = read(descriptor, start, kpca_min(within, sizeof start));
    (void)close(descriptor);
    return count > 0 && memmem(start, (size_t)count, mark, length);
}
