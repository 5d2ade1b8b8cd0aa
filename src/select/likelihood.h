/* How well a kernel explains a block of rows: the Gaussian-process marginal likelihood of each
 * target under s^2 C, where C = K + rho I + g [same group], with s^2 at its best.
 *
 * For the learned kernel the mean is integrated out. With P = C^-1 - C^-1 1 1^T C^-1 / 1^T C^-1 1,
 * alpha = P y and s^2 = y^T alpha / (n - 1), the cost of one target is
 *
 *     F = ((n - 1) ln s^2 + ln det C + ln 1^T C^-1 1) / 2,
 *     dF = trace((P - alpha alpha^T / s^2) dC) / 2.
 *
 * For the other kernels y comes centered, P is C^-1, and n stands for n - 1. */
#ifndef KPCA_SELECT_LIKELIHOOD_H
#define KPCA_SELECT_LIKELIHOOD_H

#include "kernel/kernel.h"
#include "regression/sample.h"
#include "regression/targets.h"

/* The parameters are logarithms, in this order: a factor (one over a width) for each input and
 * each term of the kernel; a, if there are two terms; rho; and g, if there are groups. */
typedef struct {
    kpca_kernel_type type; /* One that has a width, or the learned one, which has two terms. */
    size_t inputs;
    kpca_targets targets;
    bool grouped;
} kpca_likelihood_form;

static inline size_t kpca_term_count(kpca_likelihood_form form)
{
    return form.type == KPCA_KERNEL_LEARNED ? 2 : 1;
}

/* Also where a stands. */
static inline size_t kpca_factor_count(kpca_likelihood_form form)
{
    return kpca_term_count(form) * form.inputs;
}

static inline size_t kpca_rho_index(kpca_likelihood_form form)
{
    return kpca_factor_count(form) + kpca_term_count(form) - 1;
}

static inline size_t kpca_parameter_count(kpca_likelihood_form form)
{
    return kpca_rho_index(form) + 1 + form.grouped;
}

/* Room to work in, and what the latest cost left there. Of the square matrices, only the lower
 * triangles are used. */
typedef struct {
    kpca_likelihood_form form;
    kpca_sample block;
    const double *logs;
    double weight; /* How many independent columns of y vary in the block. */

    double *scaled;    /* For each term, the centered inputs times their factors. */
    double *values[2]; /* Each term, */
    double *slopes[2]; /* and -2 times its derivative by the squared distance. */
    double *factor;    /* L, with L L^T = C. */
    double *whitened;  /* L^-1 1 at unit length, then L^-1 (y - mean) / s. */
    double *scratch;
} kpca_likelihood;

kpca_likelihood kpca_likelihood_new(kpca_arena *arena, kpca_likelihood_form form, size_t most_rows);

/* F, summed over the targets; infinite if C is not numerically positive definite. */
double kpca_likelihood_cost(kpca_likelihood *likelihood, kpca_sample block, const double *logs);

/* After a finite cost, writes each row's prediction from the others. Overwrites the factor. */
void kpca_likelihood_left_out(kpca_likelihood *likelihood, const kpca_matrix *predictions);

/* The next two follow a finite cost, in this order (likelihood_slopes.c). */

/* Writes B, with a row for each of the block's and a column for each parameter. B^T B is the
 * average information (Gilmour, Thompson and Cullis, 1995), which is close to F's Hessian. */
void kpca_likelihood_curvature(kpca_likelihood *likelihood, double *b, size_t ld);

/* Overwrites the factor and the slopes. */
void kpca_likelihood_gradient(kpca_likelihood *likelihood, double *gradient);

#endif
