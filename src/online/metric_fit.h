/* Ridge regression on the centered components of a kernel that is the sum of two: a Gaussian of
 * unit width on x A, and the linear kernel x . x' / p. The p x p matrix A is the metric, and acts
 * on the first p inputs. A sample is a matrix of standardized rows whose last column is
 * the target. */
#ifndef KPCA_ONLINE_METRIC_FIT_H
#define KPCA_ONLINE_METRIC_FIT_H

#include "online/atoms.h"

typedef struct {
    size_t inputs; /* p */
    double *matrix;
} kpca_metric;

/* A metric, and its fit. With m atoms, the kernel matrix is about G G^T for the n x (m + p) matrix
 * G = [F, x / sqrt(p)], where F holds the kernel values against the atoms times L^-T. */
typedef struct {
    kpca_metric metric;
    double error; /* The mean absolute leave-one-out error; infinite if there is no fit. */
    double ridge;
    kpca_atoms atoms; /* Rows of x A. */
    double *cholesky; /* L, m x m: the factor of the atoms' kernel matrix. */
    double *means;    /* Of G's columns. */
    size_t rank;
    double *eigenvalues;  /* Of the centered G^T G, descending. */
    double *eigenvectors; /* (m + p) x rank */
    double *weights;      /* On the components. */
} kpca_metric_fit;

/* Space for fitting, which candidates share. */
typedef struct {
    double *mapped, *factor, *residual, *scores, *shrinkage, *weights, *sums, *lapack;
    size_t *pivots;
    int *lapack_integers;
    size_t lapack_size;
} kpca_metric_work;

kpca_metric_fit kpca_metric_fit_new(kpca_arena *arena, size_t atoms, size_t inputs);
kpca_metric_work kpca_metric_work_new(kpca_arena *arena, size_t rows, size_t atoms, size_t inputs);

/* Sets the atoms and their Cholesky factor by greedy pivoting on the mapped rows, and leaves F in
 * space->factor. Ties go to the newest row. */
void kpca_choose_atoms(kpca_metric_fit *fit, kpca_view mapped, size_t most,
                       const kpca_metric_work *space);

/* Fits the candidate's metric with at most `atoms` atoms, and chooses the ridge. */
void kpca_fit_metric(kpca_metric_fit *fit, kpca_view sample, size_t atoms,
                     const kpca_metric_work *space);

/* Turns `count` vectors of weights on G's columns into weights on the kernel values and x. */
void kpca_metric_fit_expand(const kpca_metric_fit *fit, double *vectors, size_t count);

/* A metric that stretches the directions along which the slope of the fitted function varies, and
 * keeps the size of x A. False if there is none. */
bool kpca_metric_fit_next(const kpca_metric_fit *fit, kpca_view sample,
                          const kpca_metric_work *space, kpca_metric *next);

#endif
