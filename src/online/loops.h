/* The inner loops of a step. A step never calls BLAS: at these sizes its threads would cost more
 * than they save, and would change the last bits. */
#ifndef KPCA_ONLINE_LOOPS_H
#define KPCA_ONLINE_LOOPS_H

#include <stddef.h>

double kpca_dot(const double *a, const double *b, size_t n);

/* y = keep * y + factor * x; x may be y. */
void kpca_blend(double *y, double keep, double factor, const double *x, size_t n);

/* One elimination between two rows, from their old values:
 * z -= pivot * row, and row = keep * row + gain * z. */
void kpca_eliminate(double *row, double *z, size_t n, double pivot, double keep, double gain);

/* A symmetric matrix is packed as its lower triangle, row by row, so that it grows by appending.
 * This is where row i starts, and so also the length of a matrix of order i. */
static inline size_t kpca_packed(size_t i)
{
    return i * (i + 1) / 2;
}

/* out = S x */
void kpca_symmetric_multiply(const double *s, size_t n, const double *x, double *out);

/* S += factor * v v^T */
void kpca_symmetric_update(double *s, size_t n, double factor, const double *v);

void kpca_symmetric_row(const double *s, size_t n, size_t i, double *out);

/* Deletes row and column i; the last ones take their place. */
void kpca_symmetric_remove(double *s, size_t n, size_t i);

#endif
