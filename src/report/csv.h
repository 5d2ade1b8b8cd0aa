/* Tables of numbers, written a row at a time. */
#ifndef KPCA_REPORT_CSV_H
#define KPCA_REPORT_CSV_H

#include "report/outputs.h"

#include <math.h>
#include <stdio.h>

/* One line of cells; one that is not finite stays empty. */
void kpca_csv_row(FILE *out, const double *cells, size_t count);

#define KPCA_CSV_ROW(out, ...)                                                                     \
    kpca_csv_row(out, (const double[]){__VA_ARGS__},                                               \
                 sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

/* Part of the header: names, separated by commas. V stands for both variants: "V_loo" becomes
 * "uncentered_loo,centered_loo". */
void kpca_csv_names(FILE *out, const char *names);

/* A table of the library's, with its header. The added column, if there is one for the run, comes
 * last but for `target_number`. Returns false if memory runs out. */
bool kpca_csv_table(FILE *out, const kpca_table *table, const kpca_added_column *added,
                    const void *run);

/* A line of figure_marks.csv; the name is prefixed with `variant` unless that is NULL. */
void kpca_csv_mark(FILE *out, const char *variant, const char *name, double value);

/* NaN past the end, or if there are no values. */
static inline double kpca_cell(const double *values, size_t count, size_t i)
{
    return values && i < count ? values[i] : NAN;
}

#endif
