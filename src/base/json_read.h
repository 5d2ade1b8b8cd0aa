/* Parsing JSON in a way that survives a failed allocation. */
#ifndef KPCA_BASE_JSON_READ_H
#define KPCA_BASE_JSON_READ_H

#include "base/status.h"

#include <jansson.h>

/* As json_loadb: *value is NULL if the text is not JSON. Fails only if memory runs out. */
kpca_status kpca_json_read(json_t **value, const char *text, size_t length, size_t flags,
                           kpca_error *err);

#endif
