#include "csv/scanner.h"

#include "base/matrix.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static kpca_status cannot_read(const kpca_source *source, kpca_error *err)
{
    char reason[128];
    return kpca_fail(err, KPCA_ERR_IO, "cannot read %s: %s", source->name.text,
                     strerror_r(errno, reason, sizeof reason));
}

/* Adds to the raw bytes, which must start at the buffer's start. */
static kpca_status read_raw(kpca_source *source, int timeout, kpca_error *err)
{
    z_stream *stream = &source->stream;
    stream->next_in = source->raw;
    source->paused = poll(&(struct pollfd){source->descriptor, POLLIN, 0}, 1, timeout) == 0;
    if (source->paused) {
        return KPCA_OK;
    }
    const ssize_t count = read(source->descriptor, source->raw + stream->avail_in,
                               sizeof source->raw - stream->avail_in);
    if (count < 0) {
        return errno == EINTR || errno == EAGAIN ? KPCA_OK : cannot_read(source, err);
    }
    source->last_read = (size_t)count;
    source->position += (double)count;
    stream->avail_in += (unsigned)count;
    return KPCA_OK;
}

kpca_status kpca_source_open(kpca_source *source, const char *path, kpca_error *err)
{
    source->name = kpca_file_name(path);
    source->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    if (source->descriptor < 0 || fstat(source->descriptor, &facts) != 0) {
        return cannot_read(source, err);
    }
    source->size = S_ISREG(facts.st_mode) ? (double)facts.st_size : 0;

    /* Four bytes show gzip and every byte-order mark. A first line may be shorter. */
    kpca_status status = KPCA_OK;
    source->last_read = 1;
    while (status == KPCA_OK && source->last_read > 0 && source->stream.avail_in < 4 &&
           !memchr(source->raw, '\n', 4)) {
        status = read_raw(source, KPCA_FOREVER, err);
    }
    source->compressed = source->raw[0] == 0x1F && source->raw[1] == 0x8B;
    if (source->compressed && inflateInit2(&source->stream, 16 + MAX_WBITS) != Z_OK) {
        return kpca_out_of_memory(err);
    }
    return status;
}

/* A gzip file may have several members, and zeros after each. */
static kpca_status inflate_raw(kpca_source *source, kpca_error *err)
{
    z_stream *stream = &source->stream;
    for (; source->member_ended && stream->avail_in > 0 && *stream->next_in == 0;
         stream->next_in++) {
        stream->avail_in--;
    }
    if (source->member_ended && stream->avail_in == 0) {
        source->ended = source->last_read == 0;
        return KPCA_OK;
    }
    if (source->member_ended && (*stream->next_in != 0x1F || inflateReset(stream) != Z_OK)) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: plain data follows the gzip data; unpack the first part, and join "
                         "the two as text",
                         source->name.text);
    }
    const int code = inflate(stream, Z_SYNC_FLUSH);
    source->member_ended = code == Z_STREAM_END;
    if (code == Z_OK || code == Z_STREAM_END || (code == Z_BUF_ERROR && source->last_read > 0)) {
        return KPCA_OK;
    }
    if (code == Z_MEM_ERROR) {
        return kpca_out_of_memory(err);
    }
    return kpca_fail(err, KPCA_ERR_INPUT, "%s: the gzip data is %s; copy or compress it again",
                     source->name.text, code == Z_BUF_ERROR ? "truncated" : "damaged");
}

kpca_status kpca_source_read(kpca_source *source, char *buffer, size_t size, int timeout,
                             size_t *got, kpca_error *err)
{
    z_stream *stream = &source->stream;
    kpca_status status =
        stream->avail_in == 0 && source->last_read > 0 ? read_raw(source, timeout, err) : KPCA_OK;
    if (status == KPCA_OK && source->compressed) {
        stream->next_out = (unsigned char *)buffer;
        stream->avail_out = (unsigned)size;
        status = inflate_raw(source, err);
        *got = size - stream->avail_out;
    } else {
        *got = kpca_min(size, stream->avail_in);
        memcpy(buffer, stream->next_in, *got);
        stream->next_in += *got;
        stream->avail_in -= (unsigned)*got;
        source->ended = source->last_read == 0 && stream->avail_in == 0;
    }
    source->bytes += *got;
    return status;
}

void kpca_source_close(kpca_source *source)
{
    (void)inflateEnd(&source->stream);
    if (source->descriptor >= 0) {
        (void)close(source->descriptor);
    }
}
