/* Column-major matrices of doubles, and borrowed views of them. */
#ifndef KPCA_BASE_MATRIX_H
#define KPCA_BASE_MATRIX_H

#include "base/status.h"

#include <stdbool.h>

/* Owns its entries; (i, j) is data[i + j * rows]. {0} is a valid empty matrix. */
typedef struct {
    double *data;
    size_t rows, cols;
} kpca_matrix;

/* Borrows its entries; (i, j) is data[i + j * ld]. */
typedef struct {
    const double *data;
    size_t rows, cols, ld;
} kpca_view;

static inline size_t kpca_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t kpca_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* How many blocks of `size` cover n. */
static inline size_t kpca_blocks(size_t n, size_t size)
{
    return (n + size - 1) / size;
}

static inline kpca_view kpca_view_of(const kpca_matrix *m)
{
    return (kpca_view){m->data, m->rows, m->cols, m->rows};
}

/* n values as one column. */
static inline kpca_view kpca_view_of_vector(const double *values, size_t n)
{
    return (kpca_view){values, n, 1, n};
}

static inline kpca_view kpca_view_rows(kpca_view v, size_t first, size_t count)
{
    return (kpca_view){v.data + first, count, v.cols, v.ld};
}

static inline kpca_view kpca_view_cols(kpca_view v, size_t first, size_t count)
{
    return (kpca_view){v.data + first * v.ld, v.rows, count, v.ld};
}

static inline const double *kpca_view_column(kpca_view v, size_t j)
{
    return v.data + j * v.ld;
}

static inline double kpca_view_at(kpca_view v, size_t i, size_t j)
{
    return v.data[i + j * v.ld];
}

static inline bool kpca_has_shape(const kpca_matrix *m, size_t rows, size_t cols)
{
    return m->rows == rows && m->cols == cols;
}

static inline bool kpca_is_empty(const kpca_matrix *m)
{
    return m->rows == 0 || m->cols == 0;
}

static inline double *kpca_column(const kpca_matrix *m, size_t j)
{
    return m->data + j * m->rows;
}

/* These leave *m empty on failure. A new matrix is all zeros. */
kpca_status kpca_matrix_new(kpca_matrix *m, size_t rows, size_t cols, kpca_error *err);
kpca_status kpca_matrix_copy(kpca_matrix *m, kpca_view source, kpca_error *err);
kpca_status kpca_matrix_transpose(kpca_matrix *m, kpca_view source, kpca_error *err);
kpca_status kpca_matrix_gather(kpca_matrix *m, kpca_view source, const size_t *rows, size_t count,
                               kpca_error *err);
void kpca_matrix_free(kpca_matrix *m);

/* Keeps the leading columns, and gives the rest of the memory back. */
void kpca_matrix_keep_columns(kpca_matrix *m, size_t cols);

/* Subtracts each column's mean, and writes it to means unless that is NULL. */
void kpca_matrix_center_columns(kpca_matrix *m, double *means);

void kpca_add_constant(double *values, size_t n, double constant);
void kpca_set_constant(double *values, size_t n, double constant);

/* Sums kept per worker: adds every later group of `width` columns to the first group. */
void kpca_matrix_fold(kpca_matrix *m, size_t width);

void kpca_view_copy_to(kpca_view source, double *out, size_t ld);
void kpca_view_gather_to(kpca_view source, const size_t *rows, size_t count, double *out);
void kpca_view_transpose_to(kpca_view source, double *out, size_t ld);
bool kpca_view_is_finite(kpca_view v);

/* Whether every entry is a whole number from 0 to below `limit`, as stored indices are. */
bool kpca_view_holds_indices(kpca_view v, size_t limit);

/* Lexicographic order of rows i and j, with NaN last: negative, 0 or positive. */
int kpca_compare_rows(kpca_view v, size_t i, size_t j);

typedef enum {
    KPCA_A_B,  /* A B */
    KPCA_AT_B, /* A^T B */
    KPCA_A_BT  /* A B^T */
} kpca_product;

/* out = alpha * product + beta * out, by dgemm. Any dimension may be 0. */
void kpca_multiply(kpca_product product, double alpha, kpca_view a, kpca_view b, double beta,
                   double *out, size_t ld);

/* The product as a new matrix. */
kpca_status kpca_matrix_product(kpca_matrix *m, kpca_product product, kpca_view a, kpca_view b,
                                kpca_error *err);

#endif
