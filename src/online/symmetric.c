#include "online/symmetric.h"

#include <math.h>
#include <string.h>

typedef struct {
    _Alignas(KPCA_PAD * sizeof(double)) double values[KPCA_SYMMETRIC_MAX_ORDER];
} padded_vector;

kpca_padded_matrix kpca_symmetric_new(kpca_arena *arena, size_t capacity)
{
    return kpca_padded_matrix_new(arena, kpca_padded(capacity), capacity);
}

/* factor * x, padded with zeros. NULL stays NULL. */
static const double *scaled_copy(const double *x, size_t n, double factor, padded_vector *copy)
{
    if (!x || (factor == 1 && n == kpca_padded(n))) {
        return x;
    }
    memset(copy->values, 0, kpca_padded(n) * sizeof *x);
    kpca_blend(copy->values, 0, factor, x, n);
    return copy->values;
}

void kpca_symmetric_update_multiply(kpca_padded_matrix s, size_t n, double factor, const double *v,
                                    const double *x, double *out)
{
    padded_vector change;
    padded_vector input;
    padded_vector product;
    /* With the root of the factor on each side, the diagonal blocks stay exactly symmetric. */
    kpca_loops()->symmetric_pass(s, kpca_padded(n), copysign(1, factor),
                                 scaled_copy(v, n, sqrt(fabs(factor)), &change),
                                 scaled_copy(x, n, 1, &input), product.values);
    if (x) {
        memcpy(out, product.values, n * sizeof *out);
    }
}

void kpca_symmetric_multiply(kpca_padded_matrix s, size_t n, const double *x, double *out)
{
    kpca_symmetric_update_multiply(s, n, 0, NULL, x, out);
}

void kpca_symmetric_update(kpca_padded_matrix s, size_t n, double factor, const double *v)
{
    kpca_symmetric_update_multiply(s, n, factor, v, NULL, NULL);
}

void kpca_symmetric_blend(kpca_padded_matrix s, size_t n, double keep, double factor,
                          kpca_padded_matrix other)
{
    for (size_t i = 0; i < n; i++) {
        kpca_blend(kpca_padded_row(s, i), keep, factor, kpca_padded_row(other, i),
                   kpca_padded(i + 1));
    }
}

void kpca_symmetric_get_row(kpca_padded_matrix s, size_t n, size_t i, double *row)
{
    for (size_t j = 0; j < n; j++) {
        row[j] = j <= i ? kpca_padded_row(s, i)[j] : kpca_padded_row(s, j)[i];
    }
}

void kpca_symmetric_set_row(kpca_padded_matrix s, size_t n, size_t i, const double *row)
{
    for (size_t j = 0; j < n; j++) {
        const double value = row ? row[j] : 0;
        if (j < kpca_padded(i + 1)) {
            kpca_padded_row(s, i)[j] = value;
        }
        if (i < kpca_padded(j + 1)) {
            kpca_padded_row(s, j)[i] = value;
        }
    }
}

void kpca_symmetric_remove(kpca_padded_matrix s, size_t n, size_t i, double *work)
{
    kpca_symmetric_get_row(s, n, n - 1, work);
    work[i] = work[n - 1];
    kpca_symmetric_set_row(s, n - 1, i, work);
}

void kpca_symmetric_archive(kpca_padded_matrix s, size_t n, const char *name, kpca_archive *archive)
{
    kpca_archive_matrix(archive, name, s.entries, n, n, s.stride);
}
