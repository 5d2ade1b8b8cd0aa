/* The sections of analyze's page. */
#ifndef KPCA_REPORT_PAGE_SECTIONS_H
#define KPCA_REPORT_PAGE_SECTIONS_H

#include "report/html.h"

void kpca_page_answer(kpca_text *html, json_t *summary);
void kpca_page_numbers(kpca_text *html, json_t *summary);
void kpca_page_inputs(kpca_text *html, json_t *summary);

static inline bool kpca_page_classifies(json_t *summary)
{
    return kpca_json_at(summary, "data.target.levels") != NULL;
}

#endif
