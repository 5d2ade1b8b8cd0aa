/* Laying out text for a terminal. */
#ifndef KPCA_CLI_LAYOUT_H
#define KPCA_CLI_LAYOUT_H

#include "report/pattern.h"

enum {
    KPCA_SCREEN_WIDTH = 100
};

/* Adds spaces until the last line is `column` wide; at least one, unless that line is empty. */
void kpca_pad_to(kpca_text *text, size_t column);

/* Adds words, which may hold anything, made visible and broken at spaces to fit `width`; then ends
 * the line. Further lines start at `indent`. */
void kpca_add_wrapped(kpca_text *text, size_t indent, size_t width, const char *format, ...)
    KPCA_PRINTF(4);

/* A line of a screen: a label in the margin, then wrapped words. */
#define kpca_add_field(text, label, ...)                                                           \
    kpca_add_wrapped(kpca_add_label(text, label), KPCA_MARGIN, KPCA_SCREEN_WIDTH, __VA_ARGS__)

enum {
    KPCA_MARGIN = 10
};

kpca_text *kpca_add_label(kpca_text *text, const char *label);

/* Adds a table's cell at `column`. */
void kpca_add_cell(kpca_text *text, size_t column, const char *format, ...) KPCA_PRINTF(3);

/* Adds a name at `column`, made visible and cut to `width` columns. */
void kpca_add_short_name(kpca_text *text, size_t column, const char *name, size_t width);

/* A line of a screen, and a table's cell, from a pattern for kpca_fill. */
void kpca_fill_field(kpca_text *text, const char *label, json_t *values, const char *pattern);
void kpca_fill_cell(kpca_text *text, size_t column, json_t *values, const char *pattern);

/* A line of a screen from words that were put together in a text, which this frees. */
void kpca_add_built_field(kpca_text *text, const char *label, kpca_text *words);

typedef struct {
    char text[KPCA_NUMBER_SIZE];
} kpca_figure;

/* A share as a percentage; "-" for NaN. */
kpca_figure kpca_percentage_of(double share);

#endif
