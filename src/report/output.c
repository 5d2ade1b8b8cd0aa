#include "report/output.h"

#include "base/matrix.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static void add_to_checksum(void *state, const char *bytes, size_t length)
{
    uint32_t *checksum = state;
    *checksum = (uint32_t)crc32(*checksum, (const Bytef *)bytes, (uInt)length);
}

void kpca_output_open(kpca_output *out, int directory, const char *name,
                      const volatile sig_atomic_t *interrupted)
{
    out->descriptor = openat(directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    out->failure = out->descriptor < 0 ? errno : 0;
    out->interrupted = interrupted;
    out->checksum = 0;
    out->used = 0;
}

static void flush(kpca_output *out)
{
    add_to_checksum(&out->checksum, out->buffer, out->used);
    for (size_t done = 0; done < out->used && !out->failure;) {
        const ssize_t written = write(out->descriptor, out->buffer + done, out->used - done);
        if (out->interrupted && *out->interrupted) {
            out->failure = EINTR;
        } else if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            out->failure = errno;
        }
    }
    out->used = 0;
}

void kpca_output_write(kpca_output *out, const char *bytes, size_t length)
{
    while (length > 0 && !out->failure) {
        const size_t part = kpca_min(length, sizeof out->buffer - out->used);
        memcpy(out->buffer + out->used, bytes, part);
        out->used += part;
        bytes += part;
        length -= part;
        if (out->used == sizeof out->buffer) {
            flush(out);
        }
    }
}

int kpca_output_close(kpca_output *out)
{
    flush(out);
    if (out->descriptor >= 0 && close(out->descriptor) != 0 && !out->failure) {
        out->failure = errno;
    }
    return out->failure;
}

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

int kpca_file_checksum(int directory, const char *name, uint32_t *checksum)
{
    *checksum = 0;
    return read_blocks(directory, name, add_to_checksum, checksum);
}
