/* Is there any signal? Both estimators of d find "structure" in pure noise, so this is a
 * permutation test whose statistic makes the same search: the least RSS(d) / (m - d)^2 over d >= 1
 * and over the widths. Its level is 5% for each target. */
#ifndef KPCA_DIAGNOSE_SIGNAL_TEST_H
#define KPCA_DIAGNOSE_SIGNAL_TEST_H

#include "regression/targets.h"
#include "select/geometry.h"

typedef struct {
    bool found;
    double p_value; /* Of the test that decided. */
} kpca_signal_verdict;

typedef struct {
    kpca_geometry geometry;     /* If its sample has groups, they are shuffled as wholes. */
    kpca_row_list observations; /* Without groups, the rows to use. */
    kpca_targets targets;
    bool within_groups; /* Also look for signal among the rows of each group. */
    bool scan; /* Test at the kernel's sigma times powers of two, not at the kernel as it is. */
    double memory;
    uint64_t seed;
} kpca_signal_request;

/* Writes a verdict for each target. */
kpca_status kpca_test_signal(kpca_signal_verdict *verdicts, const kpca_signal_request *request,
                             const kpca_runtime *runtime, kpca_error *err);

#endif
