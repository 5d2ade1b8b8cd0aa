/* Reading back the files of a results folder. */
#ifndef KPCA_REPORT_INPUT_H
#define KPCA_REPORT_INPUT_H

#include "base/text.h"

/* These read a whole regular file, and return an errno value, or 0. */
int kpca_read_file(int directory, const char *name, kpca_text *contents);
int kpca_file_checksum(int directory, const char *name, uint32_t *checksum);

/* Whether the mark stands within the first `within` bytes of a file, and its first 8192. */
bool kpca_file_has_mark(int directory, const char *name, const char *mark, size_t length,
                        size_t within);

#endif
