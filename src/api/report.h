/* The report that a caller keeps after a study is gone. */
#ifndef KPCA_API_REPORT_H
#define KPCA_API_REPORT_H

#include "diagnose/study.h"

/* On failure *report is NULL. */
kpca_status kpca_report_of(kpca_report **report, const kpca_study *study,
                           const kpca_runtime *runtime, kpca_error *err);

#endif
