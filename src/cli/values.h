/* Strict reading of an option's value. */
#ifndef KPCA_CLI_VALUES_H
#define KPCA_CLI_VALUES_H

#include "base/status.h"
#include "cli/syntax.h"

typedef struct {
    const char *text; /* As typed; empty for a flag; NULL if the option was not given. */
    double number;    /* NaN if the text is no number, such as one of the option's words. */
} kpca_value;

/* Checks value->text and sets value->number. KPCA_ERR_USAGE says what the option takes. */
kpca_status kpca_value_read(const kpca_option *option, kpca_value *value, kpca_error *err);

#endif
