/* What a run has to tell its user besides its results. */
#ifndef KPCA_BASE_NOTES_H
#define KPCA_BASE_NOTES_H

#include "base/status.h"

typedef enum {
    KPCA_NOTE,   /* Worth knowing. */
    KPCA_WARNING /* The answer may mean nothing. */
} kpca_severity;

typedef struct {
    kpca_severity severity;
    char code[48]; /* In snake_case; scripts match on it. */
    char message[640];
} kpca_note;

enum {
    KPCA_MAX_NOTES = 64 /* More than there are codes. */
};

/* Start from {0}. A list holds each code once, so adding needs no memory and cannot fail. */
typedef struct {
    size_t count;
    kpca_note items[KPCA_MAX_NOTES];
} kpca_notes;

/* A second note with the same code replaces the first. notes may be NULL. */
void kpca_notes_add(kpca_notes *notes, kpca_severity severity, const char *code, const char *format,
                    ...) KPCA_PRINTF(4);

/* NULL if no note has this code. */
const kpca_note *kpca_notes_find(const kpca_notes *notes, const char *code);

#endif
