/* A file that appears whole or not at all. */
#ifndef KPCA_BASE_ATOMIC_FILE_H
#define KPCA_BASE_ATOMIC_FILE_H

#include "base/status.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream; /* Write here; errors are caught at the commit. */
    const char *path;
    char destination[PATH_MAX]; /* `path`, or the file that it links to. */
    char temporary[PATH_MAX];
    bool named; /* Whether `temporary` exists. */
} kpca_atomic_file;

/* Borrows `path`. Where the file system allows, the file has no name until the commit, so that
 * even a kill leaves nothing behind. After a failure there is nothing to discard.
 *
 * It refuses to replace a file that is read-only, or that is not empty and does not start with
 * `magic`. The magic names the kind of file and ends in a space, as "kpca-repro model " does. */
kpca_status kpca_atomic_open(kpca_atomic_file *file, const char *path, const char *magic,
                             kpca_error *err);

/* Fails as kpca_atomic_open would, and changes nothing. Call it before long work. */
kpca_status kpca_atomic_check(const char *path, const char *magic, kpca_error *err);

/* Flushes to the disk and replaces the destination. Releases the file, whatever the outcome. */
kpca_status kpca_atomic_commit(kpca_atomic_file *file, kpca_error *err);

void kpca_atomic_discard(kpca_atomic_file *file);

/* Whether both paths exist and lead to one file. */
bool kpca_same_file(const char *a, const char *b);

#endif
