#include "cli/data_screen.h"

#include "cli/data_sections.h"
#include "cli/shell_words.h"
#include "report/summary.h"

static void add_results(kpca_text *text, json_t *summary)
{
    const size_t targets = kpca_target_count(summary);
    kpca_add_data_setting(text, summary);
    if (targets == 0) {
        kpca_add_variance_table(text, summary);
        return;
    }
    if (targets > 1) {
        kpca_add_target_table(text, summary);
    } else {
        kpca_add_expectation(text, summary);
        kpca_add_class_table(text, summary);
        if (kpca_says(summary, "command", "analyze")) {
            kpca_add_dimension_table(text, summary);
        }
        /* For many classes, this RMSE would only distract from the labels. */
        if (kpca_class_count(summary) <= 2) {
            kpca_add_error_table(text, summary);
        }
    }
    kpca_add_explanation(text, summary);
}

static void mention_best(kpca_text *text, json_t *summary)
{
    if (kpca_target_count(summary) > 0 && !kpca_is_best(summary) &&
        !kpca_says(summary, "kernel", "precomputed")) {
        kpca_add_field(text, "Tip",
                       "--best learns the kernel from the data, and usually predicts better");
    }
}

/* NULL if memory runs out, which fails the text. */
static json_t *start_screen(kpca_text *text, const kpca_data_run *run)
{
    json_t *summary = kpca_data_tree(run, NULL);
    if (summary) {
        add_results(text, summary);
        mention_best(text, summary);
    }
    text->failed = text->failed || !summary;
    return summary;
}

void kpca_add_analysis_screen(kpca_text *text, const kpca_data_run *run, const char *directory)
{
    json_t *summary = start_screen(text, run);
    kpca_add_field(text, "Files", "report.html and the CSVs are in %s", directory);
    kpca_add_field(text, "Model", "to save %s, run:",
                   kpca_is_best(summary) || kpca_target_count(summary) == 0 ? "this model"
                                                                            : "the centered fit");
    kpca_text_printf(text, "  %s\n", run->fit_command);
    json_decref(summary);
}

void kpca_add_fit_screen(kpca_text *text, const kpca_data_run *run, const char *program)
{
    json_t *summary = start_screen(text, run);
    const bool predicts = kpca_target_count(summary) > 0;
    if (predicts && !kpca_is_best(summary)) {
        kpca_add_field(text, "Model", "the %s %s fit is saved in %s; to use it, run:",
                       run->options->centered ? "centered" : "uncentered",
                       run->options->estimator == KPCA_ESTIMATOR_RIDGE ? "ridge" : "truncated",
                       run->model_path);
    } else {
        kpca_add_field(text, "Model", "saved in %s; to use it, run:", run->model_path);
    }
    kpca_text_add(text, "  ");
    kpca_add_shell_word(text, program);
    kpca_text_add(text, predicts ? " predict " : " transform ");
    kpca_add_shell_path(text, run->model_path);
    kpca_text_add(text, " DATA\n");
    json_decref(summary);
}
