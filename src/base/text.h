/* Building strings, and spelling numbers whatever the locale. */
#ifndef KPCA_BASE_TEXT_H
#define KPCA_BASE_TEXT_H

#include "base/status.h"

#include <stdarg.h>
#include <stdbool.h>

/* A growing string; start from {0}. After a failed allocation `failed` stays set and appending
 * does nothing, so check once, at the end. `data` is NUL-terminated once anything was appended. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} kpca_text;

void kpca_text_append(kpca_text *text, const char *bytes, size_t length);
void kpca_text_add(kpca_text *text, const char *string);
void kpca_text_printf(kpca_text *text, const char *format, ...) KPCA_PRINTF(2);
void kpca_text_free(kpca_text *text);

/* vsnprintf that never cuts a UTF-8 character in half. */
void kpca_format_bounded(char *buffer, size_t size, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

enum {
    KPCA_NUMBER_SIZE = 32
};

/* Spells a finite value so that it reads back exactly: with 15 digits or fewer where those do,
 * else with 17. Returns the length. */
size_t kpca_format_number(double value, char buffer[KPCA_NUMBER_SIZE]);

#endif
