#include "cli/study.h"

#include "cli/settings.h"
#include "csv/wording.h"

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
    return (kpca_sample){kpca_view_of(&rows->x), rows->y.data, rows->signal};
}

/* The analysis takes one target, and two classes as -1 and +1. */
static kpca_status adapt_target(kpca_dataset *dataset, const char *path, kpca_error *err)
{
    const kpca_coding *coding = &dataset->coding;
    if (coding->target_count != 1) {
        return kpca_fail(err, KPCA_ERR_INPUT, "%s declares %zu targets; choose one with --target",
                         kpca_file_name(path).text, coding->target_count);
    }
    const kpca_matrix *ys[] = {&dataset->train.y, &dataset->test.y};
    for (size_t k = 0; k < 2 && kpca_coding_classifies(coding); k++) {
        for (size_t i = 0; i < ys[k]->rows; i++) {
            if (ys[k]->data[i] > 1) {
                return kpca_fail(err, KPCA_ERR_INPUT,
                                 "%s: the target %s has more than two values%s, and only two "
                                 "classes can be told apart; merge some, choose another column "
                                 "with --target or, for numbers, use --task regress",
                                 kpca_file_name(path).text, kpca_quoted(coding->targets->name).text,
                                 k > 0 ? " with those of the test rows" : "");
            }
            ys[k]->data[i] = 2 * ys[k]->data[i] - 1;
        }
    }
    return KPCA_OK;
}

kpca_status kpca_study_run(kpca_study *study, kpca_purpose purpose, kpca_invocation *call,
                           kpca_error *err)
{
    kpca_status status =
        kpca_dataset_read(&study->dataset, &study->source, &call->runtime, &call->notes, err);
    if (status == KPCA_OK) {
        status = adapt_target(&study->dataset, study->source.path, err);
    }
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
