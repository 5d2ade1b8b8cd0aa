/* Both spectra from one reduction K_u = H T H^T. Since H e_1 lies along 1, K = H T' H^T, where T'
 * is T with its first row and column set to zero. So Q = H Z for the eigenvectors Z of T', and
 * Q^T B = Z^T (H^T B) needs no column of Q. In the basis Q, K_u is diagonal but for the row and
 * column of 1: an arrowhead, whose eigenvectors U give the uncentered components Q U. */
#include "base/lapack_status.h"
#include "base/memory.h"
#include "spectrum/arrowhead.h"
#include "spectrum/eigen.h"
#include "spectrum/reduction.h"
#include "spectrum/solvers.h"

#include <string.h>

typedef struct {
    const kpca_solve *solve;
    kpca_reduction reduction;
    /* Of T': the pair (0, e_1), then the others ascending. Z becomes Q in place. */
    double *eigenvalues;
    kpca_matrix z;
    double *border; /* Z^T T e_1 */
} tridiagonal;

static kpca_status decompose(tridiagonal *state, kpca_error *err)
{
    const kpca_reduction *reduction = &state->reduction;
    const size_t n = state->solve->request->x.rows;
    kpca_matrix *z = &state->z;
    state->eigenvalues = kpca_duplicate(reduction->diagonal, n, sizeof *state->eigenvalues);
    state->border = kpca_alloc(n, sizeof *state->border);
    kpca_status status = state->eigenvalues && state->border ? kpca_matrix_new(z, n, n, err)
                                                             : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        const lapack_int info =
            LAPACKE_dstedc(LAPACK_COL_MAJOR, 'I', (int)n - 1, state->eigenvalues + 1,
                           reduction->subdiagonal + 1, kpca_column(z, 1) + 1, (int)n);
        status = kpca_lapack_status(info, "dstedc", err);
    }
    if (status == KPCA_OK) {
        state->eigenvalues[0] = 0;
        z->data[0] = 1;
        state->border[0] = reduction->diagonal[0];
        for (size_t i = 1; i < n; i++) {
            state->border[i] = reduction->subdiagonal[0] * kpca_column(z, i)[1];
        }
    }
    return status;
}

/* Hands the pairs over to the centered spectrum, descending; rounding puts some below the 0. */
static kpca_spectrum *take_centered(tridiagonal *state)
{
    kpca_spectrum *spectrum = &state->solve->spectra[KPCA_CENTERED];
    for (size_t i = 1; i < state->z.cols && state->eigenvalues[i] < 0; i++) {
        kpca_swap_eigenpairs(&state->z, state->eigenvalues, i - 1, i);
    }
    kpca_reverse_eigenpairs(&state->z, state->eigenvalues);
    memcpy(spectrum->eigenvalues, state->eigenvalues, spectrum->count * sizeof *state->eigenvalues);
    spectrum->loadings = state->z;
    state->z = (kpca_matrix){0};
    return spectrum;
}

/* Applies the reflectors only to the targets and to the columns asked for. */
static kpca_status solve_centered_alone(tridiagonal *state, const kpca_runtime *runtime,
                                        kpca_error *err)
{
    const kpca_spectrum_request *request = state->solve->request;
    kpca_spectrum *spectrum = take_centered(state);
    const kpca_runtime projecting = kpca_runtime_part(runtime, 0, 0);
    kpca_matrix targets;
    kpca_status status = kpca_copy_targets(request, KPCA_CENTERED, &targets, err);
    if (status == KPCA_OK) {
        status = kpca_reduction_apply(&state->reduction, true, &targets, &projecting, err);
    }
    if (status == KPCA_OK) {
        status =
            kpca_matrix_product(&spectrum->projections, KPCA_AT_B,
                                kpca_view_of(&spectrum->loadings), kpca_view_of(&targets), err);
    }
    kpca_matrix_free(&targets);
    if (status == KPCA_OK) {
        kpca_matrix_keep_columns(&spectrum->loadings, request->columns[KPCA_CENTERED]);
        status = kpca_reduction_apply(&state->reduction, false, &spectrum->loadings, runtime, err);
    }
    return status == KPCA_OK ? kpca_dense_finish(spectrum, err) : status;
}

/* Given all of Q. */
static kpca_status derive_uncentered(const tridiagonal *state, const kpca_runtime *runtime,
                                     kpca_error *err)
{
    const kpca_spectrum_request *request = state->solve->request;
    kpca_spectrum *spectrum = &state->solve->spectra[KPCA_UNCENTERED];
    const kpca_view q = kpca_view_of(&state->z);
    kpca_matrix u;
    kpca_matrix products = {0};
    kpca_status status = kpca_arrowhead_eigen(state->border, state->eigenvalues, q.rows,
                                              spectrum->eigenvalues, &u, runtime, err);
    if (status == KPCA_OK) {
        status = kpca_matrix_product(&products, KPCA_AT_B, q, request->targets, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_product(&spectrum->projections, KPCA_AT_B, kpca_view_of(&u),
                                     kpca_view_of(&products), err);
    }
    if (status == KPCA_OK) {
        kpca_matrix_keep_columns(&u, request->columns[KPCA_UNCENTERED]);
        status = kpca_matrix_product(&spectrum->loadings, KPCA_A_B, q, kpca_view_of(&u), err);
    }
    kpca_matrix_free(&u);
    kpca_matrix_free(&products);
    return status == KPCA_OK ? kpca_dense_finish(spectrum, err) : status;
}

static kpca_status solve_with_uncentered(tridiagonal *state, const kpca_runtime *runtime,
                                         kpca_error *err)
{
    const kpca_spectrum_request *request = state->solve->request;
    const kpca_runtime forming = kpca_runtime_part(runtime, 0, 0.6);
    const kpca_runtime deriving = kpca_runtime_part(runtime, 0.6, 0.7);
    kpca_status status = kpca_reduction_apply(&state->reduction, false, &state->z, &forming, err);
    kpca_reduction_free(&state->reduction);
    if (status == KPCA_OK) {
        status = derive_uncentered(state, &deriving, err);
    }
    if (status == KPCA_OK && request->wanted[KPCA_CENTERED]) {
        status = kpca_dense_complete(take_centered(state), request, err);
    }
    return status;
}

kpca_status kpca_solve_tridiagonal(const kpca_solve *solve, const kpca_runtime *runtime,
                                   kpca_error *err)
{
    const bool uncentered = solve->request->wanted[KPCA_UNCENTERED];
    const double reduced = uncentered ? 0.45 : 0.55;
    const kpca_runtime building = kpca_runtime_part(runtime, 0, 0.01);
    const kpca_runtime reducing = kpca_runtime_part(runtime, 0.01, reduced);
    const kpca_runtime solving = kpca_runtime_part(runtime, 1.35 * reduced, 1);

    tridiagonal state = {.solve = solve};
    kpca_status status = kpca_dense_begin(solve, &building, &state.reduction.reflectors, err);
    if (status == KPCA_OK) {
        status = kpca_reduce(&state.reduction, &reducing, err);
    }
    if (status == KPCA_OK) {
        status = decompose(&state, err);
    }
    if (status == KPCA_OK) {
        status = uncentered ? solve_with_uncentered(&state, &solving, err)
                            : solve_centered_alone(&state, &solving, err);
    }
    kpca_reduction_free(&state.reduction);
    kpca_matrix_free(&state.z);
    free(state.eigenvalues);
    free(state.border);
    return status;
}
