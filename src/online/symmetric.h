/* Symmetric matrices that grow and shrink. Each is stored as its lower triangle together with the
 * whole of its diagonal blocks, KPCA_PAD square. Entries beyond the order in use are ignored. */
#ifndef KPCA_ONLINE_SYMMETRIC_H
#define KPCA_ONLINE_SYMMETRIC_H

#include "online/archive.h"
#include "online/loops.h"

enum {
    KPCA_SYMMETRIC_MAX_ORDER = 2048 + KPCA_PAD
};

/* All zeros. */
kpca_padded_matrix kpca_symmetric_new(kpca_arena *arena, size_t capacity);

/* out = S x */
void kpca_symmetric_multiply(kpca_padded_matrix s, size_t n, const double *x, double *out);

/* S += factor * v v^T */
void kpca_symmetric_update(kpca_padded_matrix s, size_t n, double factor, const double *v);

/* The update and then the product, in one pass over S. out may be v. */
void kpca_symmetric_update_multiply(kpca_padded_matrix s, size_t n, double factor, const double *v,
                                    const double *x, double *out);

/* S = keep * S + factor * other */
void kpca_symmetric_blend(kpca_padded_matrix s, size_t n, double keep, double factor,
                          kpca_padded_matrix other);

void kpca_symmetric_get_row(kpca_padded_matrix s, size_t n, size_t i, double *row);

/* Sets row and column i. NULL stands for zeros. */
void kpca_symmetric_set_row(kpca_padded_matrix s, size_t n, size_t i, const double *row);

/* Deletes row and column i; the last ones take their place. `work` holds n. */
void kpca_symmetric_remove(kpca_padded_matrix s, size_t n, size_t i, double *work);

void kpca_symmetric_archive(kpca_padded_matrix s, size_t n, const char *name,
                            kpca_archive *archive);

#endif
