/* The tables of `analyze` that restate its summary, for gnuplot, which reads no JSON. */
#ifndef KPCA_REPORT_FIGURE_DATA_H
#define KPCA_REPORT_FIGURE_DATA_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Each writes the rows of one table, and returns false if memory runs out. */
bool kpca_write_marks(FILE *out, json_t *summary);
bool kpca_write_labels(FILE *out, json_t *summary);
bool kpca_write_confusion(FILE *out, json_t *summary);
bool kpca_write_explained_variance(FILE *out, json_t *summary);

#endif
