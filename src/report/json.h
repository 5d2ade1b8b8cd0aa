/* What the program needs of JSON beyond base/json_tree.h. */
#ifndef KPCA_REPORT_JSON_H
#define KPCA_REPORT_JSON_H

#include "base/json_tree.h"
#include "base/text.h"

/* As kpca_json_string, for a path or an argument, which need not be UTF-8. */
void kpca_json_bytes(kpca_json parent, const char *key, const char *value);

/* NaN unless the value is a number. */
double kpca_number_in(const json_t *value);

/* Indented, with exact and short numbers, and ending in a newline. */
void kpca_json_print(json_t *value, kpca_text *text);

#endif
