#include "regression/scores.h"

#include "base/memory.h"

#include <math.h>

static const double tie = 1e-8; /* Relative. */

static void challenge(kpca_champion *holder, kpca_champion challenger, const kpca_view *x)
{
    const double held = fabs(holder->value);
    const double offered = fabs(challenger.value);
    if (offered > held * (1 + tie) ||
        (offered >= held * (1 - tie) && kpca_compare_rows(*x, challenger.row, holder->row) < 0)) {
        *holder = challenger;
    }
}

kpca_status kpca_signs_start(kpca_sign_sweep *sweep, const kpca_spectrum *spectrum, size_t count,
                             const kpca_runtime *runtime, kpca_error *err)
{
    *sweep = (kpca_sign_sweep){spectrum, count, runtime->threads,
                               kpca_alloc(count * runtime->threads, sizeof *sweep->champions)};
    return sweep->champions ? KPCA_OK : kpca_out_of_memory(err);
}

void kpca_signs_visit(void *state, const kpca_block *block)
{
    const kpca_sign_sweep *sweep = state;
    kpca_champion *champions = sweep->champions + block->worker * sweep->count;
    for (size_t i = 0; i < sweep->count; i++) {
        const double *q = kpca_view_column(block->q, i);
        for (size_t j = 0; j < block->q.rows; j++) {
            challenge(&champions[i], (kpca_champion){q[j], block->first + j}, &sweep->spectrum->x);
        }
    }
}

double *kpca_signs_finish(const kpca_sign_sweep *sweep)
{
    double *factors = kpca_alloc(sweep->count, sizeof *factors);
    for (size_t i = 0; factors && i < sweep->count; i++) {
        kpca_champion best = sweep->champions[i];
        for (size_t worker = 1; worker < sweep->workers; worker++) {
            challenge(&best, sweep->champions[worker * sweep->count + i], &sweep->spectrum->x);
        }
        factors[i] = copysign(sqrt(sweep->spectrum->eigenvalues[i]), best.value);
    }
    return factors;
}
