/* The eigenvalues and components of a kernel matrix, from whichever solver.
 *
 * No caller ever holds the eigenvectors Q whole, since the low-rank solver never does: they ask
 * for Q^T B up front, visit Q in blocks of rows, or take components as functions of a row. */
#ifndef KPCA_SPECTRUM_SPECTRUM_H
#define KPCA_SPECTRUM_SPECTRUM_H

#include "kernel/basis.h"

typedef enum {
    KPCA_UNCENTERED, /* K_u */
    KPCA_CENTERED,   /* K = J K_u J, J = I - 1 1^T / n */
    KPCA_VARIANTS
} kpca_variant;

const char *kpca_variant_name(kpca_variant variant);

/* What ran. The linear kernel always takes the SVD. */
typedef enum {
    KPCA_ROUTE_DSYEVD,
    KPCA_ROUTE_TRIDIAGONAL,
    KPCA_ROUTE_LOW_RANK,
    KPCA_ROUTE_SVD
} kpca_route;

const char *kpca_route_name(kpca_route route);

/* As users type it. NULL past the last solver, so that a loop from 0 lists them all. */
const char *kpca_solver_name(kpca_solver solver);
bool kpca_solver_from_name(const char *name, kpca_solver *solver);

#define KPCA_DEFAULT_MEMORY ((uint64_t)2 << 30)
#define KPCA_EXACT_TRACE 1e-12 /* With no more of the trace missing, low rank counts as exact. */

typedef struct {
    kpca_solver solver;
    size_t rank;   /* Caps the low rank; 0 for the default. */
    double memory; /* Bytes. */
    uint64_t seed;
} kpca_solver_options;

typedef struct {
    kpca_kernel kernel;
    kpca_view x;       /* n x p, n >= 2; must outlive the spectra. */
    kpca_view targets; /* B, n x c. The centered variant takes each column less its mean. */
    bool wanted[KPCA_VARIANTS];
    size_t columns[KPCA_VARIANTS]; /* How many leading columns of Q may be asked for later. */
    bool past_rank;                /* Also those past the rank, where the solver has them. */
    kpca_solver_options options;
} kpca_spectrum_request;

typedef struct {
    kpca_variant variant;
    kpca_route route;
    kpca_view x;
    size_t dimension;        /* m: n, or n - 1 if centered */
    size_t count;            /* Eigenvalues: n, or r at low rank, or min(n, p) if linear. */
    double *eigenvalues;     /* Descending, not divided by n; rounding can make some negative. */
    double threshold;        /* Eigenvalues up to this are rounding error. */
    size_t rank;             /* How many exceed it. */
    size_t columns;          /* How many columns of Q can be asked for. */
    kpca_matrix projections; /* Q^T B, count x c; at low rank NaN past the rank. */
    double missing_trace;    /* Low rank: as a fraction of the trace. Otherwise 0. */
    double missing_variance; /* The same in the eigenvalues' units. */
    size_t missed_rows;      /* Low rank: rows with over half of k(x, x) missing. */

    kpca_basis basis;     /* Components are combinations of basis(x) - center. */
    double *center;       /* NULL if uncentered. */
    double *mean_weights; /* Low rank, centered: the rows' mean feature on the basis. Else NULL. */

    /* For src/spectrum alone. For i < rank, q_i(x) = (basis(x) - center) . loadings_i scale_i. */
    kpca_matrix loadings;
    double *scale;       /* NULL for all ones. */
    kpca_matrix vectors; /* Q, where it is kept and differs from the loadings. */
    double gram_error;   /* Absolute error of F^T F at low rank. */
} kpca_spectrum;

/* Fills the wanted spectra, and leaves the others, or after a failure all, empty. */
kpca_status kpca_spectra_build(kpca_spectrum spectra[KPCA_VARIANTS],
                               const kpca_spectrum_request *request, const kpca_runtime *runtime,
                               kpca_error *err);
void kpca_spectrum_free(kpca_spectrum *spectrum);
void kpca_spectra_free(kpca_spectrum spectra[KPCA_VARIANTS]);

/* Refuses, before anything is allocated, a problem that the solver cannot hold on this machine.
 * kpca_spectra_build does so too; call this to refuse before other long work. */
kpca_status kpca_solver_check_size(const kpca_solver_options *options, kpca_kernel_type kernel,
                                   size_t n, size_t p, kpca_error *err);

/* The route that will run, unless an exact low rank turns out to be faster. */
kpca_route kpca_solver_route(const kpca_solver_options *options, kpca_kernel_type kernel, size_t n);

/* The most components that the low-rank solver would compute for n rows. */
size_t kpca_solver_rank_cap(const kpca_solver_options *options, size_t n);

/* How many problems of n rows to solve side by side: small ones as far as the memory allows, large
 * ones in turn. No result depends on it. */
size_t kpca_solves_at_once(const kpca_solver_options *options, size_t n);

/* A value of 1 - leverage below this is lost in the solver's rounding, for a fit that gives full
 * weight to eigenvalues down to `lambda`. */
double kpca_spectrum_leverage_floor(const kpca_spectrum *spectrum, double lambda);

enum {
    KPCA_VISIT_ROWS = 512 /* The most rows in one block. */
};

typedef struct {
    kpca_view q; /* Rows first, first + 1, ... of Q's leading columns. */
    size_t first;
    size_t worker; /* Below the runtime's threads. One worker's blocks never overlap in time. */
} kpca_block;

typedef void (*kpca_visitor)(void *state, const kpca_block *block);

/* Shows `visitor` the first `columns` columns of Q, for every training row once. */
kpca_status kpca_spectrum_visit(const kpca_spectrum *spectrum, size_t columns, kpca_visitor visitor,
                                void *state, const kpca_runtime *runtime, kpca_error *err);

/* Some training rows of Q's first `columns` columns, as a new matrix. */
kpca_status kpca_spectrum_rows(const kpca_spectrum *spectrum, const size_t *rows, size_t count,
                               size_t columns, kpca_matrix *q, kpca_error *err);

/* A visit of new rows, where q_i(x) = q_i . k(x) / lambda_i; columns <= rank. */
kpca_status kpca_spectrum_visit_new(const kpca_spectrum *spectrum, kpca_view x, size_t columns,
                                    kpca_visitor visitor, void *state, const kpca_runtime *runtime,
                                    kpca_error *err);

/* A new matrix Q^T b over the columns of Q that can be asked for, where b was not known
 * up front. */
kpca_status kpca_spectrum_project(const kpca_spectrum *spectrum, kpca_view b,
                                  const kpca_runtime *runtime, kpca_matrix *out, kpca_error *err);

/* Weights on the spectrum's basis, less its center. The first adds those of the function
 * sum_{i < d} c_i q_i(x) to `weights`. The second makes a new matrix with those of each of the d
 * functions c_i q_i(x), or q_i(x) if c is NULL. d <= rank. */
void kpca_spectrum_expand_sum(const kpca_spectrum *spectrum, const double *c, size_t d,
                              double *weights);
kpca_status kpca_spectrum_expand_each(const kpca_spectrum *spectrum, const double *c, size_t d,
                                      kpca_matrix *weights, kpca_error *err);

#endif
