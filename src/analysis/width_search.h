/* The search for the kernel's width, by centered leave-one-out error. */
#ifndef KPCA_ANALYSIS_WIDTH_SEARCH_H
#define KPCA_ANALYSIS_WIDTH_SEARCH_H

#include "analysis/analysis.h"

#define KPCA_ESTIMATORS 2

typedef struct {
    double sigma[KPCA_ESTIMATORS]; /* The best for each estimator. */
    bool widest[KPCA_ESTIMATORS];  /* Whether that lies in the widest octave. */
    kpca_ridge_result ridge;       /* At ridge's width; */
    bool ridge_is_final;           /* found with all the rows and the solver asked for. */
} kpca_width_choice;

/* `request` gives all but the width, and its kernel's sigma is the median distance. Only the
 * estimators that are `wanted` get their widths refined. The caller frees the scan, whatever the
 * outcome. */
kpca_status kpca_search_width(kpca_width_choice *choice, kpca_width_scan *scan,
                              const kpca_pipeline_request *request,
                              const bool wanted[KPCA_ESTIMATORS], const kpca_runtime *runtime,
                              kpca_error *err);
void kpca_width_scan_free(kpca_width_scan *scan);

#endif
