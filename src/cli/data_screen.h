/* The screens of analyze and fit. */
#ifndef KPCA_CLI_DATA_SCREEN_H
#define KPCA_CLI_DATA_SCREEN_H

#include "report/report.h"

void kpca_add_analysis_screen(kpca_text *text, const kpca_data_run *run, const char *directory);

/* `program` is how the user called it, for the command that predicts. */
void kpca_add_fit_screen(kpca_text *text, const kpca_data_run *run, const char *program);

#endif
