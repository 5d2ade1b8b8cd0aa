#include "report/pattern.h"

#include "report/escape.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void kpca_add_number(kpca_text *text, kpca_markup markup, double value, bool percentage)
{
    if (!isfinite(value)) {
        kpca_text_add(text, markup == KPCA_HTML ? "–" : "-");
    } else if (percentage) {
        /* A few rows in many thousands must not read as none, or all. */
        const bool near_end =
            (value > 5e-6 && value < 0.001) || (value > 0.999 && value < 1 - 5e-6);
        kpca_text_printf(text, near_end ? "%.3f%%" : "%.1f%%", 100 * value);
    } else {
        kpca_text_printf(text, fabs(value) >= 1000 && fabs(value) < 1e9 ? "%.0f" : "%.4g", value);
    }
}

static void add_value(kpca_text *text, kpca_markup markup, const json_t *value, bool percentage)
{
    if (!json_is_string(value)) {
        kpca_add_number(text, markup, kpca_number_in(value), percentage);
    } else if (markup == KPCA_HTML) {
        kpca_add_html(text, json_string_value(value));
    } else {
        kpca_add_visible(text, json_string_value(value));
    }
}

void kpca_fill(kpca_text *text, kpca_markup markup, json_t *values, const char *pattern)
{
    for (const char *open = strchr(pattern, '{'); open; open = strchr(pattern, '{')) {
        const char *suffix = open + strcspn(open, "% }");
        const char *close = strchr(suffix, '}');
        char path[64];
        (void)snprintf(path, sizeof path, "%.*s", (int)(suffix - open - 1), open + 1);
        const json_t *value = path[0] != '\0' ? kpca_json_at(values, path) : values;

        kpca_text_append(text, pattern, (size_t)(open - pattern));
        add_value(text, markup, value, *suffix == '%');
        if (*suffix == ' ') {
            kpca_text_append(text, suffix, (size_t)(close - suffix));
            kpca_text_add(text, json_number_value(value) == 1 ? "" : "s");
        }
        pattern = close + 1;
    }
    kpca_text_add(text, pattern);
}
