#include "cli/study.h"

#include "cli/settings.h"

kpca_status kpca_study_start(kpca_study *study, const kpca_arguments *arguments, kpca_error *err)
{
    *study = (kpca_study){.options = kpca_analysis_settings(arguments),
                          .source = kpca_dataset_settings(arguments)};
    study->inputs[0] = kpca_file_behind(study->source.path);
    study->inputs[1] = kpca_file_behind(study->source.test_path);
    return kpca_options_check(&study->options, err);
}

static kpca_sample sample_of(const kpca_rows *rows)
{
    return (kpca_sample){kpca_view_of(&rows->x), rows->y, rows->signal};
}

kpca_status kpca_study_run(kpca_study *study, kpca_purpose purpose, kpca_invocation *call,
                           kpca_error *err)
{
    const kpca_status status =
        kpca_dataset_read(&study->dataset, &study->source, &call->runtime, &call->notes, err);
    if (status != KPCA_OK) {
        return status;
    }
    return kpca_analyze(&study->analysis, sample_of(&study->dataset.train),
                        sample_of(&study->dataset.test), &study->options, purpose, &call->runtime,
                        &call->notes, err);
}

void kpca_study_free(kpca_study *study)
{
    kpca_analysis_free(&study->analysis);
    kpca_dataset_free(&study->dataset);
}
