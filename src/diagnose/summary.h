/* A finished study as JSON; docs/outputs.md describes the keys. */
#ifndef KPCA_DIAGNOSE_SUMMARY_H
#define KPCA_DIAGNOSE_SUMMARY_H

#include "base/json_tree.h"
#include "base/notes.h"
#include "diagnose/study.h"

/* NULL if memory ran out. */
json_t *kpca_summarize(const kpca_study *study, const kpca_notes *notes);

/* Adds one target's keys to an object (target_summary.c). */
void kpca_summarize_target(kpca_json object, const kpca_study *study, size_t target);

#endif
