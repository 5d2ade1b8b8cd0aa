/* What the public options mean to the layers below. */
#ifndef KPCA_SELECT_OPTIONS_H
#define KPCA_SELECT_OPTIONS_H

#include "spectrum/spectrum.h"

/* KPCA_ERR_USAGE if options of the full size are out of range or contradict each other. */
kpca_status kpca_check_options(const kpca_options *options, kpca_error *err);

kpca_solver_options kpca_options_solver(const kpca_options *options);
kpca_variant kpca_options_variant(const kpca_options *options);

#endif
