#include "base/text.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool reserve(kpca_text *text, size_t extra)
{
    if (!text->failed && text->capacity - text->length <= extra) {
        const size_t capacity = 2 * (text->length + extra) + 64;
        char *data = kpca_realloc(text->data, capacity, 1);
        text->failed = !data;
        if (data) {
            text->data = data;
            text->capacity = capacity;
        }
    }
    return !text->failed;
}

void kpca_text_append(kpca_text *text, const char *bytes, size_t length)
{
    if (!reserve(text, length)) {
        return;
    }
    if (length > 0) {
        memcpy(text->data + text->length, bytes, length);
    }
    text->length += length;
    text->data[text->length] = '\0';
}

void kpca_text_add(kpca_text *text, const char *string)
{
    kpca_text_append(text, string, strlen(string));
}

void kpca_text_printf(kpca_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    text->failed = text->failed || length < 0;
    if (!reserve(text, (size_t)length)) {
        return;
    }
    va_start(arguments, format);
    (void)vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

void kpca_text_free(kpca_text *text)
{
    free(text->data);
    *text = (kpca_text){0};
}

void kpca_format_bounded(char *buffer, size_t size, const char *format, va_list arguments)
{
    const int length = vsnprintf(buffer, size, format, arguments);
    if (length < 0) {
        buffer[0] = '\0';
    } else if ((size_t)length >= size && size >= 2) {
        size_t last_character = size - 2;
        while (last_character > 0 && ((unsigned char)buffer[last_character] & 0xC0) == 0x80) {
            last_character--;
        }
        buffer[last_character] = '\0';
    }
}

/* Whether 15 digits read back exactly. An integer below 2^53 divided by an exact power of ten is
 * correctly rounded, which settles ordinary magnitudes without printing. */
static bool fifteen_digits_suffice(double value)
{
    const double magnitude = fabs(value);
    if (magnitude >= 1e-8 && magnitude < 1e15) {
        double power = 1;
        while (magnitude * power < 1e14 && power < 1e22) {
            power *= 10;
        }
        return rint(magnitude * power) / power == magnitude;
    }
    char digits[KPCA_NUMBER_SIZE];
    (void)snprintf(digits, sizeof digits, "%.15g", value);
    return strtod(digits, NULL) == value;
}

size_t kpca_format_number(double value, char buffer[KPCA_NUMBER_SIZE])
{
    const int precision = fifteen_digits_suffice(value) ? 15 : 17;
    (void)snprintf(buffer, KPCA_NUMBER_SIZE, "%.*g", precision, value);

    /* Whatever follows the leading digits and is no exponent is the locale's decimal mark. */
    char *mark = buffer + strspn(buffer, "-0123456789");
    if (isfinite(value) && *mark != '\0' && *mark != 'e' && *mark != '.') {
        const char *fraction = mark + strcspn(mark, "0123456789");
        *mark = '.';
        memmove(mark + 1, fraction, strlen(fraction) + 1);
    }
    return strlen(buffer);
}
