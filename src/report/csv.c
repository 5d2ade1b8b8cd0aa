#include "report/csv.h"

#include <string.h>

static void write_string(kpca_output *out, const char *string)
{
    kpca_output_write(out, string, strlen(string));
}

void kpca_csv_row(kpca_output *out, const double *cells, size_t count)
{
    for (size_t j = 0; j < count && !out->failure; j++) {
        char cell[KPCA_NUMBER_SIZE];
        const size_t length = isfinite(cells[j]) ? kpca_format_number(cells[j], cell) : 0;
        cell[length] = j + 1 < count ? ',' : '\n';
        kpca_output_write(out, cell, length + 1);
    }
}

void kpca_csv_header(kpca_output *out, const char *names)
{
    while (*names != '\0') {
        const size_t length = strcspn(names, ",");
        if (*names == 'V') {
            for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
                write_string(out, v > 0 ? "," : "");
                write_string(out, kpca_variant_name(v));
                kpca_output_write(out, names + 1, length - 1);
            }
        } else {
            kpca_output_write(out, names, length);
        }
        names += length + (names[length] == ',');
        write_string(out, *names != '\0' ? "," : "\n");
    }
}

void kpca_csv_mark(kpca_output *out, const char *variant, const char *name, double value)
{
    if (variant) {
        write_string(out, variant);
        write_string(out, "_");
    }
    write_string(out, name);
    write_string(out, ",");
    kpca_csv_row(out, &value, 1);
}
