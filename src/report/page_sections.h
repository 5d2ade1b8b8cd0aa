/* The sections of analyze's page. Each reads the summary alone, and adds nothing if that lacks what
 * it shows. */
#ifndef KPCA_REPORT_PAGE_SECTIONS_H
#define KPCA_REPORT_PAGE_SECTIONS_H

#include "report/findings.h"
#include "report/html.h"

void kpca_page_answer(kpca_text *html, json_t *summary);  /* The verdict and the headline. */
void kpca_page_learned(kpca_text *html, json_t *summary); /* Classes, importance, worst rows. */
void kpca_page_numbers(kpca_text *html, json_t *summary); /* Components, and fits compared. */
void kpca_page_inputs(kpca_text *html, json_t *summary);  /* What was read. */

#endif
