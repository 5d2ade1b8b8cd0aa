#include "support/check.h"

#include <math.h>
#include <string.h>

void check_close(double actual, double expected, double tolerance, const char *expression,
                 const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.17g, not within %.3g of %.17g\n", expression, actual, tolerance,
                    expected);
        _fail(file, line);
    }
}

void check_between(double actual, double low, double high, const char *expression, const char *file,
                   int line)
{
    if (!(actual >= low && actual <= high)) {
        print_error("%s is %.17g, not in [%.6g, %.6g]\n", expression, actual, low, high);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" is not in:\n%s\n", part, text ? text : "(null)");
        _fail(file, line);
    }
}
