#include "dataset/misfit.h"

#include "csv/wording.h"

#include <stdio.h>

static const char *ambiguity(const kpca_cell *cell)
{
    return cell->kind == KPCA_CELL_DATE
               ? "may have the day or the month first; say --date-order dmy or --date-order mdy"
               : "may have a decimal mark or a thousands separator; say which the decimal mark is, "
                 "with --decimal . or --decimal ,";
}

/* Why a cell that is fine under some notation is not under the column's. */
static const char *conflict(kpca_cell_kind expected, kpca_notation notation)
{
    if (expected == KPCA_CELL_DATE) {
        return notation.dates == KPCA_DATES_DAY_FIRST
                   ? "is no date with the day first; correct it, or check --date-order"
                   : "is no date with the month first; correct it, or check --date-order";
    }
    return notation.decimal == ','
               ? "is no number with a decimal comma; correct it, or check --decimal"
               : "is no number with a decimal point; correct it, or check --decimal";
}

kpca_status kpca_refuse_cell(const kpca_misfit *misfit, kpca_cell_kind expected, const char *unit,
                             kpca_error *err)
{
    kpca_notation notation = misfit->notation;
    kpca_cell cell;
    kpca_read_cell(&cell, misfit->text, &notation);
    char stray[512];
    const char *reason = stray;
    if (cell.kind == expected && cell.ambiguous) {
        reason = ambiguity(&cell);
    } else if (cell.kind == expected && expected == KPCA_CELL_DATE) {
        reason = cell.time_of_day ? "is a time of day, but the column holds dates; add the day"
                                  : "is a date, but the column holds times of day; remove the day";
    } else if (cell.kind == KPCA_CELL_WORD && kpca_kind_of_text(misfit->text) == expected) {
        reason = conflict(expected, notation);
    } else if (kpca_is_infinity(misfit->text)) {
        reason = "is infinite; correct it, or write NA for a missing value";
    } else {
        const bool quantity = expected == KPCA_CELL_QUANTITY;
        (void)snprintf(stray, sizeof stray,
                       "is not a %s%s%s like the rest of the column; correct it, or write NA for a "
                       "missing value%s",
                       expected == KPCA_CELL_DATE ? "date" : "number", quantity ? " in " : "",
                       quantity ? kpca_quoted(unit).text : "", misfit->remedy);
    }
    return kpca_fail(err, KPCA_ERR_INPUT, "%s, line %zu, column %zu (%s): %s %s", misfit->file,
                     misfit->line, misfit->position + 1, kpca_quoted(misfit->column_name).text,
                     kpca_quoted(misfit->text).text, reason);
}
