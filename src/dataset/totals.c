#include "dataset/totals.h"

#include "csv/unicode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

kpca_summary_label kpca_label_of(const kpca_record *record, size_t *column)
{
    static const char *const sums[] = {"total", "total:", "totals", "totals:", "grand total",
                                       "sum",   "sum:",   "summe",  "gesamt",  NULL};
    static const char *const means[] = {"mean", "mean:", "average", "average:", NULL};
    *column = 0;
    while (record->fields[*column][0] == '\0') {
        ++*column;
    }
    const char *text = record->fields[*column];
    if (!kpca_is_letter(*text)) {
        return KPCA_LABEL_NONE;
    }
    if (kpca_is_one_of(text, sums)) {
        return KPCA_LABEL_SUM;
    }
    return kpca_is_one_of(text, means) ? KPCA_LABEL_MEAN : KPCA_LABEL_NONE;
}

/* What the last digit is worth: 0.01 in 2.50, 100 in 1.2e3. */
static double last_place(const char *number, char decimal)
{
    const char *mark = strchr(number, decimal ? decimal : '.');
    const char *letter = strpbrk(number, "eE");
    const double exponent = letter ? (double)strtol(letter + 1, NULL, 10) : 0;
    return pow(10, exponent - (mark ? (double)kpca_digit_run(mark + 1) : 0));
}

bool kpca_adds_up(const kpca_record *record, kpca_summary_label label, const kpca_layout *layout,
                  const kpca_running_sum *sums)
{
    size_t right = 0, wrong = 0;
    for (size_t j = 0; j < layout->width; j++) {
        kpca_notation notation = layout->notations[j];
        kpca_cell cell;
        kpca_read_cell(&cell, record->fields[j], &notation);
        if (sums[j].count > 0 &&
            (cell.kind == KPCA_CELL_NUMBER || cell.kind == KPCA_CELL_QUANTITY)) {
            const double due = sums[j].sum / (label == KPCA_LABEL_MEAN ? (double)sums[j].count : 1);
            const double slack = last_place(record->fields[j], notation.decimal) / 2;
            const bool agrees = fabs(cell.value - due) <= slack + 1e-9 * fabs(due);
            right += agrees;
            wrong += !agrees;
        }
    }

    /* An ordinary row often comes near a mean, but hardly near a sum. */
    return label == KPCA_LABEL_SUM ? right > 0 && right >= wrong : right > wrong;
}
