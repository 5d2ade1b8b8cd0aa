#include "base/blas.h"

#include <cblas.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The configuration starts as in "OpenBLAS 0.3.21". */
static int version_in(const char *config)
{
    const char *before_number = strchr(config, ' ');
    int version = 0;
    for (int part = 0; before_number && part < 3; part++) {
        char *end = NULL;
        version = 100 * version + (int)strtol(before_number + 1, &end, 10);
        if (part < 2 && *end != '.') {
            return 0;
        }
        before_number = end;
    }
    return version;
}

kpca_blas kpca_blas_describe(const char *config, const char *core)
{
    kpca_blas blas = {.version = version_in(config),
                      .has_cores = strstr(config, "DYNAMIC_ARCH") != NULL};
    (void)snprintf(blas.core, sizeof blas.core, "%s", core);
    return blas;
}

static kpca_blas in_use;

static void describe_loaded_blas(void)
{
    in_use = kpca_blas_describe(openblas_get_config(), openblas_get_corename());
}

/* Asked once, since openblas_get_config writes to one buffer for all threads. */
const kpca_blas *kpca_blas_in_use(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, describe_loaded_blas);
    return &in_use;
}

kpca_status kpca_blas_check(const kpca_blas *blas, kpca_error *err)
{
    /* Its dgemm is wrong for about one shape in seven. */
    if (blas->version == KPCA_BLAS_VERSION(0, 3, 20) && strcasecmp(blas->core, "Cooperlake") == 0) {
        return kpca_fail(err, KPCA_ERR_NUMERIC,
                         "OpenBLAS 0.3.20 multiplies matrices wrongly with its Cooperlake core; "
                         "%sinstall OpenBLAS 0.3.21 or later",
                         blas->has_cores ? "set OPENBLAS_CORETYPE=SkylakeX in the environment "
                                           "before the program starts, or "
                                         : "");
    }
    return KPCA_OK;
}
