#include "online/rls.h"

#include <math.h>
#include <string.h>

/* Features and then a target, padded with zeros. */
typedef struct {
    _Alignas(KPCA_PAD * sizeof(double)) double values[KPCA_RLS_MAX_LENGTH + KPCA_PAD];
} row_buffer;

static void fill_row(row_buffer *row, const double *z, size_t n, double y)
{
    memset(row->values + n, 0, KPCA_PAD * sizeof *z);
    memcpy(row->values, z, n * sizeof *z);
    row->values[n] = y;
}

kpca_rls kpca_rls_new(kpca_arena *arena, size_t capacity, double memory)
{
    kpca_rls rls = {.length = capacity, .memory = memory};
    rls.diagonal = kpca_arena_doubles(arena, capacity);
    rls.upper = kpca_padded_matrix_new(arena, capacity, capacity + 1);
    rls.ridge = kpca_arena_doubles(arena, capacity);
    return rls;
}

void kpca_rls_restart(kpca_rls *rls, size_t length)
{
    rls->length = length;
    rls->turn = 0;
    memset(rls->diagonal, 0, length * sizeof *rls->diagonal);
    memset(rls->ridge, 0, length * sizeof *rls->ridge);
    memset(rls->upper.entries, 0, length * rls->upper.stride * sizeof(double));
}

/* Solves U^T a = z. The a_i are uncorrelated, so each adds its own term to the prediction. */
void kpca_rls_predict(const kpca_rls *rls, const double *z, double *out)
{
    const size_t n = rls->length;
    row_buffer a;
    fill_row(&a, z, n, 0);
    kpca_loops()->solve_upper(rls->upper, n, a.values);
    double sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum += a.values[i] * *kpca_rls_weight(rls, i);
        out[i] = sum;
    }
}

/* Rows from one feature's turn to the next's. A round of all features takes at most an eighth of
 * the memory, if it can. */
static size_t rows_per_turn(const kpca_rls *rls)
{
    return isfinite(rls->memory) ? kpca_max(1, (size_t)rls->memory / (8 * rls->length)) : 1;
}

/* One feature in turn gets back the penalty that it loses in a round of all features. */
static void renew_penalty(kpca_rls *rls, row_buffer *row)
{
    const size_t n = rls->length;
    const size_t pace = rows_per_turn(rls);
    const size_t turn = rls->turn;
    rls->turn = turn + 1 < n * pace ? turn + 1 : 0;
    if (turn % pace != 0) {
        return;
    }
    const size_t j = turn / pace;
    memset(row->values, 0, kpca_padded(n + 1) * sizeof(double));
    row->values[j] = 1;
    const double lost = rls->ridge[j] * (double)(n * pace) / rls->memory;
    kpca_loops()->add_row(rls->upper, rls->diagonal, n, row->values, j, lost);
}

void kpca_rls_learn(kpca_rls *rls, const double *z, double y)
{
    const size_t n = rls->length;
    row_buffer row;
    fill_row(&row, z, n, y);
    kpca_blend(rls->diagonal, 1 - 1 / rls->memory, 0, rls->diagonal, n);
    kpca_loops()->add_row(rls->upper, rls->diagonal, n, row.values, 0, 1);
    if (isfinite(rls->memory)) {
        renew_penalty(rls, &row);
    }
}

void kpca_rls_archive(kpca_rls *rls, kpca_archive *archive)
{
    const size_t n = rls->length;
    kpca_archive_size(archive, "turn", &rls->turn, n * rows_per_turn(rls) - 1);
    kpca_archive_vector(archive, "diagonal", rls->diagonal, n);
    kpca_archive_matrix(archive, "upper", rls->upper.entries, n + 1, n, rls->upper.stride);
    kpca_archive_vector(archive, "ridge", rls->ridge, n);
}
