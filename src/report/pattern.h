/* Sentences with the values of a JSON tree filled in, for a screen or a page. */
#ifndef KPCA_REPORT_PATTERN_H
#define KPCA_REPORT_PATTERN_H

#include "report/json.h"

typedef enum {
    KPCA_PLAIN_TEXT,
    KPCA_HTML
} kpca_markup;

/* Adds the pattern with each {path} replaced by that value of `values`, and {} by `values` itself.
 * Text is escaped, a number has four digits, and what is undefined is a dash. {path%} gives a share
 * as a percentage, and {path row} a count with its noun: "1 row", "2 rows". */
void kpca_fill(kpca_text *text, kpca_markup markup, json_t *values, const char *pattern);

/* The same for one number. */
void kpca_add_number(kpca_text *text, kpca_markup markup, double value, bool percentage);

#endif
