/* The top of the screens of analyze and fit: what was read, and the kernel that was used. */
#ifndef KPCA_CLI_DATA_SETTING_H
#define KPCA_CLI_DATA_SETTING_H

#include "report/report.h"

void kpca_add_data_setting(kpca_text *text, const kpca_data_run *run);

#endif
