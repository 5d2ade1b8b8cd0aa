#include "api/report.h"

#include "base/json_text.h"
#include "base/memory.h"
#include "diagnose/summary.h"
#include "diagnose/tables.h"
#include "diagnose/verdicts.h"

#include <math.h>
#include <string.h>

struct kpca_report {
    kpca_notes notes;
    json_t *summary;
    kpca_text text;
    kpca_tables tables;
};

kpca_status kpca_report_of(kpca_report **report, const kpca_study *study,
                           const kpca_runtime *runtime, kpca_error *err)
{
    kpca_report *made = kpca_alloc(1, sizeof *made);
    kpca_status status =
        made ? kpca_judge_study(study, &made->notes, err) : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        status = kpca_tabulate(&made->tables, study, runtime, err);
    }
    if (status == KPCA_OK) {
        made->summary = kpca_summarize(study, &made->notes);
        kpca_json_append(&made->text, made->summary, JSON_COMPACT);
        status = made->text.failed ? kpca_out_of_memory(err) : KPCA_OK;
    }
    if (status != KPCA_OK) {
        kpca_report_free(made);
        made = NULL;
    }
    *report = made;
    return status;
}

const char *kpca_report_json(const kpca_report *report)
{
    return report->text.data;
}

double kpca_report_number(const kpca_report *report, const char *path)
{
    const json_t *value = kpca_json_at(report->summary, path);
    if (json_is_boolean(value)) {
        return json_is_true(value);
    }
    return json_is_number(value) ? json_number_value(value) : NAN;
}

int kpca_report_warning(const kpca_report *report, size_t index, const char **code,
                        const char **message)
{
    for (size_t i = 0; i < report->notes.count; i++) {
        const kpca_note *note = &report->notes.items[i];
        if (note->severity == KPCA_WARNING && index-- == 0) {
            if (code) {
                *code = note->code;
            }
            if (message) {
                *message = note->message;
            }
            return 1;
        }
    }
    return 0;
}

const kpca_table *kpca_report_table(const kpca_report *report, const char *name)
{
    for (size_t i = 0; i < report->tables.count; i++) {
        if (strcmp(report->tables.items[i].name, name) == 0) {
            return &report->tables.items[i];
        }
    }
    return NULL;
}

void kpca_report_free(kpca_report *report)
{
    if (report) {
        json_decref(report->summary);
        kpca_text_free(&report->text);
        kpca_arena_free(&report->tables.arena);
        free(report);
    }
}
