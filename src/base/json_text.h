/* JSON to and from text, in a way that survives a failed allocation. */
#ifndef KPCA_BASE_JSON_TEXT_H
#define KPCA_BASE_JSON_TEXT_H

#include "base/text.h"

#include <jansson.h>

/* As json_loadb: *value is NULL if the text is not JSON. Fails only if memory runs out. */
kpca_status kpca_json_read(json_t **value, const char *text, size_t length, size_t flags,
                           kpca_error *err);

/* As json_dumps, but appended to the text, which fails if that does or the value is NULL. */
void kpca_json_append(kpca_text *text, const json_t *value, size_t flags);

#endif
