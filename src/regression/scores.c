#include "regression/scores.h"

#include "base/memory.h"

#include <math.h>

static const double tie = 1e-8; /* Relative. */

typedef struct {
    double value; /* An entry of Q; 0 for none yet. */
    size_t row;
} champion;

typedef struct {
    kpca_view x;
    champion *champions; /* One for each component, for each worker. */
} sign_search;

static void challenge(champion *holder, champion challenger, kpca_view x)
{
    const double held = fabs(holder->value);
    const double offered = fabs(challenger.value);
    if (offered > held * (1 + tie) ||
        (offered >= held * (1 - tie) && kpca_compare_rows(x, challenger.row, holder->row) < 0)) {
        *holder = challenger;
    }
}

static void search_block(void *state, const kpca_block *block)
{
    const sign_search *search = state;
    champion *champions = search->champions + block->worker * block->q.cols;
    for (size_t i = 0; i < block->q.cols; i++) {
        const double *q = kpca_view_column(block->q, i);
        for (size_t j = 0; j < block->q.rows; j++) {
            challenge(&champions[i], (champion){q[j], block->first + j}, search->x);
        }
    }
}

kpca_status kpca_score_factors(const kpca_spectrum *spectrum, size_t d, double *factors,
                               const kpca_runtime *runtime, kpca_error *err)
{
    sign_search search = {spectrum->x, kpca_alloc(d * runtime->threads, sizeof(champion))};
    if (!search.champions) {
        return kpca_out_of_memory(err);
    }
    const kpca_status status =
        kpca_spectrum_visit(spectrum, d, search_block, &search, runtime, err);
    for (size_t i = 0; i < d; i++) {
        for (size_t worker = 1; worker < runtime->threads; worker++) {
            challenge(&search.champions[i], search.champions[worker * d + i], search.x);
        }
        factors[i] = copysign(sqrt(spectrum->eigenvalues[i]), search.champions[i].value);
    }
    free(search.champions);
    return status;
}
