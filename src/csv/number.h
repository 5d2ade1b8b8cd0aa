/* Decimal digits to the nearest double, whatever the locale. */
#ifndef KPCA_CSV_NUMBER_H
#define KPCA_CSV_NUMBER_H

#include <stdbool.h>

typedef struct {
    double value; /* Infinite if it overflows. */
    bool marked;  /* It has a point or a comma, so it depends on the decimal mark. */
} kpca_number;

/* Reads a sign, digits with or without thousands separators, a fraction after `mark` ('.' or ',')
 * and an exponent. Returns where the number ends, or NULL if none starts here. */
const char *kpca_scan_number(const char *text, char mark, kpca_number *number);

#endif
