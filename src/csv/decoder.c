#include "csv/decoder.h"

#include "csv/signature.h"
#include "csv/unicode.h"

#include <errno.h>
#include <string.h>

kpca_status kpca_decoder_open(kpca_decoder *decoder, const char *path, kpca_error *err)
{
    return kpca_source_open(&decoder->source, path, err);
}

static kpca_status need_converter(kpca_decoder *decoder, const char *encoding, kpca_error *err)
{
    if (!decoder->has_converter) {
        decoder->converter = iconv_open("UTF-8", encoding);
        decoder->has_converter = (intptr_t)decoder->converter != -1;
    }
    if (!decoder->has_converter) {
        return kpca_fail(err, KPCA_ERR_IO, "%s: cannot load the decoder for %s; save it as UTF-8",
                         decoder->source.name.text, encoding);
    }
    return KPCA_OK;
}

/* Converts as much as it can, and returns iconv's errno or 0. */
static int convert(kpca_decoder *decoder, char **bytes, size_t *left, kpca_text *text)
{
    int reason = E2BIG;
    while (reason == E2BIG) {
        char buffer[4096], *end = buffer;
        size_t room = sizeof buffer;
        reason = iconv(decoder->converter, bytes, left, &end, &room) == (size_t)-1 ? errno : 0;
        kpca_text_append(text, buffer, sizeof buffer - room);
    }
    return reason;
}

static kpca_status decode_wide(kpca_decoder *decoder, char *bytes, size_t *left, kpca_text *text,
                               kpca_error *err)
{
    const kpca_status status = need_converter(decoder, decoder->wide_encoding, err);
    if (status != KPCA_OK) {
        return status;
    }
    const int reason = convert(decoder, &bytes, left, text);
    if (reason == EILSEQ || (reason != 0 && decoder->ended)) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: the %s text is damaged or truncated; save it again as CSV",
                         decoder->source.name.text, decoder->wide_encoding);
    }
    return KPCA_OK;
}

static void decode_windows_byte(kpca_decoder *decoder, char byte, kpca_text *text)
{
    char *bytes = &byte;
    size_t left = 1;
    if (convert(decoder, &bytes, &left, text) != 0) {
        /* As in Windows, the five unassigned bytes are the code points of the same number. */
        kpca_text_append(text, (char[]){'\xC2', byte}, 2);
    }
}

/* Whatever is not UTF-8 is Windows-1252. Deciding byte by byte needs no look-ahead, and also reads
 * files that were edited on both kinds of system. */
static kpca_status decode_narrow(kpca_decoder *decoder, const char *bytes, size_t *left,
                                 kpca_text *text, kpca_error *err)
{
    const char *end = bytes + *left;
    for (;;) {
        const size_t valid = kpca_valid_utf8(bytes, (size_t)(end - bytes));
        kpca_text_append(text, bytes, valid);
        bytes += valid;
        *left = (size_t)(end - bytes);
        if (*left == 0 || (*left < 4 && !decoder->ended)) {
            return KPCA_OK;
        }
        const kpca_status status = need_converter(decoder, "WINDOWS-1252", err);
        if (status != KPCA_OK) {
            return status;
        }
        decode_windows_byte(decoder, *bytes++, text);
    }
}

static void blank_out(char *text, size_t length, char filler)
{
    const char *end = text + length;
    while ((text = memchr(text, filler, (size_t)(end - text))) != NULL) {
        *text = ' ';
    }
}

static kpca_status identify(kpca_decoder *decoder, size_t length, kpca_error *err)
{
    const char *format = kpca_foreign_format(decoder->chunk, length);
    if (format) {
        return kpca_fail(err, KPCA_ERR_INPUT, "%s is %s, not a text table; save it as CSV",
                         decoder->source.name.text, format);
    }
    decoder->wide_encoding = kpca_wide_encoding(decoder->chunk, length);
    return KPCA_OK;
}

kpca_status kpca_decoder_read(kpca_decoder *decoder, kpca_text *text, kpca_error *err)
{
    const bool first = decoder->source.bytes == 0;
    const size_t start = text->length;
    size_t got = 0;
    kpca_status status = kpca_source_read(&decoder->source, decoder->chunk + decoder->pending,
                                          KPCA_CHUNK_BYTES - decoder->pending, &got, err);
    const size_t length = decoder->pending + got;
    decoder->ended = length < KPCA_CHUNK_BYTES;
    if (status == KPCA_OK && first) {
        status = identify(decoder, length, err);
    }
    size_t left = length;
    if (status == KPCA_OK) {
        status = decoder->wide_encoding ? decode_wide(decoder, decoder->chunk, &left, text, err)
                                        : decode_narrow(decoder, decoder->chunk, &left, text, err);
    }
    if (status != KPCA_OK) {
        return status;
    }
    if (text->failed) {
        return kpca_out_of_memory(err);
    }
    memmove(decoder->chunk, decoder->chunk + length - left, left);
    decoder->pending = left;

    /* Fixed-width exports pad with NULs, and DOS ends a file with Ctrl-Z. */
    blank_out(text->data + start, text->length - start, '\0');
    blank_out(text->data + start, text->length - start, '\x1A');
    return KPCA_OK;
}

void kpca_decoder_close(kpca_decoder *decoder)
{
    if (decoder->has_converter) {
        (void)iconv_close(decoder->converter);
    }
    kpca_source_close(&decoder->source);
}
