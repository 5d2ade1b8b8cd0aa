#include "analysis/repeats.h"

#include "analysis/row_order.h"
#include "base/memory.h"

enum {
    FEW_VALUES = 12
};

static bool takes_few_values(const double *y, size_t n)
{
    double seen[FEW_VALUES];
    size_t count = 0;
    for (size_t j = 0; j < n; j++) {
        size_t k = 0;
        while (k < count && seen[k] != y[j]) {
            k++;
        }
        if (k == FEW_VALUES) {
            return false;
        }
        seen[k] = y[j];
        count = kpca_max(count, k + 1);
    }
    return true;
}

static bool inputs_take_few_values(kpca_view x)
{
    size_t c = 0;
    while (c < x.cols && takes_few_values(kpca_view_column(x, c), x.rows)) {
        c++;
    }
    return c == x.cols;
}

kpca_status kpca_find_repeats(kpca_repeats *repeats, kpca_sample sample, kpca_error *err)
{
    const size_t n = sample.x.rows;
    size_t *order = kpca_sort_rows(sample);
    bool *first = kpca_alloc(n, sizeof *first);
    *repeats = (kpca_repeats){.rows = order};
    if (!order || !first) {
        free(first);
        return kpca_out_of_memory(err);
    }
    for (size_t k = 0; k < n; k++) {
        const bool new_input = k == 0 || kpca_compare_rows(sample.x, order[k - 1], order[k]) != 0;
        repeats->distinct_inputs += new_input;
        first[order[k]] = new_input || sample.y[order[k - 1]] != sample.y[order[k]];
    }
    for (size_t j = 0; j < n; j++) {
        if (first[j]) {
            repeats->rows[repeats->distinct_rows++] = j;
        }
    }
    free(first);

    /* Copies agree in their target, and are few. Equal inputs with different targets, or tenfold
     * repeats of few values, are what a contingency table looks like. */
    const bool disagree = 4 * repeats->distinct_rows >= 5 * repeats->distinct_inputs;
    const bool tenfold = 10 * repeats->distinct_rows <= n && inputs_take_few_values(sample.x);
    repeats->by_chance = (disagree || tenfold) && takes_few_values(sample.y, n);
    return KPCA_OK;
}
