#include "spectrum/spectrum.h"

#include "spectrum/solvers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static kpca_status (*const solvers[])(const kpca_solve *, const kpca_runtime *, kpca_error *) = {
    [KPCA_ROUTE_DSYEVD] = kpca_solve_dsyevd,
    [KPCA_ROUTE_TRIDIAGONAL] = kpca_solve_tridiagonal,
    [KPCA_ROUTE_LOW_RANK] = kpca_solve_low_rank,
    [KPCA_ROUTE_SVD] = kpca_solve_svd,
};

const char *kpca_variant_name(kpca_variant variant)
{
    return variant == KPCA_CENTERED ? "centered" : "uncentered";
}

static kpca_status run_route(kpca_route route, const kpca_solve *solve, const kpca_runtime *runtime,
                             kpca_error *err)
{
    const kpca_view x = solve->request->x;
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        solve->spectra[v] = (kpca_spectrum){
            .variant = v, .route = route, .x = x, .dimension = x.rows - (v == KPCA_CENTERED)};
    }
    return solvers[route](solve, runtime, err);
}

kpca_status kpca_spectra_build(kpca_spectrum spectra[KPCA_VARIANTS],
                               const kpca_spectrum_request *request, const kpca_runtime *runtime,
                               kpca_error *err)
{
    memset(spectra, 0, KPCA_VARIANTS * sizeof *spectra);
    const kpca_view x = request->x;
    const kpca_plan plan = kpca_plan_solver(&request->options, request->kernel.type, x.rows);
    kpca_solve solve = {.spectra = spectra, .request = request, .rank_cap = plan.rank_cap};

    kpca_status status =
        kpca_solver_check_size(&request->options, request->kernel.type, x.rows, x.cols, err);
    if (status == KPCA_OK && plan.route != KPCA_ROUTE_LOW_RANK && plan.rank_cap > 0) {
        solve.only_exact = true;
        status = run_route(KPCA_ROUTE_LOW_RANK, &solve, runtime, err);
    }
    const bool solved = spectra[KPCA_UNCENTERED].eigenvalues || spectra[KPCA_CENTERED].eigenvalues;
    if (status == KPCA_OK && !solved) {
        status = run_route(plan.route, &solve, runtime, err);
    }
    if (status != KPCA_OK) {
        kpca_spectra_free(spectra);
    }
    return status;
}

void kpca_spectrum_free(kpca_spectrum *spectrum)
{
    free(spectrum->eigenvalues);
    free(spectrum->center);
    free(spectrum->mean_weights);
    free(spectrum->scale);
    kpca_matrix_free(&spectrum->projections);
    kpca_matrix_free(&spectrum->loadings);
    kpca_matrix_free(&spectrum->vectors);
    kpca_basis_free(&spectrum->basis);
    *spectrum = (kpca_spectrum){0};
}

void kpca_spectra_free(kpca_spectrum spectra[KPCA_VARIANTS])
{
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        kpca_spectrum_free(&spectra[v]);
    }
}

/* Columns of Q taken from F^T F are orthonormal only to its error over their eigenvalue. */
double kpca_spectrum_leverage_floor(const kpca_spectrum *spectrum, double lambda)
{
    return fmax(1e-8, 10 * spectrum->gram_error / lambda);
}
