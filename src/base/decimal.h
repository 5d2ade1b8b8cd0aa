/* printf's "%.15g" and "%.17g" for ordinary magnitudes, in exact integer arithmetic. printf works
 * to any precision, which would take most of the time of writing a table. */
#ifndef KPCA_BASE_DECIMAL_H
#define KPCA_BASE_DECIMAL_H

#include "base/text.h"

/* `precision` is 15 or 17. Returns the length; or 0, leaving the value to printf, outside
 * 1e-8 <= |value| < 1e14 or where there are no 128-bit integers. */
size_t kpca_format_decimal(double value, int precision, char buffer[KPCA_NUMBER_SIZE]);

#endif
