#include "csv/scanner.h"

#include "csv/unicode.h"

#include <errno.h>
#include <string.h>

/* iconv's name for UTF-16 or UTF-32 text; NULL for anything else. */
static const char *wide_encoding(const char *bytes, size_t length)
{
    if (length >= 4 && memcmp(bytes, "\xFF\xFE\0\0", 4) == 0) {
        return "UTF-32LE";
    }
    if (length >= 4 && memcmp(bytes, "\0\0\xFE\xFF", 4) == 0) {
        return "UTF-32BE";
    }

    /* Without a mark, UTF-16 shows in the zero half of each digit and delimiter. */
    size_t little = 0, big = 0;
    for (size_t i = 0; i + 1 < length; i += 2) {
        little += bytes[i] >= '\t' && bytes[i + 1] == '\0';
        big += bytes[i] == '\0' && bytes[i + 1] >= '\t';
    }
    if (kpca_prefix(bytes, "\xFF\xFE") || 4 * little > length) {
        return "UTF-16LE";
    }
    return kpca_prefix(bytes, "\xFE\xFF") || 4 * big > length ? "UTF-16BE" : NULL;
}

/* A few control characters are dirt, and NULs may be padding. JSON and markup are text, but would
 * pass for a table of words. */
static bool is_text_table(const char *bytes, size_t length)
{
    size_t nuls = 0, controls = 0;
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        nuls += byte == 0;
        controls += byte > 0 && byte < ' ' && !strchr("\t\n\f\r\x1B\x1F", byte);
    }
    const bool nested = (bytes[0] == '{' || bytes[0] == '[') && strchr("\"{\\\r\n", bytes[1]);
    const bool markup = bytes[0] == '<' && (strchr("?!", bytes[1]) || kpca_prefix(bytes, "<html"));
    return !nested && !markup && (controls <= 3 || 50 * controls <= length) && 2 * nuls <= length;
}

/* Converts as much as it can, and returns iconv's errno or 0. With no bytes, it flushes. */
static int convert(kpca_scanner *input, char **bytes, size_t *left)
{
    int reason = E2BIG;
    while (reason == E2BIG) {
        char buffer[4096], *end = buffer;
        size_t room = sizeof buffer;
        reason = iconv(input->converter, bytes, left, &end, &room) == (size_t)-1 ? errno : 0;
        const size_t valid = kpca_valid_utf8(buffer, (size_t)(end - buffer));
        kpca_text_append(&input->window, buffer, valid);
        reason = buffer + valid < end ? EILSEQ : reason;
    }
    return reason;
}

static kpca_status need_converter(kpca_scanner *input, const char *encoding, kpca_error *err)
{
    if (!input->has_converter) {
        input->converter = iconv_open("UTF-8", encoding);
        input->has_converter = (intptr_t)input->converter != -1;
    }
    if (!input->has_converter) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "the encoding %s is not known here; give --encoding a name that 'iconv "
                         "-l' lists, such as cp1251",
                         kpca_quoted(encoding).text);
    }
    return KPCA_OK;
}

/* Windows-1252 is decided byte by byte, which also reads files that were edited on both kinds of
 * system. Stops early where the fallback takes over. */
static kpca_status decode_utf8(kpca_scanner *input, size_t *left, kpca_error *err)
{
    for (char *bytes = input->chunk;; bytes++, --*left) {
        const size_t valid = kpca_valid_utf8(bytes, *left), rest = *left - valid;
        const bool done =
            rest == 0 || (rest < 4 && !input->source.ended && !memchr(bytes + valid, '\n', rest));
        if (!done && input->fallback) {
            input->encoding = input->fallback;
            return KPCA_OK;
        }
        kpca_text_append(&input->window, bytes, valid);
        bytes += valid;
        *left = rest;
        const kpca_status status = done ? KPCA_OK : need_converter(input, "WINDOWS-1252", err);
        if (done || status != KPCA_OK) {
            return status;
        }
        input->assumed_encoding = true;
        if (convert(input, &(char *){bytes}, &(size_t){1}) != 0) {
            /* As in Windows, the five unassigned bytes are the code points of the same number. */
            kpca_text_append(&input->window, (char[]){'\xC2', *bytes}, 2);
        }
    }
}

static kpca_status decode(kpca_scanner *input, size_t *left, kpca_error *err)
{
    kpca_status status = input->encoding ? KPCA_OK : decode_utf8(input, left, err);
    if (status != KPCA_OK || !input->encoding) {
        return status;
    }
    status = need_converter(input, input->encoding, err);
    const int reason = status == KPCA_OK ? convert(input, &(char *){input->chunk}, left) : 0;
    if (reason == EILSEQ || (status == KPCA_OK && input->source.ended &&
                             (reason != 0 || convert(input, NULL, NULL) != 0))) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s is not valid %s text, or is truncated; check --encoding, or save it "
                         "again as CSV",
                         input->source.name.text, kpca_quoted(input->encoding).text);
    }
    return status;
}

static void blank_out(char *text, const char *end, char filler)
{
    while ((text = memchr(text, filler, (size_t)(end - text))) != NULL) {
        *text = ' ';
    }
}

kpca_status kpca_decode_chunk(kpca_scanner *input, int timeout, kpca_error *err)
{
    kpca_text *window = &input->window;
    const size_t start = window->length;
    size_t got = 0;
    kpca_status status = kpca_source_read(&input->source, input->chunk + input->pending,
                                          KPCA_CHUNK_BYTES - input->pending, timeout, &got, err);
    const size_t length = input->pending + got;
    if (status == KPCA_OK && got > 0 && got == input->source.bytes && !input->encoding) {
        input->encoding = wide_encoding(input->chunk, length);
        if (!input->encoding && !is_text_table(input->chunk, length)) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "%s is not a text table; unpack it, or save it as CSV",
                             input->source.name.text);
        }
    }
    input->pending = length;
    if (status == KPCA_OK) {
        status = decode(input, &input->pending, err);
    }
    if (status != KPCA_OK || window->failed) {
        return status != KPCA_OK ? status : kpca_out_of_memory(err);
    }
    memmove(input->chunk, input->chunk + length - input->pending, input->pending);

    /* Fixed-width exports pad with NULs, and DOS ends a file with Ctrl-Z. */
    blank_out(window->data + start, window->data + window->length, '\0');
    blank_out(window->data + start, window->data + window->length, '\x1A');
    return KPCA_OK;
}
