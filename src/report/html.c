#include "report/html.h"

#include "report/escape.h"

#include <math.h>
#include <string.h>

void kpca_html_number(kpca_text *html, double value)
{
    if (!isfinite(value)) {
        kpca_text_add(html, "–");
    } else if (fabs(value) >= 1000 && fabs(value) < 1e9) {
        kpca_text_printf(html, "%.0f", value);
    } else {
        kpca_text_printf(html, "%.4g", value);
    }
}

void kpca_html_fill(kpca_text *html, json_t *values, const char *pattern)
{
    for (const char *open = strchr(pattern, '{'); open; open = strchr(pattern, '{')) {
        const size_t length = strcspn(open + 1, "}");
        char path[64];
        (void)snprintf(path, sizeof path, "%.*s", (int)length, open + 1);
        kpca_text_append(html, pattern, (size_t)(open - pattern));
        if (json_is_string(kpca_json_at(values, path))) {
            kpca_add_html(html, kpca_json_string_at(values, path));
        } else {
            kpca_html_number(html, kpca_json_number_at(values, path));
        }
        pattern = open + length + 2;
    }
    kpca_text_add(html, pattern);
}

void kpca_html_base64(kpca_text *html, const kpca_text *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < bytes->length; i += 3) {
        const size_t left = bytes->length - i;
        uint32_t bits = 0;
        for (size_t k = 0; k < 3; k++) {
            bits = bits << 8 | (k < left ? (unsigned char)bytes->data[i + k] : 0U);
        }
        char group[] = "====";
        for (size_t k = 0; k < 4 && k <= left; k++) {
            group[k] = digits[bits >> (18 - 6 * k) & 63];
        }
        kpca_text_append(html, group, 4);
    }
}
