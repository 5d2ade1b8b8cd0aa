/* All guessing: of a plain file's layout, of lines among its rows, and of what a column holds. */
#ifndef KPCA_CSV_GUESS_GUESS_H
#define KPCA_CSV_GUESS_GUESS_H

#include "csv/sheet.h"

/* Fills the reader's layout from the text ahead of its cursor, which stays where it is. The layout
 * has no columns if there is no row. Check its arena afterwards. */
kpca_status kpca_guess_layout(kpca_reader *reader, kpca_error *err);

/* Whether the reader's record, of fields or a comment, is a row. If not, a note will list it. */
kpca_status kpca_guess_row(kpca_reader *reader, kpca_record_kind kind, bool *is_row,
                           kpca_error *err);

/* Numbers, quantities in `unit`, dates, or words. A few words among numbers are never a reason for
 * categories. Overwrites the values of the column's texts. */
kpca_field_kind kpca_guess_kind(kpca_sheet_column *column, size_t rows, char unit[KPCA_UNIT_SIZE]);

#endif
