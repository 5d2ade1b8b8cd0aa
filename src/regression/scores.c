#include "regression/scores.h"

#include "base/memory.h"

#include <math.h>

static const double tie = 1e-8; /* Relative. */

static void keep_larger(kpca_peak *peak, kpca_peak offer, const kpca_view *x)
{
    const double held = fabs(peak->value);
    const double offered = fabs(offer.value);
    if (offered > held * (1 + tie) ||
        (offered >= held * (1 - tie) && kpca_compare_rows(*x, offer.row, peak->row) < 0)) {
        *peak = offer;
    }
}

kpca_status kpca_signs_start(kpca_sign_sweep *sweep, const kpca_spectrum *spectrum, size_t count,
                             const kpca_runtime *runtime, kpca_error *err)
{
    *sweep = (kpca_sign_sweep){spectrum, count, runtime->threads,
                               kpca_alloc(count * runtime->threads, sizeof *sweep->peaks)};
    return sweep->peaks ? KPCA_OK : kpca_out_of_memory(err);
}

void kpca_signs_visit(void *state, const kpca_block *block)
{
    const kpca_sign_sweep *sweep = state;
    kpca_peak *peaks = sweep->peaks + block->worker * sweep->count;
    for (size_t i = 0; i < sweep->count; i++) {
        const double *q = kpca_view_column(block->q, i);
        for (size_t j = 0; j < block->q.rows; j++) {
            keep_larger(&peaks[i], (kpca_peak){q[j], block->first + j}, &sweep->spectrum->x);
        }
    }
}

void kpca_signs_finish(const kpca_sign_sweep *sweep, double *factors)
{
    for (size_t i = 0; i < sweep->count; i++) {
        kpca_peak best = sweep->peaks[i];
        for (size_t worker = 1; worker < sweep->workers; worker++) {
            keep_larger(&best, sweep->peaks[worker * sweep->count + i], &sweep->spectrum->x);
        }
        factors[i] = copysign(sqrt(sweep->spectrum->eigenvalues[i]), best.value);
    }
}
