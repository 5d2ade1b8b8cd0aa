/* Taking over a caller's rows. */
#ifndef KPCA_API_DATA_H
#define KPCA_API_DATA_H

#include "diagnose/study.h"

/* Checks the rows, and sets a study's problem, order, lines and test rows; its options are set
 * already. `test` may be NULL. What it copies lives in the study's arena. The caller frees the
 * columns, whatever the outcome. */
kpca_status kpca_take_data(kpca_study *study, kpca_columns *columns, const kpca_data *train,
                           const kpca_data *test, kpca_error *err);

#endif
