/* What a report shows of the centered truncated fit, beyond its summary. */
#ifndef KPCA_ANALYSIS_DETAILS_H
#define KPCA_ANALYSIS_DETAILS_H

#include "analysis/analysis.h"

enum {
    KPCA_SHOWN_SCORES = 2
};

/* Fills the analysis's rows and curve; `train` is in the table's units, and its row j was the
 * caller's row order[j], or j if order is NULL. */
kpca_status kpca_add_details(kpca_analysis *analysis, kpca_sample train, const size_t *order,
                             const kpca_runtime *runtime, kpca_error *err);

#endif
