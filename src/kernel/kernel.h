/* Kernel functions, evaluated in blocks. */
#ifndef KPCA_KERNEL_KERNEL_H
#define KPCA_KERNEL_KERNEL_H

#include "base/matrix.h"

typedef struct {
    kpca_kernel_type type;
    double sigma;  /* Of the kernels that have a width. */
    int degree;    /* Polynomial only. */
    double offset; /* Polynomial only. */

    /* The learned kernel is exp(-|u|^2 / 2) + rough exp(-|v|), where u and v are the first and the
     * second half of the difference of two rows. The model's input map makes rows of that form. */
    double rough;

    /* For a kernel that has a width: a row of x holds its squared distances from the training rows.
     * A search over widths then computes them once. */
    bool from_distances;
} kpca_kernel;

/* As users type it. NULL past the last type, so that a loop from 0 lists them all. */
const char *kpca_kernel_name(kpca_kernel_type type);
bool kpca_kernel_from_name(const char *name, kpca_kernel_type *type);
bool kpca_kernel_has_width(kpca_kernel_type type);

/* KPCA_ERR_USAGE if a parameter that this type uses is out of range. */
kpca_status kpca_kernel_check(const kpca_kernel *kernel, kpca_error *err);

/* Whether x has a column for each training row, as a precomputed kernel has. */
static inline bool kpca_kernel_is_tabulated(const kpca_kernel *kernel)
{
    return kernel->type == KPCA_KERNEL_PRECOMPUTED || kernel->from_distances;
}

/* For a kernel that has a width: turns squared distances into kernel values, in place. */
void kpca_kernel_of_distances(const kpca_kernel *kernel, size_t n, double *values);

/* out(i, j) = k(row i of a, row j of b), for a kernel that is not tabulated. */
void kpca_kernel_block(const kpca_kernel *kernel, kpca_view a, kpca_view b, double *out, size_t ld);

/* out[i] = k(x_i, x_i), for all the training rows x. */
void kpca_kernel_diagonal(const kpca_kernel *kernel, kpca_view x, double *out);

/* For a kernel that has a width: -2 dk/ds at s = (r / sigma)^2, given s and k(s). */
double kpca_kernel_slope(kpca_kernel_type type, double s, double value);

#endif
