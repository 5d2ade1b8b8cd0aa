/* Kernel functions, evaluated in blocks. */
#ifndef KPCA_KERNEL_KERNEL_H
#define KPCA_KERNEL_KERNEL_H

#include "base/matrix.h"

typedef struct {
    kpca_kernel_type type;
    double sigma;  /* Of the kernels that have a width. */
    int degree;    /* Polynomial only. */
    double offset; /* Polynomial only. */
} kpca_kernel;

/* As users type it. NULL past the last type, so that a loop from 0 lists them all. */
const char *kpca_kernel_name(kpca_kernel_type type);
bool kpca_kernel_from_name(const char *name, kpca_kernel_type *type);
bool kpca_kernel_has_width(kpca_kernel_type type);

/* KPCA_ERR_USAGE if a parameter that this type uses is out of range. */
kpca_status kpca_kernel_check(const kpca_kernel *kernel, kpca_error *err);

/* out(i, j) = k(row i of a, row j of b). For any type
 * but precomputed. */
void kpca_kernel_block(const kpca_kernel *kernel, kpca_view a, kpca_view b, double *out, size_t ld);

/* out[i] = k(x_i, x_i), for all the training rows x. */
void kpca_kernel_diagonal(const kpca_kernel *kernel, kpca_view x, double *out);

/* For a kernel that has a width: -2 dk/ds at s = (r / sigma)^2, given s and k(s). */
double kpca_kernel_slope(kpca_kernel_type type, double s, double value);

#endif
