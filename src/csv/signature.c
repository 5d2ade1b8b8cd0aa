#include "csv/signature.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *start;
    size_t length;
    const char *meaning;
} signature;

#define SIGNATURE(start, meaning)                                                                  \
    {                                                                                              \
        start, sizeof(start) - 1, meaning                                                          \
    }

static const char *meaning_of(const signature *signatures, const char *bytes, size_t length)
{
    for (const signature *s = signatures; s->start; s++) {
        if (s->length <= length && memcmp(bytes, s->start, s->length) == 0) {
            return s->meaning;
        }
    }
    return NULL;
}

const char *kpca_wide_encoding(const char *bytes, size_t length)
{
    static const signature marks[] = {SIGNATURE("\xFF\xFE\0\0", "UTF-32LE"),
                                      SIGNATURE("\0\0\xFE\xFF", "UTF-32BE"),
                                      SIGNATURE("\xFF\xFE", "UTF-16LE"),
                                      SIGNATURE("\xFE\xFF", "UTF-16BE"),
                                      {0}};
    const char *marked = meaning_of(marks, bytes, length);
    if (marked) {
        return marked;
    }

    /* Without a mark, UTF-16 shows in the zero half of each digit and delimiter. */
    size_t little = 0, big = 0;
    for (size_t i = 0; i + 1 < length; i += 2) {
        little += bytes[i] >= '\t' && bytes[i + 1] == '\0';
        big += bytes[i] == '\0' && bytes[i + 1] >= '\t';
    }
    if (4 * little > length) {
        return "UTF-16LE";
    }
    return 4 * big > length ? "UTF-16BE" : NULL;
}

/* A few control characters are dirt, and NULs may be padding. */
static bool looks_binary(const char *bytes, size_t length)
{
    size_t nuls = 0, controls = 0;
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        nuls += byte == 0;
        controls += byte > 0 && byte < ' ' && !strchr("\t\n\f\r\x1B\x1F", byte);
    }
    return (controls > 3 && 50 * controls > length) || 2 * nuls > length;
}

const char *kpca_foreign_format(const char *bytes, size_t length)
{
    static const signature formats[] = {
        SIGNATURE("PK\3\4", "a spreadsheet (.xlsx, .ods) or a zip archive"),
        SIGNATURE("\xD0\xCF\x11\xE0", "an Excel workbook (.xls)"),
        SIGNATURE("%PDF-", "a PDF file"),
        SIGNATURE("PAR1\x15", "a Parquet file"),
        SIGNATURE("\x89HDF", "an HDF5 file"),
        SIGNATURE("\x93NUMPY", "a NumPy file"),
        SIGNATURE("MATLAB 5.0 MAT", "a MATLAB file"),
        SIGNATURE("MATLAB 7.3 MAT", "a MATLAB file"),
        SIGNATURE("SQLite format 3", "an SQLite database"),
        SIGNATURE("BZh9", "compressed with bzip2"),
        SIGNATURE("\3757zXZ", "compressed with xz"),
        SIGNATURE("\x28\xB5\x2F\xFD", "compressed with zstd"),
        SIGNATURE("{\\rtf", "a rich-text document"),
        SIGNATURE("<?xml", "an XML document"),
        SIGNATURE("<!DOCTYPE", "a web page"),
        SIGNATURE("<!doctype", "a web page"),
        SIGNATURE("<html", "a web page"),
        SIGNATURE("{\"", "JSON"),
        SIGNATURE("{\n", "JSON"),
        SIGNATURE("[{", "JSON"),
        SIGNATURE("[\n", "JSON"),
        {0}};
    const char *format = meaning_of(formats, bytes, length);
    if (!format && !kpca_wide_encoding(bytes, length) && looks_binary(bytes, length)) {
        return "a binary file";
    }
    return format;
}
