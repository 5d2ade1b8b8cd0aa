/* Recursive least squares with forgetting, as a QR factorization without square roots. The normal
 * matrix is U^T D U, with U unit upper triangular and the target as its last column. Unlike the
 * usual update of the covariance, this cannot lose positive definiteness. */
#ifndef KPCA_ONLINE_RLS_H
#define KPCA_ONLINE_RLS_H

#include "online/archive.h"
#include "online/loops.h"

enum {
    KPCA_RLS_MAX_LENGTH = 3072
};

typedef struct {
    size_t length;            /* Of a row of features; up to the capacity. */
    double memory;            /* In rows; may be infinite. */
    double *diagonal;         /* D */
    kpca_padded_matrix upper; /* U right of its diagonal, and 0 elsewhere. */
    double *ridge;            /* The penalty on each weight, which forgetting does not wear away. */
    size_t turn;              /* The feature whose penalty is renewed next. */
} kpca_rls;

/* A filter on `capacity` features that knows nothing. */
kpca_rls kpca_rls_new(kpca_arena *arena, size_t capacity, double memory);

/* Starts again on `length` features, with U = I, and with D and the ridge 0. */
void kpca_rls_restart(kpca_rls *rls, size_t length);

/* The weight of feature i, once the earlier features are projected out of it. */
static inline double *kpca_rls_weight(const kpca_rls *rls, size_t i)
{
    return kpca_padded_row(rls->upper, i) + rls->length;
}

/* out[i] is the least-squares prediction from the first i + 1 features alone. */
void kpca_rls_predict(const kpca_rls *rls, const double *z, double *out);

void kpca_rls_learn(kpca_rls *rls, const double *z, double y);

/* At the present length. */
void kpca_rls_archive(kpca_rls *rls, kpca_archive *archive);

#endif
