/* A file or a pipe as bytes (source.c), as UTF-8 text (decoder.c) and as records (scanner.c). */
#ifndef KPCA_CSV_SCANNER_H
#define KPCA_CSV_SCANNER_H

#include "base/text.h"
#include "csv/tokenizer.h"
#include "csv/wording.h"

#include <iconv.h>
#include <zlib.h>

enum {
    KPCA_CHUNK_BYTES = 1 << 16,

    /* A timeout is how many milliseconds to wait for a pipe. */
    KPCA_FOREVER = -1,
    KPCA_PAUSE = 150 /* A writer that is silent for so long may be waiting for an answer. */
};

/* Bytes, inflated if they are gzip. */
typedef struct {
    int descriptor;
    kpca_phrase name;      /* For messages. */
    double size, position; /* On disk. A pipe has size 0. */
    uint64_t bytes;        /* Handed out so far. */
    size_t last_read;      /* What the last system call gave; 0 at the end. */
    bool ended, paused;    /* After the last call: nothing is left; the timeout ran out. */
    bool compressed, member_ended;
    z_stream stream;
    unsigned char raw[KPCA_CHUNK_BYTES];
} kpca_source;

kpca_status kpca_source_open(kpca_source *source, const char *path, kpca_error *err);

/* Gives what is there, which may be nothing. */
kpca_status kpca_source_read(kpca_source *source, char *buffer, size_t size, int timeout,
                             size_t *got, kpca_error *err);
void kpca_source_close(kpca_source *source);

/* Start from {0}, and set the encodings. */
typedef struct {
    kpca_source source;

    /* Without an encoding the text is UTF-8, or UTF-16 or UTF-32 if it looks so. What is not valid
     * UTF-8 is in the fallback or, without one, assumed to be Windows-1252. */
    const char *encoding, *fallback;
    bool assumed_encoding, has_converter;
    iconv_t converter;
    size_t pending; /* Bytes of a character that the last chunk cut. */
    char chunk[KPCA_CHUNK_BYTES];

    kpca_text window;
    kpca_cursor cursor; /* Into the window. */
    kpca_record record;
    size_t first_line; /* The lines before it are passed over. */
    size_t bad_line;   /* After a failure, the one line that caused it; else 0. */
} kpca_scanner;

/* Appends the next chunk to the window, as valid UTF-8 without NULs. */
kpca_status kpca_decode_chunk(kpca_scanner *input, int timeout, kpca_error *err);

/* Close it also after a failure. */
kpca_status kpca_scanner_open(kpca_scanner *input, const char *path, kpca_error *err);
void kpca_scanner_close(kpca_scanner *input);

/* Reads until `bytes` of text are ahead of the cursor, the file ends or the timeout runs out. */
kpca_status kpca_scanner_fill(kpca_scanner *input, size_t bytes, int timeout, kpca_error *err);

/* Splits the next record. *kind is KPCA_RECORD_END at the end of the file, where the cursor is
 * final, or if the timeout runs out. The later kinds become failures. */
kpca_status kpca_scanner_next(kpca_scanner *input, kpca_syntax syntax, int timeout,
                              kpca_record_kind *kind, kpca_error *err);

/* Fails if a table that is read whole may not be this large, or its text so far is too long. */
kpca_status kpca_check_size(const kpca_scanner *input, size_t rows, size_t width, kpca_error *err);

static inline size_t kpca_scanner_ahead(const kpca_scanner *input)
{
    return (size_t)(input->cursor.end - input->cursor.at);
}

#endif
