/* Pieces of HTML from the values of a JSON tree. */
#ifndef KPCA_REPORT_HTML_H
#define KPCA_REPORT_HTML_H

#include "report/pattern.h"

static inline void kpca_html_fill(kpca_text *html, json_t *values, const char *pattern)
{
    kpca_fill(html, KPCA_HTML, values, pattern);
}

/* Around a table's heading row and its body. A table that is too wide scrolls sideways. */
#define KPCA_TABLE_HEAD "<div class=\"scroll\"><table>\n<thead><tr>"
#define KPCA_TABLE_BODY "</tr></thead>\n<tbody>\n"
#define KPCA_TABLE_END "</tbody></table></div>\n"

/* A table's cell with a bar whose length is `share` of the longest. */
void kpca_html_bar(kpca_text *html, double share);

void kpca_html_base64(kpca_text *html, const kpca_text *bytes);

#endif
