#include "base/matrix.h"

#include "base/memory.h"
#include "base/statistics.h"

#include <cblas.h>
#include <limits.h>
#include <math.h>
#include <string.h>

kpca_status kpca_matrix_new(kpca_matrix *m, size_t rows, size_t cols, kpca_error *err)
{
    *m = (kpca_matrix){0};
    /* BLAS takes dimensions as int. */
    if (rows <= INT_MAX && cols <= INT_MAX && (cols == 0 || rows <= SIZE_MAX / cols)) {
        m->data = kpca_alloc(rows * cols, sizeof *m->data);
    }
    if (!m->data) {
        return kpca_fail(err, KPCA_ERR_MEMORY,
                         "out of memory for a %zu x %zu matrix; free some, or use fewer rows", rows,
                         cols);
    }
    m->rows = rows;
    m->cols = cols;
    return KPCA_OK;
}

kpca_status kpca_matrix_copy(kpca_matrix *m, kpca_view source, kpca_error *err)
{
    const kpca_status status = kpca_matrix_new(m, source.rows, source.cols, err);
    if (status == KPCA_OK) {
        kpca_view_copy_to(source, m->data, m->rows);
    }
    return status;
}

kpca_status kpca_matrix_transpose(kpca_matrix *m, kpca_view source, kpca_error *err)
{
    const kpca_status status = kpca_matrix_new(m, source.cols, source.rows, err);
    if (status == KPCA_OK) {
        kpca_view_transpose_to(source, m->data, m->rows);
    }
    return status;
}

kpca_status kpca_matrix_gather(kpca_matrix *m, kpca_view source, const size_t *rows, size_t count,
                               kpca_error *err)
{
    const kpca_status status = kpca_matrix_new(m, count, source.cols, err);
    if (status == KPCA_OK) {
        kpca_view_gather_to(source, rows, count, m->data);
    }
    return status;
}

void kpca_matrix_free(kpca_matrix *m)
{
    free(m->data);
    *m = (kpca_matrix){0};
}

void kpca_matrix_keep_columns(kpca_matrix *m, size_t cols)
{
    if (cols < m->cols) {
        double *smaller = kpca_realloc(m->data, m->rows * cols, sizeof *smaller);
        m->data = smaller ? smaller : m->data;
        m->cols = cols;
    }
}

void kpca_matrix_center_columns(kpca_matrix *m, double *means)
{
    for (size_t j = 0; j < m->cols; j++) {
        double *column = kpca_column(m, j);
        const double mean = kpca_mean(column, m->rows);
        kpca_add_constant(column, m->rows, -mean);
        if (means) {
            means[j] = mean;
        }
    }
}

void kpca_add_constant(double *values, size_t n, double constant)
{
#pragma omp simd
    for (size_t i = 0; i < n; i++) {
        values[i] += constant;
    }
}

void kpca_set_constant(double *values, size_t n, double constant)
{
    for (size_t i = 0; i < n; i++) {
        values[i] = constant;
    }
}

void kpca_matrix_fold(kpca_matrix *m, size_t width)
{
    for (size_t j = width; j < m->cols; j++) {
        cblas_daxpy((int)m->rows, 1, kpca_column(m, j), 1, kpca_column(m, j % width), 1);
    }
    kpca_matrix_keep_columns(m, width);
}

void kpca_view_copy_to(kpca_view source, double *out, size_t ld)
{
    for (size_t j = 0; source.rows > 0 && j < source.cols; j++) {
        memcpy(out + j * ld, kpca_view_column(source, j), source.rows * sizeof *out);
    }
}

void kpca_view_gather_to(kpca_view source, const size_t *rows, size_t count, double *out)
{
    for (size_t j = 0; j < source.cols; j++) {
        const double *from = kpca_view_column(source, j);
        for (size_t i = 0; i < count; i++) {
            out[i + j * count] = from[rows[i]];
        }
    }
}

void kpca_view_transpose_to(kpca_view source, double *out, size_t ld)
{
    for (size_t j = 0; j < source.cols; j++) {
        for (size_t i = 0; i < source.rows; i++) {
            out[j + i * ld] = source.data[i + j * source.ld];
        }
    }
}

bool kpca_view_is_finite(kpca_view v)
{
    for (size_t j = 0; j < v.cols; j++) {
        for (size_t i = 0; i < v.rows; i++) {
            if (!isfinite(v.data[i + j * v.ld])) {
                return false;
            }
        }
    }
    return true;
}

bool kpca_view_holds_indices(kpca_view v, size_t limit)
{
    for (size_t j = 0; j < v.cols; j++) {
        for (size_t i = 0; i < v.rows; i++) {
            const double value = kpca_view_at(v, i, j);
            if (!(value >= 0 && value < (double)limit && value == floor(value))) {
                return false;
            }
        }
    }
    return true;
}

int kpca_compare_rows(kpca_view v, size_t i, size_t j)
{
    for (size_t c = 0; c < v.cols; c++) {
        const int order = kpca_compare_values(kpca_view_at(v, i, c), kpca_view_at(v, j, c));
        if (order != 0) {
            return order;
        }
    }
    return 0;
}

void kpca_multiply(kpca_product product, double alpha, kpca_view a, kpca_view b, double beta,
                   double *out, size_t ld)
{
    const size_t rows = product == KPCA_AT_B ? a.cols : a.rows;
    const size_t inner = product == KPCA_AT_B ? a.rows : a.cols;
    const size_t cols = product == KPCA_A_BT ? b.rows : b.cols;
    if (rows == 0 || cols == 0) {
        return;
    }
    cblas_dgemm(CblasColMajor, product == KPCA_AT_B ? CblasTrans : CblasNoTrans,
                product == KPCA_A_BT ? CblasTrans : CblasNoTrans, (int)rows, (int)cols, (int)inner,
                alpha, a.data, (int)kpca_max(a.ld, 1), b.data, (int)kpca_max(b.ld, 1), beta, out,
                (int)ld);
}

kpca_status kpca_matrix_product(kpca_matrix *m, kpca_product product, kpca_view a, kpca_view b,
                                kpca_error *err)
{
    const kpca_status status = kpca_matrix_new(m, product == KPCA_AT_B ? a.cols : a.rows,
                                               product == KPCA_A_BT ? b.rows : b.cols, err);
    if (status == KPCA_OK) {
        kpca_multiply(product, 1, a, b, 0, m->data, m->rows);
    }
    return status;
}
