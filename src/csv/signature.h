/* What a file's first bytes say about it. */
#ifndef KPCA_CSV_SIGNATURE_H
#define KPCA_CSV_SIGNATURE_H

#include <stddef.h>

/* iconv's name for UTF-16 or UTF-32 text; NULL for anything else. */
const char *kpca_wide_encoding(const char *bytes, size_t length);

/* A phrase such as "a PDF file" if the bytes are no text table; else NULL. */
const char *kpca_foreign_format(const char *bytes, size_t length);

#endif
