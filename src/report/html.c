#include "report/html.h"

#include <math.h>

void kpca_html_bar(kpca_text *html, double share)
{
    kpca_text_printf(html, "<td class=\"bar\"><div style=\"width:%.0f%%\"></div></td>",
                     100 * fmin(fmax(share, 0), 1));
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
