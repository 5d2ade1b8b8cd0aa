/* HTML from the values of a JSON tree. */
#ifndef KPCA_REPORT_HTML_H
#define KPCA_REPORT_HTML_H

#include "report/json.h"

/* Adds the pattern with each {path} replaced by that value of `values`: text escaped, a number
 * with four digits, and a dash for what is undefined. */
void kpca_html_fill(kpca_text *html, json_t *values, const char *pattern);

void kpca_html_number(kpca_text *html, double value);
void kpca_html_base64(kpca_text *html, const kpca_text *bytes);

#endif
