/* Users' text stays text, wherever it is shown. */
#ifndef KPCA_REPORT_ESCAPE_H
#define KPCA_REPORT_ESCAPE_H

#include "base/text.h"

/* One CSV field, quoted if need be. What a spreadsheet would run as a formula gets an apostrophe
 * before it; plain numbers such as -1 and +1 stay as they are. */
void kpca_add_csv_field(kpca_text *text, const char *field);

/* With control characters, bidirectional overrides and invalid UTF-8 spelled as escapes: \n, \x1b,
 * \u202e, \xff. */
void kpca_add_visible(kpca_text *text, const char *string);

/* With only invalid UTF-8 spelled as escapes. */
void kpca_add_valid_utf8(kpca_text *text, const char *string);

/* Visible, and safe in an HTML element or a quoted attribute. */
void kpca_add_html(kpca_text *text, const char *string);

/* Visible, cut to `most` characters to fit an axis, and safe in a figure of gnuplot's. */
void kpca_add_figure_label(kpca_text *text, const char *string, size_t most);

enum {
    KPCA_COLUMN_LABEL_LENGTH = 32,
    KPCA_CLASS_LABEL_LENGTH = 20
};

#endif
