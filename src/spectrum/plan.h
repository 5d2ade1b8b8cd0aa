/* Which solver runs. The plan depends on the problem and the options, never on the machine. */
#ifndef KPCA_SPECTRUM_PLAN_H
#define KPCA_SPECTRUM_PLAN_H

#include "spectrum/spectrum.h"

typedef struct {
    kpca_route route;
    size_t rank_cap; /* Of the low-rank route; beside another, of a first try for an exact low rank,
                      * or 0 for no such try. */
} kpca_plan;

kpca_plan kpca_plan_solver(const kpca_solver_options *options, kpca_kernel_type kernel, size_t n);

#endif
