/* When an answer means nothing, or less than it seems to. */
#ifndef KPCA_ANALYSIS_VERDICTS_H
#define KPCA_ANALYSIS_VERDICTS_H

#include "analysis/analysis.h"

/* What the solver did that the user must know: approximated, missed rows, ignored a choice. */
void kpca_judge_solver(const kpca_spectrum *spectrum, kpca_solver_options asked, kpca_notes *notes);

void kpca_judge_analysis(const kpca_analysis *analysis, kpca_notes *notes);

#endif
