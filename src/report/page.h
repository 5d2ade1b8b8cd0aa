/* report.html of `analyze`: one self-contained page, made from the summary. */
#ifndef KPCA_REPORT_PAGE_H
#define KPCA_REPORT_PAGE_H

#include "report/html.h"

void kpca_analyze_page(kpca_text *html, json_t *summary, const kpca_text *figures);

#endif
