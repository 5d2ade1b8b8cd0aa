/* What `best` minimizes: the likelihood's cost, summed over blocks of rows, plus that of normal
 * priors on the logarithms. They draw each term's factors towards their mean, that mean towards
 * a width at which typical rows are neighbours, and a towards 0.1. */
#ifndef KPCA_SELECT_POSTERIOR_H
#define KPCA_SELECT_POSTERIOR_H

#include "base/runtime.h"
#include "select/likelihood.h"

typedef struct {
    kpca_likelihood_form form; /* Of the learned kernel. */
    const kpca_sample *blocks;
    size_t block_count;
    double spreads[2]; /* For each term, the prior sd of a factor's logarithm about the mean. */
    size_t rows;       /* In all the blocks. */

    size_t workers;
    kpca_likelihood *likelihoods; /* For each worker. */
    double *costs;                /* For each block, */
    kpca_matrix gradients;        /* as are these columns. */
} kpca_posterior;

/* The posterior at one point. */
typedef struct {
    double *logs;
    double cost;
    double *gradient;
    kpca_matrix curvature; /* The blocks' B, one above the other. */
} kpca_posterior_point;

/* These live in the arena, and borrow the blocks. */
kpca_posterior kpca_posterior_new(kpca_arena *arena, kpca_likelihood_form form,
                                  const kpca_sample *blocks, size_t block_count, size_t threads);
kpca_posterior_point kpca_posterior_point_new(kpca_arena *arena, const kpca_posterior *posterior);

/* The prior mean of the factors' logarithms. */
double kpca_typical_log_factor(size_t inputs);

/* Sets the point's cost, and if it is below `slopes_below`, the gradient and the curvature. */
kpca_status kpca_posterior_evaluate(const kpca_posterior *posterior, kpca_posterior_point *point,
                                    double slopes_below, const kpca_runtime *runtime,
                                    kpca_error *err);

/* Of a factor's logarithm, about the mean of its term. */
double kpca_prior_variance(const kpca_posterior *posterior, size_t factor);

/* out += the prior's Hessian times v. */
void kpca_add_prior_curvature(const kpca_posterior *posterior, const double *v, double *out);

/* Moves `logs` to a minimum nearby, and sets *cost (scoring.c). It stops once a step promises to
 * gain less than `tolerance`. */
kpca_status kpca_posterior_minimize(const kpca_posterior *posterior, double *logs, double *cost,
                                    double tolerance, const kpca_runtime *runtime, kpca_error *err);

#endif
