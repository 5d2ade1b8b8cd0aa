/* Dates and times of day, as seconds since 1970 in UTC. */
#ifndef KPCA_CSV_DATE_H
#define KPCA_CSV_DATE_H

#include "csv/dialect.h"

#include <stdbool.h>

typedef enum {
    KPCA_NO_DATE,
    KPCA_DATE,
    KPCA_DATE_OF_EITHER_ORDER /* 01/02/2024, while *order is still to be guessed. */
} kpca_date_result;

/* For text that reads as a date: whether it is a time without a day. */
bool kpca_is_time_of_day(const char *text);

/* A date that can be read in one order only, such as 31/01/2024, settles an open *order. */
kpca_date_result kpca_read_date(const char *text, kpca_date_order *order, double *seconds);

#endif
