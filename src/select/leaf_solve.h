/* Ridge regression with an intercept in one leaf, and its predictions for rows left out.
 *
 * The m rows that share their inputs are one point, with their mean target and the penalty rho / m.
 * That gives the same fit, and no number of ties can overfill a leaf. */
#ifndef KPCA_SELECT_LEAF_SOLVE_H
#define KPCA_SELECT_LEAF_SOLVE_H

#include "kernel/kernel.h"
#include "regression/sample.h"
#include "select/partition.h"

typedef struct {
    kpca_kernel kernel;
    kpca_view x;        /* A row for each point. */
    kpca_grouping rows; /* The sample's rows, point by point. */
    kpca_sample sample;
} kpca_points;

typedef enum {
    KPCA_LEAF_FITTED,
    KPCA_LEAF_LEFT_OUT,
    KPCA_LEAF_GROUP_LEFT_OUT, /* Only if the sample has groups. */
    KPCA_LEAF_PREDICTIONS
} kpca_leaf_prediction;

/* A part of the points. Its rows are those of its points, in their order. */
typedef struct {
    const kpca_points *points;
    const kpca_part *part;
    double *square; /* Room for part->count^2 numbers. */

    /* Each has a column for each of y's. */
    kpca_matrix weights;                            /* A row for each point. */
    double *intercepts;                             /* One row. */
    kpca_matrix predictions[KPCA_LEAF_PREDICTIONS]; /* A row for each row. */
} kpca_leaf;

/* A leaf with room for its results, but without the square. */
kpca_leaf kpca_leaf_new(kpca_arena *arena, const kpca_points *points, const kpca_part *part);

/* Writes the results of the columns c for which rhos[c] is `rho`. Rows whose point has no weight
 * in the part get no predictions. Where rho is too small for Cholesky, it is raised. */
kpca_status kpca_leaf_solve(const kpca_leaf *leaf, const double *rhos, double rho, kpca_error *err);

/* ---- Groups (leaf_groups.c). ---- */

typedef struct {
    size_t *point_of;     /* For each of the leaf's rows, its point's place in the part, */
    size_t *row_of;       /* and its row in the sample. */
    kpca_grouping groups; /* Those that have a row with weight in the part. */
} kpca_leaf_groups;

kpca_leaf_groups kpca_find_leaf_groups(kpca_arena *arena, const kpca_leaf *leaf);

/* What a solved leaf knows of P (see likelihood.h), which is M^T M - ones ones^T for M = L^-1. The
 * leaf's square holds M's columns for the groups' points. */
typedef struct {
    const size_t *places; /* For each of the part's points, its row in M and in the rest. */
    const double *ones;
    double rho;
    kpca_row_list columns; /* Of y, */
    kpca_view means;       /* and the points' means of them. */
} kpca_leaf_inverse;

void kpca_leave_leaf_groups_out(kpca_arena *arena, const kpca_leaf *leaf,
                                const kpca_leaf_groups *groups, const kpca_leaf_inverse *inverse);

#endif
