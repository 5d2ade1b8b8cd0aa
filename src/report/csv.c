#include "report/csv.h"

#include "base/text.h"
#include "spectrum/spectrum.h"

#include <string.h>

void kpca_csv_row(FILE *out, const double *cells, size_t count)
{
    for (size_t j = 0; j < count; j++) {
        char cell[KPCA_NUMBER_SIZE];
        const size_t length = isfinite(cells[j]) ? kpca_format_number(cells[j], cell) : 0;
        cell[length] = j + 1 < count ? ',' : '\n';
        (void)fwrite(cell, 1, length + 1, out);
    }
}

void kpca_csv_names(FILE *out, const char *names)
{
    while (*names != '\0') {
        const int length = (int)strcspn(names, ",");
        if (*names == 'V') {
            for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
                (void)fprintf(out, "%s%s%.*s", v > 0 ? "," : "", kpca_variant_name(v), length - 1,
                              names + 1);
            }
        } else {
            (void)fprintf(out, "%.*s", length, names);
        }
        names += length;
        if (*names == ',') {
            (void)fputc(*names++, out);
        }
    }
}

void kpca_csv_mark(FILE *out, const char *variant, const char *name, double value)
{
    if (variant) {
        (void)fprintf(out, "%s_", variant);
    }
    (void)fprintf(out, "%s,", name);
    kpca_csv_row(out, &value, 1);
}
