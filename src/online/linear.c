#include "online/linear.h"

#include <math.h>
#include <string.h>

void kpca_linear_features(const double *x, size_t inputs, double *z)
{
    z[0] = 1;
    memcpy(z + 1, x, inputs * sizeof *x);
}

void kpca_linear_learn(kpca_rls *rls, const double *z, double y)
{
    kpca_rls_learn(rls, z, y);

    /* With the constant first, D_0 counts the rows in memory, and U's first row holds the means. */
    const double rate = 1 / rls->diagonal[0];
    for (size_t j = 1; j < rls->length; j++) {
        const double deviation = z[j] - kpca_padded_row(rls->upper, 0)[j];
        const double penalty = 1e-14 * deviation * deviation + 1e-28 * z[j] * z[j] + 1e-250;
        rls->ridge[j] += rate * (penalty - rls->ridge[j]);
    }
    /* Only inputs of wildly different sizes overflow, and then the last weight does too. */
    if (!isfinite(*kpca_rls_weight(rls, rls->length - 1))) {
        kpca_rls_restart(rls, rls->length);
    }
}
