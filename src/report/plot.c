#include "report/report.h"

kpca_status kpca_plot(const kpca_destination *destination, kpca_text *drawn,
                      const kpca_runtime *runtime, kpca_error *err)
{
    (void)drawn;
    (void)runtime;
    return kpca_fail(err, KPCA_ERR_IO, "cannot draw %s: this build has no figure scripts",
                     destination->directory);
}
