/* printf's "%.15g" and "%.17g" for ordinary magnitudes, in exact integer arithmetic. printf works
 * to any precision: with it, `transform` takes three times as long, and the default experiment a
 * fifth more instructions. stb_sprintf rounds the last digit differently, and the exact libraries
 * are C++. */
#ifndef KPCA_BASE_DECIMAL_H
#define KPCA_BASE_DECIMAL_H

#include "base/text.h"

/* `precision` is 15 or 17. Returns the length; or 0, leaving the value to printf, outside
 * 1e-8 <= |value| < 1e14 or where there are no 128-bit integers. */
size_t kpca_format_decimal(double value, int precision, char buffer[KPCA_NUMBER_SIZE]);

#endif
