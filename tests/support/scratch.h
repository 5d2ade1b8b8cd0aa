/* A temporary folder for a test's files. Any failure here fails the test. */
#ifndef KPCA_TESTS_SCRATCH_H
#define KPCA_TESTS_SCRATCH_H

#include <stddef.h>

/* cmocka fixtures, for a group or a test: make the folder, and remove it with all in it. */
int scratch_setup(void **state);
int scratch_teardown(void **state);

/* These return an absolute path that lives until the teardown. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t length);

/* Any file's contents with a NUL appended, alive until the teardown. length may be NULL. */
char *scratch_read(const char *path, size_t *length);

#endif
