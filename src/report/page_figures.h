/* Any command's page, with its figures and how to read them. */
#ifndef KPCA_REPORT_PAGE_FIGURES_H
#define KPCA_REPORT_PAGE_FIGURES_H

#include "report/folder.h"

/* Stages the page, if the command has one, with whichever figures are staged. */
kpca_status kpca_stage_page(const kpca_folder *folder, const kpca_outputs *outputs, json_t *summary,
                            kpca_error *err);

#endif
