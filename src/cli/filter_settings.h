/* What the options of `filter` mean. */
#ifndef KPCA_CLI_FILTER_SETTINGS_H
#define KPCA_CLI_FILTER_SETTINGS_H

#include "cli/arguments.h"
#include "dataset/live_rows.h"
#include "kpca/filter.h"

/* For a new filter, the defaults with what was given, checked as far as is possible before the
 * stream is read. A resumed filter keeps its options, and refuses any that differ. */
kpca_status kpca_filter_settings(kpca_filter_options *options, const kpca_arguments *arguments,
                                 const kpca_filter *resumed, kpca_error *err);

/* `resumed` may be NULL. */
kpca_live_options kpca_live_settings(const kpca_arguments *arguments, const kpca_filter *resumed);

#endif
