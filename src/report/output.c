#include "report/output.h"

#include "base/matrix.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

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
    out->checksum = (uint32_t)crc32_z(out->checksum, (const Bytef *)out->buffer, out->used);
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
