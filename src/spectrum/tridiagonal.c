/* Both spectra from one reduction K_u = H T H^T. Since H e_1 lies along 1, K = H T' H^T, where T'
 * is T with its first row and column set to zero. So Q = H Z for the eigenvectors Z of T or T', and
 * Q^T B = Z^T (H^T B) needs no column of Q.
 *
 * Where all of the centered Q is formed anyway, there is a shorter way to the uncentered one. In
 * that basis K_u is diagonal but for the row and column of 1: an arrowhead, whose eigenvectors U
 * take O(n^2) and give the uncentered components Q U. */
#include "base/arena.h"
#include "spectrum/arrowhead.h"
#include "spectrum/reduction.h"
#include "spectrum/solvers.h"

#include <string.h>

/* While the loadings hold Z. */
static kpca_status project_targets(kpca_spectrum *spectrum, const kpca_spectrum_request *request,
                                   const kpca_reduction *reduction, const kpca_runtime *runtime,
                                   kpca_error *err)
{
    const kpca_runtime brief = kpca_runtime_hold(runtime, 0);
    kpca_matrix targets;
    kpca_status status = kpca_copy_targets(request, spectrum->variant, &targets, err);
    if (status == KPCA_OK) {
        status = kpca_reduction_apply(reduction, true, &targets, &brief, err);
    }
    if (status == KPCA_OK) {
        status =
            kpca_matrix_product(&spectrum->projections, KPCA_AT_B,
                                kpca_view_of(&spectrum->loadings), kpca_view_of(&targets), err);
    }
    kpca_matrix_free(&targets);
    return status;
}

static kpca_status solve_variant(kpca_spectrum *spectrum, const kpca_spectrum_request *request,
                                 const kpca_reduction *reduction, const kpca_runtime *runtime,
                                 kpca_error *err)
{
    const bool centered = spectrum->variant == KPCA_CENTERED;
    const kpca_runtime stage =
        kpca_runtime_stage(runtime, centered ? "finding the centered components"
                                             : "finding the uncentered components");
    kpca_matrix *q = &spectrum->loadings;
    kpca_status status = kpca_reduction_eigen(reduction, centered, spectrum->eigenvalues, q, err);
    if (status == KPCA_OK) {
        status = project_targets(spectrum, request, reduction, &stage, err);
    }
    if (status == KPCA_OK) {
        kpca_dense_trim(spectrum, request);
        status = kpca_reduction_apply(reduction, false, q, &stage, err);
    }
    return status == KPCA_OK ? kpca_dense_finish(spectrum, err) : status;
}

/* K_u in the centered components: first the one along 1, then the others ascending. */
typedef struct {
    size_t *columns; /* Where each stands in Z and in Q. */
    double *border, *diagonal;
} arrowhead;

/* While the centered loadings hold Z. */
static arrowhead read_arrowhead(kpca_arena *arena, const kpca_spectrum *centered,
                                const kpca_reduction *reduction)
{
    const size_t n = centered->count;
    const arrowhead found = {kpca_arena_indices(arena, n), kpca_arena_doubles(arena, n),
                             kpca_arena_doubles(arena, n)};
    size_t next = 1;
    for (size_t j = n; !arena->failed && j-- > 0;) {
        const double *z = kpca_column(&centered->loadings, j);
        const bool along_ones = z[0] == 1;
        const size_t k = along_ones ? 0 : next++;
        found.columns[k] = j;
        found.border[k] = along_ones ? reduction->diagonal[0] : reduction->subdiagonal[0] * z[1];
        found.diagonal[k] = centered->eigenvalues[j];
    }
    return found;
}

/* Puts the rows of U in the order of Q's columns. The border is free to work in. */
static void reorder_rows(kpca_matrix *u, arrowhead solved)
{
    for (size_t j = 0; j < u->cols; j++) {
        double *column = kpca_column(u, j);
        memcpy(solved.border, column, u->rows * sizeof *column);
        for (size_t k = 0; k < u->rows; k++) {
            column[solved.columns[k]] = solved.border[k];
        }
    }
}

static kpca_status derive_uncentered(const kpca_solve *solve, arrowhead matrix,
                                     const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_runtime stage = kpca_runtime_stage(runtime, "finding the uncentered components");
    const kpca_view q = kpca_view_of(&solve->spectra[KPCA_CENTERED].loadings);
    kpca_spectrum *spectrum = &solve->spectra[KPCA_UNCENTERED];
    kpca_matrix *u = &spectrum->loadings; /* Until they become Q U. */
    kpca_matrix projected = {0};
    kpca_matrix components = {0};
    kpca_status status = kpca_arrowhead_eigen(matrix.border, matrix.diagonal, q.rows,
                                              spectrum->eigenvalues, u, &stage, err);
    if (status == KPCA_OK) {
        reorder_rows(u, matrix);
        status = kpca_matrix_product(&projected, KPCA_AT_B, q, solve->request->targets, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_product(&spectrum->projections, KPCA_AT_B, kpca_view_of(u),
                                     kpca_view_of(&projected), err);
    }
    if (status == KPCA_OK) {
        kpca_dense_trim(spectrum, solve->request);
        status = kpca_matrix_product(&components, KPCA_A_B, q, kpca_view_of(u), err);
    }
    kpca_matrix_free(&projected);
    kpca_matrix_free(u);
    spectrum->loadings = components;
    return status == KPCA_OK ? kpca_dense_finish(spectrum, err) : status;
}

/* Frees the reduction as soon as it can. */
static kpca_status solve_both(const kpca_solve *solve, kpca_reduction *reduction,
                              const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_runtime stage = kpca_runtime_stage(runtime, "finding the centered components");
    kpca_spectrum *centered = &solve->spectra[KPCA_CENTERED];
    kpca_matrix *q = &centered->loadings;
    kpca_arena arena = {0};
    arrowhead matrix = {0};
    kpca_status status = kpca_reduction_eigen(reduction, true, centered->eigenvalues, q, err);
    if (status == KPCA_OK) {
        matrix = read_arrowhead(&arena, centered, reduction);
        status = kpca_arena_status(&arena, err);
    }
    if (status == KPCA_OK) {
        status = project_targets(centered, solve->request, reduction, &stage, err);
    }
    if (status == KPCA_OK) {
        status = kpca_reduction_apply(reduction, false, q, &stage, err);
    }
    kpca_reduction_free(reduction);
    if (status == KPCA_OK) {
        status = derive_uncentered(solve, matrix, runtime, err);
    }
    if (status == KPCA_OK) {
        kpca_dense_trim(centered, solve->request);
        status = kpca_dense_finish(centered, err);
    }
    kpca_arena_free(&arena);
    return status;
}

/* T's diagonal falls as the eigenvalues do, so it shows whether the rank is over 0.9 n. */
static bool arrowhead_pays(const kpca_solve *solve, const kpca_reduction *reduction)
{
    const kpca_spectrum_request *request = solve->request;
    const size_t n = request->x.rows;
    return request->wanted[KPCA_UNCENTERED] && request->wanted[KPCA_CENTERED] &&
           request->columns[KPCA_CENTERED] >= n &&
           (request->past_rank ||
            reduction->diagonal[9 * n / 10] > solve->spectra[KPCA_CENTERED].threshold);
}

kpca_status kpca_solve_tridiagonal(const kpca_solve *solve, const kpca_runtime *runtime,
                                   kpca_error *err)
{
    kpca_reduction reduction = {.starts_along_ones = true};
    kpca_status status = kpca_dense_begin(solve, runtime, &reduction.reflectors, err);
    if (status == KPCA_OK) {
        const kpca_runtime stage = kpca_runtime_stage(runtime, "reducing the kernel matrix");
        status = kpca_reduce(&reduction, &stage, err);
    }
    if (status == KPCA_OK && arrowhead_pays(solve, &reduction)) {
        return solve_both(solve, &reduction, runtime, err);
    }
    for (kpca_variant v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        if (solve->request->wanted[v]) {
            status = solve_variant(&solve->spectra[v], solve->request, &reduction, runtime, err);
        }
    }
    kpca_reduction_free(&reduction);
    return status;
}
