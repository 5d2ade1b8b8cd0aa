/* What the libFuzzer targets share. */
#ifndef KPCA_TESTS_FUZZ_HARNESS_H
#define KPCA_TESTS_FUZZ_HARNESS_H

#include "dataset/row_stream.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts, which the fuzzer reports, unless the promise holds. */
void require(bool holds, const char *promise);

/* The path of a file in memory that holds these bytes until the next call. */
const char *memory_file(const void *bytes, size_t length);

/* A copy of a model or a state, with the right checksum. The caller frees it. */
uint8_t *repaired_copy(const uint8_t *data, size_t size);

/* A failure has a message, and a message is valid UTF-8. */
void check_outcome(kpca_status status, const kpca_error *err);

/* Streams a file to its end or its first fault, checking each batch. */
void stream_file(const char *path, const kpca_dialect *dialect, const kpca_coding *coding);

#endif
