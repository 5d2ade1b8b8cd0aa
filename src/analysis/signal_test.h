/* Is there any signal? Both estimators of d find "structure" in pure noise, so this is a
 * permutation test whose statistic makes the same search: the least RSS(d) / (m - d)^2 over d >= 1
 * and over the widths. Its level is 5%. */
#ifndef KPCA_ANALYSIS_SIGNAL_TEST_H
#define KPCA_ANALYSIS_SIGNAL_TEST_H

#include "analysis/analysis.h"
#include "analysis/subsample.h"

/* Tests at the kernel as it is, or if `scan` at its sigma times powers of two. */
kpca_status kpca_test_signal(kpca_signal_verdict *verdict, const kpca_population *population,
                             const kpca_kernel *kernel, bool scan, const kpca_runtime *runtime,
                             kpca_error *err);

#endif
