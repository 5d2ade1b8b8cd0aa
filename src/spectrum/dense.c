/* What the solvers that form the whole kernel matrix have in common. */
#include "base/memory.h"
#include "base/statistics.h"
#include "spectrum/solvers.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

static kpca_status describe_gram(kpca_spectrum *spectrum, const kpca_basis *basis,
                                 const kpca_matrix *gram, double norm, kpca_error *err)
{
    const size_t n = gram->rows;
    spectrum->count = n;
    spectrum->threshold = (double)n * DBL_EPSILON * norm;
    spectrum->eigenvalues = kpca_alloc(n, sizeof *spectrum->eigenvalues);
    if (!spectrum->eigenvalues) {
        return kpca_out_of_memory(err);
    }
    if (spectrum->variant == KPCA_CENTERED) {
        spectrum->center = kpca_alloc(n, sizeof *spectrum->center);
        if (!spectrum->center) {
            return kpca_out_of_memory(err);
        }
        for (size_t j = 0; j < n; j++) {
            spectrum->center[j] = kpca_mean(kpca_column(gram, j), n);
        }
    }
    return kpca_basis_copy(&spectrum->basis, basis, err);
}

kpca_status kpca_dense_begin(const kpca_solve *solve, const kpca_runtime *runtime,
                             kpca_matrix *gram, kpca_error *err)
{
    const kpca_spectrum_request *request = solve->request;
    const size_t n = request->x.rows;
    *gram = (kpca_matrix){0};
    kpca_basis basis;
    kpca_status status = kpca_basis_new(&basis, &request->kernel, request->x, NULL, n, err);
    if (status == KPCA_OK) {
        const kpca_runtime stage = kpca_runtime_stage(runtime, "building the kernel matrix");
        status = kpca_basis_matrix(&basis, request->x, &stage, gram, err);
    }
    double norm = 0;
    for (size_t j = 0; j < gram->cols; j++) {
        norm = fmax(norm, cblas_dasum((int)n, kpca_column(gram, j), 1));
    }
    if (status == KPCA_OK && !isfinite((double)n * norm)) {
        status = kpca_kernel_overflow(err);
    }
    for (size_t v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        if (request->wanted[v]) {
            status = describe_gram(&solve->spectra[v], &basis, gram, norm, err);
        }
    }
    kpca_basis_free(&basis);
    return status;
}

void kpca_dense_trim(kpca_spectrum *spectrum, const kpca_spectrum_request *request)
{
    /* A matrix read with few digits has negative eigenvalues, and positive ones as large that mean
     * no more. */
    spectrum->threshold = fmax(spectrum->threshold, -spectrum->eigenvalues[spectrum->count - 1]);
    kpca_count_rank(spectrum);
    spectrum->columns = kpca_min(request->columns[spectrum->variant],
                                 request->past_rank ? spectrum->count : spectrum->rank);
    kpca_matrix_keep_columns(&spectrum->loadings, spectrum->columns);
}

kpca_status kpca_dense_finish(kpca_spectrum *spectrum, kpca_error *err)
{
    const size_t usable = kpca_min(spectrum->rank, spectrum->columns);
    spectrum->scale = kpca_alloc(usable, sizeof *spectrum->scale);
    if (!spectrum->scale) {
        return kpca_out_of_memory(err);
    }
    for (size_t i = 0; i < usable; i++) {
        spectrum->scale[i] = 1 / spectrum->eigenvalues[i];
    }
    /* q . J (k - center) = J q . (k - center). J q is q but for rounding, which 1 / lambda would
     * magnify. */
    if (spectrum->variant == KPCA_CENTERED) {
        kpca_matrix leading = {spectrum->loadings.data, spectrum->loadings.rows, usable};
        kpca_matrix_center_columns(&leading, NULL);
    }
    return KPCA_OK;
}

kpca_status kpca_copy_targets(const kpca_spectrum_request *request, kpca_variant variant,
                              kpca_matrix *targets, kpca_error *err)
{
    const kpca_status status = kpca_matrix_copy(targets, request->targets, err);
    if (status == KPCA_OK && variant == KPCA_CENTERED) {
        kpca_matrix_center_columns(targets, NULL);
    }
    return status;
}

kpca_status kpca_project_targets(kpca_spectrum *spectrum, const kpca_spectrum_request *request,
                                 kpca_view q, kpca_error *err)
{
    kpca_matrix targets;
    kpca_status status = kpca_copy_targets(request, spectrum->variant, &targets, err);
    if (status == KPCA_OK) {
        status =
            kpca_matrix_product(&spectrum->projections, KPCA_AT_B, q, kpca_view_of(&targets), err);
    }
    kpca_matrix_free(&targets);
    return status;
}

void kpca_count_rank(kpca_spectrum *spectrum)
{
    const size_t most = kpca_min(spectrum->count, spectrum->dimension);
    spectrum->rank = 0;
    while (spectrum->rank < most && spectrum->eigenvalues[spectrum->rank] > spectrum->threshold) {
        spectrum->rank++;
    }
}
