/* report.html: one self-contained page, made from an analysis's summary. */
#ifndef KPCA_REPORT_PAGE_H
#define KPCA_REPORT_PAGE_H

#include "report/folder.h"
#include "report/html.h"

/* Stages the page, with whichever figures are staged. */
kpca_status kpca_stage_page(const kpca_folder *folder, json_t *summary, kpca_error *err);

/* Its sections. */
void kpca_page_answer(kpca_text *html, json_t *summary);
void kpca_page_numbers(kpca_text *html, json_t *summary);
void kpca_page_inputs(kpca_text *html, json_t *summary);
/* Returns the errno value of a figure that is there but cannot be read, or 0. */
int kpca_page_figures(kpca_text *html, json_t *summary, const kpca_folder *folder);

static inline bool kpca_page_classifies(json_t *summary)
{
    return kpca_json_at(summary, "data.target.levels") != NULL;
}

#endif
