#include "regression/target.h"

#include <math.h>

void kpca_block_fit_start(kpca_block_fit *fit, const kpca_target *target, const kpca_block *block)
{
    const kpca_spectrum *spectrum = target->spectrum;
    const double slack = (double)spectrum->dimension / (double)spectrum->x.rows;
    fit->rows = block->q.rows;
    for (size_t j = 0; j < fit->rows; j++) {
        fit->residual[j] = target->y[block->first + j] - target->intercept;
        fit->slack[j] = slack;
    }
}

void kpca_block_fit_add(kpca_block_fit *fit, const kpca_target *target, const kpca_block *block,
                        size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const double *q = kpca_view_column(block->q, i);
        const double z = target->z[i];
#pragma omp simd
        for (size_t j = 0; j < fit->rows; j++) {
            fit->residual[j] -= q[j] * z;
            fit->slack[j] -= q[j] * q[j];
        }
    }
}

double kpca_least_slack(const kpca_spectrum *spectrum, size_t d)
{
    return kpca_spectrum_leverage_floor(spectrum, d > 0 ? spectrum->eigenvalues[d - 1] : INFINITY);
}
