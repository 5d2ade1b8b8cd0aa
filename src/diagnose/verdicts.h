/* The warnings and notes that a study's figures call for; docs/outputs.md lists them. */
#ifndef KPCA_DIAGNOSE_VERDICTS_H
#define KPCA_DIAGNOSE_VERDICTS_H

#include "base/notes.h"
#include "diagnose/study.h"

kpca_status kpca_judge_study(const kpca_study *study, kpca_notes *notes, kpca_error *err);
void kpca_judge_solver(const kpca_spectrum *spectrum, kpca_solver_options asked, kpca_notes *notes);

/* ---- Shared by the files that judge. ---- */

typedef struct {
    const kpca_study *study;
    size_t target;
    kpca_notes *notes;
} kpca_judge;

/* Adds a note about one target. Among several, it names that target and any later one like it. */
void kpca_note_on_target(const kpca_judge *judge, kpca_severity severity, const char *code,
                         const char *format, ...) KPCA_PRINTF(4);

/* Of the rows and of the error figures (data_verdicts.c). */
kpca_status kpca_judge_data(const kpca_study *study, kpca_notes *notes, kpca_error *err);

#endif
