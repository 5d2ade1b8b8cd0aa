#include "regression/predictor.h"

#include "base/memory.h"

kpca_status kpca_features_of(kpca_features *features, const kpca_spectrum *spectrum,
                             kpca_error *err)
{
    const size_t count = spectrum->basis.count;
    *features = (kpca_features){0};
    const kpca_status status = kpca_basis_copy(&features->basis, &spectrum->basis, err);
    if (status != KPCA_OK) {
        return status;
    }
    return spectrum->center ? kpca_matrix_copy(&features->center,
                                               kpca_view_of_vector(spectrum->center, count), err)
                            : kpca_matrix_new(&features->center, count, 1, err);
}

kpca_status kpca_weights_of(kpca_weights *weights, const kpca_projected *of,
                            const kpca_setting *settings, kpca_error *err)
{
    const kpca_spectrum *spectrum = of->spectrum;
    const size_t columns = of->y.cols;
    *weights = (kpca_weights){0};
    double *kept = kpca_alloc(spectrum->rank, sizeof *kept);
    kpca_status status =
        kept ? kpca_matrix_new(&weights->weights, spectrum->basis.count, columns, err)
             : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        status = kpca_matrix_copy(&weights->intercepts,
                                  kpca_view_of_vector(of->intercepts, columns), err);
    }
    for (size_t c = 0; status == KPCA_OK && c < columns; c++) {
        const kpca_setting setting = settings[c / kpca_target_width(of->targets)];
        for (size_t i = 0; i < setting.components; i++) {
            kept[i] = kpca_view_at(of->z, i, c) *
                      kpca_estimator_of(setting.estimator)->share(spectrum, setting, i).kept;
        }
        kpca_spectrum_expand_sum(spectrum, kept, setting.components,
                                 kpca_column(&weights->weights, c));
    }
    free(kept);
    return status;
}

void kpca_features_free(kpca_features *features)
{
    kpca_basis_free(&features->basis);
    kpca_matrix_free(&features->center);
}

void kpca_weights_free(kpca_weights *weights)
{
    kpca_matrix_free(&weights->weights);
    kpca_matrix_free(&weights->intercepts);
}

kpca_status kpca_weights_apply(const kpca_weights *weights, const kpca_basis *basis,
                               const double *center, kpca_view x, const kpca_runtime *runtime,
                               kpca_matrix *out, kpca_error *err)
{
    const kpca_status status =
        kpca_basis_combine(basis, center, kpca_view_of(&weights->weights), x, runtime, out, err);
    for (size_t c = 0; c < out->cols; c++) {
        kpca_add_constant(kpca_column(out, c), out->rows, weights->intercepts.data[c]);
    }
    return status;
}
