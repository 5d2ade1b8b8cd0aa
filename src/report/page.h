/* report.html of `analyze`: one self-contained page, made from the summary. */
#ifndef KPCA_REPORT_PAGE_H
#define KPCA_REPORT_PAGE_H

#include "report/html.h"

/* What every page shares: all that precedes its heading, and the summary's warnings and notes.
 * `title` is a pattern for the title element. */
void kpca_page_start(kpca_text *html, json_t *summary, const char *title);
void kpca_page_warnings(kpca_text *html, json_t *summary);
void kpca_page_notes(kpca_text *html, json_t *summary);

void kpca_analyze_page(kpca_text *html, json_t *summary, const kpca_text *figures);

#endif
