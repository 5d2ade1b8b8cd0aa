/* Bytes to valid UTF-8 without NULs, from UTF-8, UTF-16, UTF-32 or Windows-1252. */
#ifndef KPCA_CSV_DECODER_H
#define KPCA_CSV_DECODER_H

#include "base/text.h"
#include "csv/source.h"

#include <iconv.h>

enum {
    KPCA_CHUNK_BYTES = 1 << 16
};

typedef struct {
    kpca_source source;
    const char *wide_encoding; /* NULL for the 8-bit encodings. */
    iconv_t converter;
    bool has_converter, ended;
    size_t pending; /* Bytes of a character that the last chunk cut. */
    char chunk[KPCA_CHUNK_BYTES];
} kpca_decoder;

/* `decoder` starts zeroed. Close it also after a failure. */
kpca_status kpca_decoder_open(kpca_decoder *decoder, const char *path, kpca_error *err);

/* Appends the next chunk's text, and sets `ended` with the last. */
kpca_status kpca_decoder_read(kpca_decoder *decoder, kpca_text *text, kpca_error *err);
void kpca_decoder_close(kpca_decoder *decoder);

#endif
