#include "cli/layout.h"

#include "report/escape.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

/* Terminal columns of UTF-8: two for a wide character, and none for a combining one. */
static size_t columns_of(const char *bytes, size_t length)
{
    size_t columns = 0;
    for (size_t at = 0; at < length;) {
        int32_t code = 0;
        const ptrdiff_t step =
            utf8proc_iterate((const uint8_t *)bytes + at, (ptrdiff_t)(length - at), &code);
        columns += step > 0 ? (size_t)utf8proc_charwidth(code) : 1;
        at += step > 0 ? (size_t)step : 1;
    }
    return columns;
}

static size_t last_line_columns(const kpca_text *text)
{
    if (text->length == 0) {
        return 0;
    }
    const char *newline = memrchr(text->data, '\n', text->length);
    const char *line = newline ? newline + 1 : text->data;
    return columns_of(line, strlen(line));
}

void kpca_pad_to(kpca_text *text, size_t column)
{
    const size_t used = last_line_columns(text);
    kpca_text_printf(text, "%*s", used < column ? (int)(column - used) : used > 0, "");
}

void kpca_add_wrapped(kpca_text *text, size_t indent, size_t width, const char *format, ...)
{
    char raw[8192];
    va_list arguments;
    va_start(arguments, format);
    kpca_format_bounded(raw, sizeof raw, format, arguments);
    va_end(arguments);

    kpca_text visible = {0};
    kpca_add_visible(&visible, raw);
    text->failed = text->failed || visible.failed;

    size_t column = last_line_columns(text);
    for (const char *rest = visible.data; rest && *rest;) {
        const size_t gap = strspn(rest, " ");
        const size_t length = gap + strcspn(rest + gap, " ");
        const bool breaks = gap > 0 && column > indent && column + columns_of(rest, length) > width;
        const size_t skipped = breaks ? gap : 0;
        if (breaks) {
            kpca_text_printf(text, "\n%*s", (int)indent, "");
            column = indent;
        }
        kpca_text_append(text, rest + skipped, length - skipped);
        column += columns_of(rest + skipped, length - skipped);
        rest += length;
    }
    kpca_text_add(text, "\n");
    kpca_text_free(&visible);
}

kpca_text *kpca_add_label(kpca_text *text, const char *label)
{
    kpca_text_add(text, label);
    kpca_pad_to(text, KPCA_MARGIN);
    return text;
}

void kpca_add_cell(kpca_text *text, size_t column, const char *format, ...)
{
    char cell[256];
    va_list arguments;
    va_start(arguments, format);
    kpca_format_bounded(cell, sizeof cell, format, arguments);
    va_end(arguments);
    kpca_pad_to(text, column);
    kpca_text_add(text, cell);
}

void kpca_add_short_name(kpca_text *text, size_t column, const char *name, size_t width)
{
    kpca_text visible = {0};
    kpca_add_visible(&visible, name);
    const bool fits = columns_of(visible.data, visible.length) <= width;
    size_t length = fits ? visible.length : kpca_min(visible.length - 1, 4 * width);
    while (!fits && (((unsigned char)visible.data[length] & 0xC0) == 0x80 ||
                     columns_of(visible.data, length) >= width)) {
        length--;
    }
    kpca_pad_to(text, column);
    kpca_text_append(text, length > 0 ? visible.data : "", length);
    kpca_text_add(text, fits ? "" : "…");
    text->failed = text->failed || visible.failed;
    kpca_text_free(&visible);
}

void kpca_add_built_field(kpca_text *text, const char *label, kpca_text *words)
{
    kpca_add_field(text, label, "%s", words->data ? words->data : "");
    text->failed = text->failed || words->failed;
    kpca_text_free(words);
}

void kpca_fill_field(kpca_text *text, const char *label, json_t *values, const char *pattern)
{
    kpca_text words = {0};
    kpca_fill(&words, KPCA_PLAIN_TEXT, values, pattern);
    kpca_add_built_field(text, label, &words);
}

void kpca_fill_cell(kpca_text *text, size_t column, json_t *values, const char *pattern)
{
    kpca_pad_to(text, column);
    kpca_fill(text, KPCA_PLAIN_TEXT, values, pattern);
}

kpca_figure kpca_percentage_of(double share)
{
    kpca_figure figure = {"-"};
    if (!isnan(share)) {
        (void)snprintf(figure.text, sizeof figure.text, "%.2f%%", 100 * share);
    }
    return figure;
}
