/* A predictor for many rows: a tree of splits, and an exact fit in each leaf. Near a split both
 * sides predict, and are blended, so that predictions are continuous. */
#ifndef KPCA_MODEL_LEAVES_H
#define KPCA_MODEL_LEAVES_H

#include "kernel/basis.h"

/* The columns of a split. With s = row . direction, the right side's weight rises from 0 at
 * s = low to 1 at s = high. */
enum {
    KPCA_SPLIT_LOW,
    KPCA_SPLIT_HIGH,
    KPCA_SPLIT_LEFT, /* A later split, or the count of splits plus a leaf's number. */
    KPCA_SPLIT_RIGHT,
    KPCA_SPLIT_DIRECTION
};

/* Absent if it has no anchors. A tree of L leaves has L - 1 splits, the root first. */
typedef struct {
    kpca_matrix anchors;    /* The training rows, as the kernel sees them. */
    kpca_matrix splits;     /* (L - 1) x (4 + the anchors' columns) */
    kpca_matrix starts;     /* L + 1: where each leaf begins in the next two. */
    kpca_matrix members;    /* Rows of the anchors. */
    kpca_matrix weights;    /* A row for each member, and a column for each of the targets'. */
    kpca_matrix intercepts; /* A row for each leaf. */
} kpca_leaves;

void kpca_leaves_free(kpca_leaves *leaves);

/* Whether leaves from a file fit together. */
bool kpca_leaves_are_valid(const kpca_leaves *leaves, size_t inputs, size_t outputs);

/* The right side's weight. */
double kpca_blend(double position, double low, double high);

/* A new matrix of predictions. No row's depends on the other rows, or on the threads. */
kpca_status kpca_leaves_predict(const kpca_leaves *leaves, const kpca_kernel *kernel, kpca_view x,
                                const kpca_runtime *runtime, kpca_matrix *out, kpca_error *err);

#endif
