/* Short ways through the public API. Any failure here fails the test. */
#ifndef KPCA_TESTS_FITTING_H
#define KPCA_TESTS_FITTING_H

#include "support/check.h"
#include "support/samples.h"

/* Both are column-major, and borrow their rows. The query asks for nothing yet. */
kpca_data data_of(const owned_sample *sample);
kpca_query query_of(const kpca_matrix *x);

kpca_options options_with_sigma(double sigma);

/* The caller frees what these return. `test` may be NULL. */
kpca_model *fit_data(kpca_data data, kpca_options options);
kpca_report *analyze_sample(const owned_sample *train, const owned_sample *test,
                            kpca_options options);
kpca_matrix predict_rows(const kpca_model *model, const kpca_matrix *x);

/* The root mean square difference of n values. */
double rms_difference(const double *a, const double *b, size_t n);

/* Whether the report has a warning or a note with this code. */
bool report_has_code(const kpca_report *report, const char *code);

/* A column of one of the report's tables. `rows` may be NULL. */
const double *report_column(const kpca_report *report, const char *table, const char *column,
                            size_t *rows);

#endif
