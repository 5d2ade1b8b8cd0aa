/* With K_u ~ F F^T, kernel PCA is linear PCA of F's rows. If F^T F = V Lambda V^T (for centered
 * rows if centered), then Q = F V Lambda^-1/2, so the loadings on the pivots are
 * L^-T V Lambda^-1/2. Memory is O(r^2 + n p). */
#include "base/memory.h"
#include "spectrum/pivots.h"
#include "spectrum/reduction.h"
#include "spectrum/solvers.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

enum {
    MAX_PASSES = 3 /* Each after the first adds pivots for rows that the pool lacked. */
};

typedef struct {
    const kpca_solve *solve;
    kpca_pivots pivots;
    kpca_matrix targets; /* [B less its means, 1] */
    double *target_means;
    kpca_matrix moments; /* [F^T F, F^T targets] */
} low_rank;

static kpca_status prepare_targets(low_rank *state, kpca_error *err)
{
    const kpca_view b = state->solve->request->targets;
    const size_t n = state->pivots.x.rows;
    state->target_means = kpca_alloc(b.cols, sizeof *state->target_means);
    const kpca_status status = state->target_means
                                   ? kpca_matrix_new(&state->targets, n, b.cols + 1, err)
                                   : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        kpca_view_copy_to(b, state->targets.data, n);
        kpca_matrix leading = {state->targets.data, n, b.cols};
        kpca_matrix_center_columns(&leading, state->target_means);
        for (size_t i = 0; i < n; i++) {
            kpca_column(&state->targets, b.cols)[i] = 1;
        }
    }
    return status;
}

/* A few pivots from a uniform sample, and every row's residual under them. That costs little, and
 * shows which rows the real pool must not lack. */
static kpca_status scout(kpca_pivots *pivots, kpca_pivot_goal goal, const kpca_runtime *runtime,
                         kpca_error *err)
{
    const kpca_runtime stage = kpca_runtime_stage(runtime, "looking for unusual rows");
    const kpca_runtime choosing = kpca_runtime_hold(&stage, 0);
    goal.count = kpca_blocks(goal.count, 6);
    goal.give_up = false;
    const kpca_status status = kpca_pivots_extend(pivots, goal, &choosing, err);
    return status == KPCA_OK ? kpca_stream_moments(pivots, (kpca_view){0}, NULL, &stage, err)
                             : status;
}

static bool is_exact(const kpca_pivots *pivots)
{
    return kpca_pivots_missing(pivots) <= KPCA_EXACT_TRACE;
}

/* Chooses the pivots and sums the moments, unless only an exact answer will do and there
 * is none. */
static kpca_status factorize(low_rank *state, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_pivots *pivots = &state->pivots;
    const bool sampled = kpca_pivots_need_sample(pivots);
    const double n = (double)pivots->x.rows;
    /* Well below what counts as exact: a sample flatters the pivots it gave, and with all the rows
     * at hand rounding error is near. Small problems have a low threshold to get under. */
    const double tolerance = fmin(n * DBL_EPSILON, KPCA_EXACT_TRACE / (sampled ? 5 : 50));
    const kpca_pivot_goal goal = {pivots->cap, tolerance, state->solve->only_exact};

    kpca_status status = sampled ? scout(pivots, goal, runtime, err) : KPCA_OK;
    for (int pass = 0; status == KPCA_OK && pass < MAX_PASSES; pass++) {
        kpca_matrix_free(&state->moments);
        const kpca_runtime choosing = kpca_runtime_stage(runtime, "choosing the pivot rows");
        status = kpca_pivots_extend(pivots, goal, &choosing, err);
        if (status != KPCA_OK || (!sampled && goal.give_up && !is_exact(pivots))) {
            break;
        }
        const kpca_runtime streaming = kpca_runtime_stage(runtime, "summing over the rows");
        status = kpca_stream_moments(pivots, kpca_view_of(&state->targets), &state->moments,
                                     &streaming, err);
        if (!sampled || pivots->count == pivots->cap || is_exact(pivots)) {
            break;
        }
    }
    kpca_matrix_free(&pivots->whole);
    return status;
}

/* F^T 1 */
static const double *feature_sums(const low_rank *state)
{
    return kpca_column(&state->moments, state->moments.cols - 1);
}

/* The center K(S, X) 1 / n = L F^T 1 / n, the threshold, and the account of what is missing. */
static kpca_status describe(kpca_spectrum *spectrum, const low_rank *state, kpca_error *err)
{
    const kpca_pivots *pivots = &state->pivots;
    const size_t r = pivots->count;
    const double n = (double)pivots->x.rows;
    spectrum->count = r;
    spectrum->eigenvalues = kpca_alloc(r, sizeof *spectrum->eigenvalues);
    spectrum->center = kpca_duplicate(feature_sums(state), r, sizeof *spectrum->center);
    if (!spectrum->eigenvalues || !spectrum->center) {
        return kpca_out_of_memory(err);
    }
    cblas_dtrmv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, (int)r, pivots->factor.data,
                (int)pivots->cap, spectrum->center, 1);

    double norm = 0; /* |K_u|_1, from below: the pivots' column sums, and the diagonal of F^T F. */
    for (size_t j = 0; j < r; j++) {
        norm = fmax(norm, fmax(fabs(spectrum->center[j]), kpca_column(&state->moments, j)[j]));
        spectrum->center[j] /= n;
    }
    spectrum->gram_error = DBL_EPSILON * norm;
    spectrum->threshold = n * spectrum->gram_error;
    if (spectrum->variant == KPCA_UNCENTERED) {
        free(spectrum->center);
        spectrum->center = NULL;
    }
    spectrum->missing_trace = kpca_pivots_missing(pivots);
    spectrum->missing_variance = spectrum->missing_trace * pivots->trace;
    double overshoot = 0; /* By how much F F^T exceeds K_u: eigenvalues up to it mean nothing. */
    for (size_t i = 0; i < pivots->x.rows; i++) {
        spectrum->missed_rows += pivots->residual[i] > 0.5 * pivots->diagonal[i];
        overshoot -= fmin(pivots->residual[i], 0);
    }
    spectrum->threshold = fmax(spectrum->threshold, overshoot);
    return kpca_basis_new(&spectrum->basis, pivots->kernel, pivots->x, pivots->rows, r, err);
}

/* The mean feature is sum_j w_j Phi(pivot j), with w = L^-T F^T 1 / n. */
static kpca_status find_mean_weights(kpca_spectrum *spectrum, const low_rank *state,
                                     kpca_error *err)
{
    const int r = (int)spectrum->count;
    double *weights = kpca_duplicate(feature_sums(state), spectrum->count, sizeof *weights);
    if (!weights) {
        return kpca_out_of_memory(err);
    }
    cblas_dscal(r, 1 / (double)spectrum->x.rows, weights, 1);
    cblas_dtrsv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, r, state->pivots.factor.data,
                (int)state->pivots.cap, weights, 1);
    spectrum->mean_weights = weights;
    return KPCA_OK;
}

/* Sets the loadings to V Lambda^-1/2, with zeros past the rank. */
static kpca_status decompose(kpca_spectrum *spectrum, const low_rank *state,
                             const kpca_runtime *runtime, kpca_error *err)
{
    const size_t r = spectrum->count;
    kpca_matrix *v = &spectrum->loadings;
    kpca_status status =
        kpca_matrix_copy(v, kpca_view_cols(kpca_view_of(&state->moments), 0, r), err);
    if (status == KPCA_OK && spectrum->variant == KPCA_CENTERED && r > 0) {
        cblas_dsyr(CblasColMajor, CblasLower, (int)r, -1 / (double)spectrum->x.rows,
                   feature_sums(state), 1, v->data, (int)r);
    }
    if (status == KPCA_OK) {
        status = kpca_graded_eigen(v, spectrum->eigenvalues, runtime, err);
    }
    if (status == KPCA_OK) {
        kpca_count_rank(spectrum);
        for (size_t i = 0; i < r; i++) {
            const double scale = i < spectrum->rank ? 1 / sqrt(spectrum->eigenvalues[i]) : 0;
            cblas_dscal((int)r, scale, kpca_column(v, i), 1);
        }
    }
    return status;
}

/* Q^T B = (V Lambda^-1/2)^T F^T B. Past the rank Q is not defined. */
static kpca_status project(kpca_spectrum *spectrum, const low_rank *state, kpca_error *err)
{
    const size_t r = spectrum->count;
    const size_t c = state->solve->request->targets.cols;
    kpca_matrix products;
    kpca_status status =
        kpca_matrix_copy(&products, kpca_view_cols(kpca_view_of(&state->moments), r, c), err);
    for (size_t j = 0; spectrum->variant == KPCA_UNCENTERED && j < products.cols; j++) {
        cblas_daxpy((int)r, state->target_means[j], feature_sums(state), 1,
                    kpca_column(&products, j), 1);
    }
    if (status == KPCA_OK) {
        status =
            kpca_matrix_product(&spectrum->projections, KPCA_AT_B,
                                kpca_view_of(&spectrum->loadings), kpca_view_of(&products), err);
    }
    for (size_t j = 0; j < spectrum->projections.cols; j++) {
        for (size_t i = spectrum->rank; i < r; i++) {
            kpca_column(&spectrum->projections, j)[i] = NAN;
        }
    }
    kpca_matrix_free(&products);
    return status;
}

static kpca_status solve_variant(void *shared, const kpca_task *task)
{
    const low_rank *state = shared;
    const kpca_spectrum_request *request = state->solve->request;
    kpca_spectrum *spectrum = &state->solve->spectra[task->index];
    if (!request->wanted[spectrum->variant]) {
        return KPCA_OK;
    }
    kpca_status status = describe(spectrum, state, task->err);
    if (status == KPCA_OK && spectrum->variant == KPCA_CENTERED) {
        status = find_mean_weights(spectrum, state, task->err);
    }
    if (status == KPCA_OK) {
        status = decompose(spectrum, state, task->runtime, task->err);
    }
    if (status == KPCA_OK) {
        status = project(spectrum, state, task->err);
    }
    if (status != KPCA_OK) {
        return status;
    }
    spectrum->columns = kpca_min(spectrum->rank, request->columns[spectrum->variant]);
    kpca_matrix_keep_columns(&spectrum->loadings, spectrum->columns);
    if (spectrum->columns > 0) {
        const int r = (int)spectrum->count;
        cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasTrans, CblasNonUnit, r,
                    (int)spectrum->columns, 1, state->pivots.factor.data, (int)state->pivots.cap,
                    spectrum->loadings.data, r);
    }
    return KPCA_OK;
}

kpca_status kpca_solve_low_rank(const kpca_solve *solve, const kpca_runtime *runtime,
                                kpca_error *err)
{
    const kpca_spectrum_request *request = solve->request;
    const bool both = request->wanted[KPCA_UNCENTERED] && request->wanted[KPCA_CENTERED];

    low_rank state = {.solve = solve};
    kpca_status status = kpca_pivots_new(&state.pivots, &request->kernel, request->x,
                                         solve->rank_cap, request->options.seed, err);
    if (status == KPCA_OK) {
        status = prepare_targets(&state, err);
    }
    if (status == KPCA_OK) {
        status = factorize(&state, runtime, err);
    }
    kpca_matrix_free(&state.targets);
    if (status == KPCA_OK && (!solve->only_exact || is_exact(&state.pivots))) {
        const kpca_runtime stage = kpca_runtime_stage(runtime, "finding the components");
        status =
            kpca_parallel_at_most(&stage, both ? 2 : 1, KPCA_VARIANTS, solve_variant, &state, err);
    }
    kpca_pivots_free(&state.pivots);
    kpca_matrix_free(&state.moments);
    free(state.target_means);
    return status;
}
