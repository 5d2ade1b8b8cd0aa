/* Reading back the files of a results folder. */
#ifndef KPCA_REPORT_INPUT_H
#define KPCA_REPORT_INPUT_H

#include "base/text.h"

/* These read a whole regular file, and return an errno value, or 0. */
int kpca_read_file(int directory, const char *name, kpca_text *contents);
int kpca_file_checksum(int directory, const char *name, uint32_t *checksum);

#endif
