/* LAPACKE, and its return codes as a status. */
#ifndef KPCA_BASE_LAPACK_STATUS_H
#define KPCA_BASE_LAPACK_STATUS_H

#include "base/status.h"

#include <lapacke.h>

static inline kpca_status kpca_lapack_status(lapack_int info, const char *routine, kpca_error *err)
{
    if (info == LAPACK_WORK_MEMORY_ERROR) {
        return kpca_out_of_memory(err);
    }
    if (info != 0) {
        return kpca_fail(err, KPCA_ERR_NUMERIC,
                         "LAPACK's %s failed with code %d; try another solver or width", routine,
                         (int)info);
    }
    return KPCA_OK;
}

#endif
