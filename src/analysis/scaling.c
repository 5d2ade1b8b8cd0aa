#include "analysis/scaling.h"

#include "base/memory.h"
#include "base/statistics.h"

kpca_status kpca_scaling_new(kpca_scaling *scaling, size_t count, kpca_error *err)
{
    *scaling = (kpca_scaling){.count = count,
                              .shift = kpca_alloc(count, sizeof *scaling->shift),
                              .divisor = kpca_alloc(count, sizeof *scaling->divisor)};
    if (!scaling->shift || !scaling->divisor) {
        kpca_scaling_free(scaling);
        return kpca_out_of_memory(err);
    }
    kpca_add_constant(scaling->divisor, count, 1);
    return KPCA_OK;
}

void kpca_scaling_free(kpca_scaling *scaling)
{
    free(scaling->shift);
    free(scaling->divisor);
    *scaling = (kpca_scaling){0};
}

void kpca_scaling_standardize(kpca_scaling *scaling, kpca_view x, bool shift)
{
    for (size_t c = 0; c < x.cols; c++) {
        const double mean = kpca_mean(kpca_view_column(x, c), x.rows);
        const double sd = kpca_rms(kpca_view_column(x, c), x.rows, mean);
        scaling->shift[c] = shift ? mean : 0;
        scaling->divisor[c] = sd > 0 ? sd : 1;
    }
}

kpca_status kpca_scaling_apply(const kpca_scaling *scaling, kpca_view x, kpca_matrix *out,
                               kpca_error *err)
{
    const kpca_status status = kpca_matrix_new(out, x.rows, scaling->count, err);
    for (size_t c = 0; x.rows > 0 && c < out->cols; c++) {
        const double *from = kpca_view_column(x, c);
        double *to = kpca_column(out, c);
        for (size_t i = 0; i < x.rows; i++) {
            to[i] = (from[i] - scaling->shift[c]) / scaling->divisor[c];
        }
    }
    return status;
}
