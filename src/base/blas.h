/* Which OpenBLAS this process has loaded, and whether it can be trusted. */
#ifndef KPCA_BASE_BLAS_H
#define KPCA_BASE_BLAS_H

#include "base/status.h"

#include <stdbool.h>

#define KPCA_BLAS_VERSION(major, minor, patch) (10000 * (major) + 100 * (minor) + (patch))

/* In the order of openblas_get_parallel. */
typedef enum {
    KPCA_BLAS_SERIAL,
    KPCA_BLAS_PTHREAD,
    KPCA_BLAS_OPENMP
} kpca_blas_threading;

typedef struct {
    int version;    /* As KPCA_BLAS_VERSION gives it; 0 if it is not stated. */
    char core[32];  /* The set of kernels in use, named after a processor. */
    bool has_cores; /* Whether OPENBLAS_CORETYPE can pick another. */
} kpca_blas;

/* From the answers of openblas_get_config and openblas_get_corename. */
kpca_blas kpca_blas_describe(const char *config, const char *core);
const kpca_blas *kpca_blas_in_use(void);

/* Fails with KPCA_ERR_NUMERIC for a version and core that are known to give wrong results. */
kpca_status kpca_blas_check(const kpca_blas *blas, kpca_error *err);

#endif
