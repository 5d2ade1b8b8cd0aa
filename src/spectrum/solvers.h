/* The solvers behind kpca_spectra_build, and the steps that they share. Private to this folder.
 *
 * A solver gets spectra whose variant, x and dimension are set, and fills in the wanted ones. After
 * a failure the caller frees whatever they hold. */
#ifndef KPCA_SPECTRUM_SOLVERS_H
#define KPCA_SPECTRUM_SOLVERS_H

#include "spectrum/spectrum.h"

/* Which solver runs. The plan depends on the problem and the options, never on the machine. */
typedef struct {
    kpca_route route;
    size_t rank_cap; /* Of the low-rank route; beside another, of a first try for an exact low rank,
                      * or 0 for no such try. */
} kpca_plan;

kpca_plan kpca_plan_solver(const kpca_solver_options *options, kpca_kernel_type kernel, size_t n);

typedef struct {
    kpca_spectrum *spectra;
    const kpca_spectrum_request *request;
    size_t rank_cap; /* Low rank only, as is: */
    bool only_exact; /* Rather than approximate, succeed with the spectra left empty. */
} kpca_solve;

kpca_status kpca_solve_dsyevd(const kpca_solve *solve, const kpca_runtime *runtime,
                              kpca_error *err);
kpca_status kpca_solve_tridiagonal(const kpca_solve *solve, const kpca_runtime *runtime,
                                   kpca_error *err);
kpca_status kpca_solve_low_rank(const kpca_solve *solve, const kpca_runtime *runtime,
                                kpca_error *err);
kpca_status kpca_solve_svd(const kpca_solve *solve, const kpca_runtime *runtime, kpca_error *err);

/* A new K_u. Gives the wanted spectra all the training rows as their basis, the center K_u 1 / n,
 * and the threshold n eps |K_u|_1. */
kpca_status kpca_dense_begin(const kpca_solve *solve, const kpca_runtime *runtime,
                             kpca_matrix *gram, kpca_error *err);

/* Given all n eigenvalues, sets the rank, and drops the loadings' columns that were not
 * asked for. */
void kpca_dense_trim(kpca_spectrum *spectrum, const kpca_spectrum_request *request);

/* Completes a spectrum that is trimmed, and has columns of Q as its loadings. */
kpca_status kpca_dense_finish(kpca_spectrum *spectrum, kpca_error *err);

/* A new copy of B as the variant sees it. */
kpca_status kpca_copy_targets(const kpca_spectrum_request *request, kpca_variant variant,
                              kpca_matrix *targets, kpca_error *err);

/* Sets projections = Q^T B from all of Q. */
kpca_status kpca_project_targets(kpca_spectrum *spectrum, const kpca_spectrum_request *request,
                                 kpca_view q, kpca_error *err);

/* Sets the rank from the eigenvalues and the threshold. */
void kpca_count_rank(kpca_spectrum *spectrum);

#endif
