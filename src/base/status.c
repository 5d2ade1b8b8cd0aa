#include "base/status.h"

#include "base/text.h"

#include <stdarg.h>

void kpca_set_message(kpca_error *err, const char *format, ...)
{
    if (!err) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    kpca_format_bounded(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
}
