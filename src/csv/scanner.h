/* A file's records one by one, through a window of its text. */
#ifndef KPCA_CSV_SCANNER_H
#define KPCA_CSV_SCANNER_H

#include "csv/decoder.h"
#include "csv/tokenizer.h"

typedef struct {
    kpca_decoder decoder;
    kpca_text window;
    kpca_cursor cursor; /* Into the window. */
    kpca_record record; /* Has room for any record in the window. */
} kpca_scanner;

/* `scanner` starts zeroed. Close it also after a failure. */
kpca_status kpca_scanner_open(kpca_scanner *scanner, const char *path, kpca_error *err);
void kpca_scanner_close(kpca_scanner *scanner);

/* Has at least `bytes` of text ahead of the cursor, or all that is left. Spoils the record. */
kpca_status kpca_scanner_fill(kpca_scanner *scanner, size_t bytes, kpca_error *err);

/* Passes over the lines before `line`. */
kpca_status kpca_scanner_skip_to(kpca_scanner *scanner, size_t line, kpca_error *err);

/* *kind is KPCA_RECORD_END only at the end of the file; the later kinds become failures. */
kpca_status kpca_scanner_next(kpca_scanner *scanner, kpca_syntax syntax, kpca_record_kind *kind,
                              kpca_error *err);

static inline const char *kpca_scanner_name(const kpca_scanner *scanner)
{
    return scanner->decoder.source.name.text;
}

#endif
