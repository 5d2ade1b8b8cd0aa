#include "report/csv.h"

#include "base/text.h"
#include "spectrum/spectrum.h"

#include <string.h>

static void write_cell(FILE *out, double value, bool ends_row)
{
    char cell[KPCA_NUMBER_SIZE];
    const size_t length = isfinite(value) ? kpca_format_number(value, cell) : 0;
    cell[length] = ends_row ? '\n' : ',';
    (void)fwrite(cell, 1, length + 1, out);
}

void kpca_csv_row(FILE *out, const double *cells, size_t count)
{
    for (size_t j = 0; j < count; j++) {
        write_cell(out, cells[j], j + 1 == count);
    }
}

bool kpca_csv_table(FILE *out, const kpca_table *table, const kpca_added_column *added,
                    const void *run)
{
    const bool adds = added && (!added->applies || added->applies(run));
    const char *tail = strstr(table->header, ",target_number");
    const size_t leading = table->cols - (tail != NULL);
    (void)fprintf(out, "%.*s%s%s%s\n", (int)(strlen(table->header) - (tail ? strlen(tail) : 0)),
                  table->header, adds ? "," : "", adds ? added->name : "", tail ? tail : "");
    kpca_text cell = {0};
    for (size_t i = 0; i < table->rows && !cell.failed; i++) {
        for (size_t j = 0; j < leading; j++) {
            write_cell(out, table->values[i + j * table->rows], j + 1 == table->cols && !adds);
        }
        if (adds) {
            cell.length = 0;
            added->cell(&cell, run, table, i);
            (void)fprintf(out, "%s%c", cell.length > 0 ? cell.data : "", tail ? ',' : '\n');
        }
        if (tail) {
            write_cell(out, table->values[i + leading * table->rows], true);
        }
    }
    const bool whole = !cell.failed;
    kpca_text_free(&cell);
    return whole;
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
