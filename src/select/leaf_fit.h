/* Kernel ridge regression by Cholesky, in leaves that are each small enough for it. */
#ifndef KPCA_SELECT_LEAF_FIT_H
#define KPCA_SELECT_LEAF_FIT_H

#include "model/leaves.h"
#include "regression/sample.h"
#include "regression/targets.h"

/* Whether `best` fits so many rows in leaves, and not by a decomposition of them all. */
bool kpca_needs_leaves(size_t rows);

typedef struct {
    kpca_kernel kernel;
    kpca_sample sample; /* Sorted, as the kernel sees it. Groups may be of any size. */
    kpca_targets targets;
    double rho;          /* Where the search for each target's penalty starts, */
    const double *given; /* unless this gives them all. */
    bool choose_by_rows; /* The search leaves out single rows, even if there are groups. */
    double memory;       /* Bytes. */
} kpca_leaf_request;

typedef struct {
    kpca_leaves leaves;
    kpca_matrix rho; /* For each target. */

    /* Predictions of the coded targets for each training row: by the fit, with the row left out,
     * and with its group left out. The last is empty without groups. NaN where undefined. */
    kpca_matrix fitted, left_out, group_left_out;
} kpca_leaf_fit;

/* The caller frees the fit, whatever the outcome. */
kpca_status kpca_fit_leaves(kpca_leaf_fit *fit, const kpca_leaf_request *request,
                            const kpca_runtime *runtime, kpca_error *err);
void kpca_leaf_fit_free(kpca_leaf_fit *fit);

#endif
