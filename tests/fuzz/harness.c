#include "harness.h"

#include "csv/unicode.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

void require(bool holds, const char *promise)
{
    if (!holds) {
        fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

const char *memory_file(const void *bytes, size_t length)
{
    static int descriptor = -1;
    static char path[64];
    if (descriptor < 0) {
        descriptor = memfd_create("input", 0);
        (void)snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    require(ftruncate(descriptor, 0) == 0 &&
                pwrite(descriptor, bytes, length, 0) == (ssize_t)length,
            "the input can be written");
    return path;
}

static void check_message(const char *message)
{
    const size_t length = strlen(message);
    require(length > 0 && kpca_valid_utf8(message, length) == length, "a message is valid text");
}

void check_outcome(kpca_status status, const kpca_error *err)
{
    if (status != KPCA_OK) {
        check_message(err->message);
    }
}

void stream_file(const char *path, const kpca_dialect *dialect, const kpca_coding *coding)
{
    static kpca_notes notes;
    kpca_error err = {{0}};
    kpca_row_stream stream = {0};
    size_t last_line = 0;
    notes.count = 0;
    kpca_status status = kpca_row_stream_open(&stream, path, dialect, coding, NULL, &notes, &err);
    while (status == KPCA_OK && (status = kpca_row_stream_next(&stream, &err)) == KPCA_OK &&
           stream.rows.x.rows > 0) {
        require(stream.rows.x.cols == kpca_coding_width(coding), "a batch has the coding's width");
        for (size_t i = 0; i < stream.rows.x.rows; i++) {
            require(stream.rows.lines[i] > last_line, "lines rise");
            require(stream.rows.y.cols == 0 || !isinf(stream.rows.y.data[i]),
                    "a target is not infinite");
            last_line = stream.rows.lines[i];
        }
    }
    kpca_row_stream_close(&stream);
    check_outcome(status, &err);
    for (size_t k = 0; k < notes.count; k++) {
        check_message(notes.items[k].message);
    }
}

uint8_t *repaired_copy(const uint8_t *data, size_t size)
{
    enum {
        CHECKSUM_BYTES = 4
    };
    uint8_t *bytes = malloc(size + 1);
    if (!bytes) {
        abort();
    }
    memcpy(bytes, data, size);
    if (size >= CHECKSUM_BYTES) {
        const size_t length = size - CHECKSUM_BYTES;
        const uLong checksum = crc32_z(0, data, length);
        for (size_t k = 0; k < CHECKSUM_BYTES; k++) {
            bytes[length + k] = (uint8_t)(checksum >> 8 * k);
        }
    }
    return bytes;
}
