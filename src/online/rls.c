#include "online/rls.h"

#include "online/loops.h"

#include <string.h>

kpca_rls kpca_rls_new(kpca_heap *arena, size_t capacity, double memory)
{
    kpca_rls rls = {.length = capacity, .memory = memory};
    rls.diagonal = kpca_heap_doubles(arena, capacity);
    rls.upper = kpca_heap_doubles(arena, kpca_packed(capacity));
    rls.ridge = kpca_heap_doubles(arena, capacity);
    rls.row = kpca_heap_doubles(arena, capacity + 1);
    return rls;
}

void kpca_rls_restart(kpca_rls *rls, size_t length, const double *weights)
{
    rls->length = length;
    rls->turn = 0;
    memset(rls->diagonal, 0, length * sizeof *rls->diagonal);
    memset(rls->ridge, 0, length * sizeof *rls->ridge);
    memset(rls->upper, 0, kpca_packed(length) * sizeof *rls->upper);
    double *row_end = rls->upper;
    for (size_t i = 0; weights && i < length; i++) {
        row_end += length - i;
        row_end[-1] = weights[i];
    }
}

/* Solves U^T a = z. The a_i are uncorrelated, so each adds its own term to the prediction. */
void kpca_rls_predict(const kpca_rls *rls, const double *z, double *out)
{
    const size_t n = rls->length;
    memcpy(out, z, n * sizeof *out);
    const double *upper = rls->upper;
    double sum = 0;
    for (size_t i = 0; i < n; upper += n - i, i++) {
        const double a = out[i];
        const size_t rest = n - i - 1;
        kpca_blend(out + i + 1, 1, -a, upper, rest);
        sum += a * upper[rest];
        out[i] = sum;
    }
}

/* Rotates rls->row, whose entries before `first` count as 0, into the factorization. */
static void add_row(kpca_rls *rls, size_t first, double weight)
{
    const size_t n = rls->length;
    double *upper = rls->upper + kpca_packed(n) - kpca_packed(n - first);
    for (size_t i = first; i < n && weight > 0; upper += n - i, i++) {
        const double a = rls->row[i];
        const double grown = rls->diagonal[i] + weight * a * a;
        if (grown > 0) {
            const double keep = rls->diagonal[i] / grown;
            kpca_eliminate(upper, rls->row + i + 1, n - i, a, keep, weight * a / grown);
            rls->diagonal[i] = grown;
            weight *= keep;
        }
    }
}

void kpca_rls_learn(kpca_rls *rls, const double *z, double y)
{
    const size_t n = rls->length;
    const double forgotten = 1 / rls->memory;
    kpca_blend(rls->diagonal, 1 - forgotten, 0, rls->diagonal, n);
    memcpy(rls->row, z, n * sizeof *z);
    rls->row[n] = y;
    add_row(rls, 0, 1);

    /* One feature in turn gets back the penalty that it loses in n steps. */
    const size_t j = rls->turn;
    rls->turn = j + 1 < n ? j + 1 : 0;
    memset(rls->row + j, 0, (n + 1 - j) * sizeof *rls->row);
    rls->row[j] = 1;
    add_row(rls, j, rls->ridge[j] * (double)n * forgotten);
}

void kpca_rls_archive(kpca_rls *rls, kpca_archive *archive)
{
    kpca_archive_size(archive, "turn", &rls->turn, rls->length - 1);
    kpca_archive_vector(archive, "diagonal", rls->diagonal, rls->length);
    kpca_archive_vector(archive, "upper", rls->upper, kpca_packed(rls->length));
    kpca_archive_vector(archive, "ridge", rls->ridge, rls->length);
}
