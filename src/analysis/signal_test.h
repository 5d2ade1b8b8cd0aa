/* Is there any signal? Both estimators of d find "structure" in pure noise, so this is a
 * permutation test whose statistic makes the same search: the least RSS(d) / (m - d)^2 over d >= 1
 * and over the widths. Its level is 5%. */
#ifndef KPCA_ANALYSIS_SIGNAL_TEST_H
#define KPCA_ANALYSIS_SIGNAL_TEST_H

#include "analysis/analysis.h"
#include "analysis/subsample.h"

typedef struct {
    kpca_population rows;
    kpca_kernel kernel;
    bool scan; /* Test at the kernel's sigma times powers of two, not at the kernel as it is. */
    double memory;
} kpca_signal_request;

kpca_status kpca_test_signal(kpca_signal_verdict *verdict, const kpca_signal_request *request,
                             const kpca_runtime *runtime, kpca_error *err);

#endif
