/* A filter's options: their defaults, their checks and their form in a state file. */
#ifndef KPCA_ONLINE_OPTIONS_H
#define KPCA_ONLINE_OPTIONS_H

#include "online/algorithm.h"

/* NULL if there is no such algorithm. */
const kpca_online_algorithm *kpca_online_algorithm_of(kpca_filter_algorithm algorithm);

/* Checks the caller's options, which may be NULL, and fills in the algorithm's defaults. A
 * parameter that it does not have stays NaN, and a table's lags stay 0. */
kpca_status kpca_filter_complete_options(kpca_filter_options *options,
                                         const kpca_filter_options *given, size_t inputs,
                                         kpca_error *err);

/* The length of the list `sigma`. */
size_t kpca_filter_widths(const kpca_filter_options *options);

/* NULL if memory runs out. */
json_t *kpca_filter_options_to_json(const kpca_filter_options *options);

/* False if the object is malformed. The values are still to be checked. */
bool kpca_filter_options_from_json(kpca_filter_options *options, const json_t *object);

#endif
