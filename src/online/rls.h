/* Recursive least squares with forgetting, as a QR factorization without square roots. The normal
 * matrix is U^T D U, with U unit upper triangular and the target as its last column. Unlike the
 * usual update of the covariance, this cannot lose positive definiteness. */
#ifndef KPCA_ONLINE_RLS_H
#define KPCA_ONLINE_RLS_H

#include "online/archive.h"
#include "online/heap.h"

typedef struct {
    size_t length;    /* Of a row of features; up to the capacity. */
    double memory;    /* In rows; may be infinite. */
    double *diagonal; /* D */
    double *upper;    /* U right of its diagonal, row by row; each row ends with the target. */
    double *ridge;    /* The penalty on each weight, which forgetting does not wear away. */
    size_t turn;      /* The feature whose penalty is renewed next. */
    double *row;      /* Space for the row that is being added. */
} kpca_rls;

/* A filter on `capacity` features that knows nothing. */
kpca_rls kpca_rls_new(kpca_heap *arena, size_t capacity, double memory);

/* Starts again on `length` orthogonal features with these weights, or with zeros if NULL. D and the
 * ridge become 0, for the caller to set. */
void kpca_rls_restart(kpca_rls *rls, size_t length, const double *weights);

/* out[i] is the least-squares prediction from the first i + 1 features alone. */
void kpca_rls_predict(const kpca_rls *rls, const double *z, double *out);

void kpca_rls_learn(kpca_rls *rls, const double *z, double y);

/* At the present length. */
void kpca_rls_archive(kpca_rls *rls, kpca_archive *archive);

#endif
