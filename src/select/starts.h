/* Where the search for the learned kernel starts. The posterior has poor local minima, at which
 * the error can be many times the least. */
#ifndef KPCA_SELECT_STARTS_H
#define KPCA_SELECT_STARTS_H

#include "select/posterior.h"

/* Minimizes a posterior of one block, from the best of a few kernels: with equal widths, and with
 * widths that go by each input's effect alone. Then it tries the smooth term in the rough one's
 * role, and a kernel that is narrow in one input. */
kpca_status kpca_minimize_from_scratch(const kpca_posterior *posterior, double *logs, double *cost,
                                       double tolerance, const kpca_runtime *runtime,
                                       kpca_error *err);

#endif
