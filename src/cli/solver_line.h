/* The line of a screen that says which solver ran, and whether it approximated. */
#ifndef KPCA_CLI_SOLVER_LINE_H
#define KPCA_CLI_SOLVER_LINE_H

#include "base/text.h"
#include "report/json.h"
#include "spectrum/spectrum.h"

void kpca_add_solver_line(kpca_text *text, const kpca_spectrum *spectrum);

/* The same from the keys of a summary. */
void kpca_add_summary_solver_line(kpca_text *text, json_t *summary);

#endif
