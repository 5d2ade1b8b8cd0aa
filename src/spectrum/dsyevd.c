/* The plain route, and the reference for the others: build K_u and K, and decompose each. */
#include "base/statistics.h"
#include "spectrum/eigen.h"
#include "spectrum/solvers.h"

enum {
    SIDE_BY_SIDE_ROWS = 2000 /* Up to here two workspaces at once are cheap, and faster. */
};

/* K_ij = K_u,ij - mean_i - mean_j + grand mean, in the lower triangle. */
static void center_gram(kpca_matrix *gram, const double *means)
{
    const double grand_mean = kpca_mean(means, gram->rows);
    for (size_t j = 0; j < gram->cols; j++) {
        double *column = kpca_column(gram, j);
        for (size_t i = j; i < gram->rows; i++) {
            column[i] = (column[i] - means[i]) - (means[j] - grand_mean);
        }
    }
}

/* The spectrum's loadings hold K_u on entry, and Q on return. */
static kpca_status decompose(void *shared, const kpca_task *task)
{
    const kpca_solve *solve = shared;
    kpca_spectrum *spectrum = &solve->spectra[task->index];
    if (!solve->request->wanted[spectrum->variant]) {
        return KPCA_OK;
    }
    kpca_matrix *q = &spectrum->loadings;
    if (spectrum->variant == KPCA_CENTERED) {
        center_gram(q, spectrum->center);
    }
    kpca_status status = kpca_symmetric_eigen(q, spectrum->eigenvalues, task->err);
    if (status == KPCA_OK) {
        status = kpca_project_targets(spectrum, solve->request, kpca_view_of(q), task->err);
    }
    if (status == KPCA_OK) {
        kpca_dense_trim(spectrum, solve->request);
        status = kpca_dense_finish(spectrum, task->err);
    }
    return status;
}

kpca_status kpca_solve_dsyevd(const kpca_solve *solve, const kpca_runtime *runtime, kpca_error *err)
{
    const bool *wanted = solve->request->wanted;
    const bool both = wanted[KPCA_UNCENTERED] && wanted[KPCA_CENTERED];
    const kpca_variant first = wanted[KPCA_UNCENTERED] ? KPCA_UNCENTERED : KPCA_CENTERED;
    kpca_matrix *gram = &solve->spectra[first].loadings;

    kpca_status status = kpca_dense_begin(solve, runtime, gram, err);
    if (status == KPCA_OK && both) {
        status = kpca_matrix_copy(&solve->spectra[KPCA_CENTERED].loadings, kpca_view_of(gram), err);
    }
    if (status == KPCA_OK) {
        const kpca_runtime stage = kpca_runtime_stage(runtime, "decomposing the kernel matrix");
        const size_t at_once = both && gram->rows <= SIDE_BY_SIDE_ROWS ? 2 : 1;
        kpca_solve shared = *solve;
        status = kpca_parallel_at_most(&stage, at_once, KPCA_VARIANTS, decompose, &shared, err);
    }
    return status;
}
