#include "cli/data_sections.h"

enum {
    INPUTS_SHOWN = 5,
    INPUTS_SHOWN_FOR_EACH_TARGET = 3,
    ROWS_SHOWN = 3
};

static void add_signal(kpca_text *text, json_t *summary)
{
    kpca_add_field(text, "Signal",
                   json_is_true(kpca_json_at(summary, "signal"))
                       ? "found: the target is fitted better than shuffled copies of it (p = %.2g)"
                       : "no signal found (p = %.2g), so the model may describe nothing but noise",
                   kpca_json_number_at(summary, "signal_p_value"));
}

static void add_source(kpca_text *text, json_t *summary)
{
    kpca_text words = {0};
    kpca_text_add(&words, "measured ");
    kpca_fill(&words, KPCA_PLAIN_TEXT, summary, kpca_error_source(summary));
    kpca_add_built_field(text, "", &words);
}

void kpca_add_expectation(kpca_text *text, json_t *summary)
{
    const bool classifies = kpca_class_count(summary) > 0;
    add_signal(text, summary);
    kpca_fill_field(text, "Expected", summary,
                    classifies ? "{expected_error%} wrong labels on new rows; always guessing the "
                                 "commonest class gives {mean_expected_error%}"
                               : "an error of {expected_error} on new rows (RMSE, in the target's "
                                 "units); guessing the mean gives {mean_expected_error}");
    add_source(text, summary);
    kpca_fill_field(text, "", summary,
                    classifies ? "log-loss {classes.log_loss} (0 if every label is right and sure)"
                               : "mean absolute error (MAE) {expected_mae}; R2 {expected_r2} (the "
                                 "share of the variance explained)");
    if (kpca_was_tested(summary)) {
        kpca_fill_field(
            text, "Tested", summary,
            classifies
                ? "{test_error_rate%} wrong labels on {n_test test row}; log-loss "
                  "{classes.test.log_loss}"
                : "an error of {test_error} on {n_test test row}; MAE {test_mae}, R2 {test_r2}");
    }
    kpca_text_add(text, "\n");
}

static void add_leading_inputs(kpca_text *words, json_t *summary, size_t t, size_t most)
{
    kpca_ranked_input leading[INPUTS_SHOWN];
    const size_t count = kpca_rank_inputs(summary, t, leading, most);
    size_t shown = 0;
    for (; shown < kpca_min(count, most) && leading[shown].rise > 0; shown++) {
        kpca_text_add(words, shown > 0 ? ", " : "");
        kpca_add_input_name(words, KPCA_PLAIN_TEXT, &leading[shown]);
        kpca_text_add(words, " (+");
        kpca_add_number(words, KPCA_PLAIN_TEXT, leading[shown].rise, kpca_class_count(summary) > 0);
        kpca_text_add(words, ")");
    }
    kpca_text_add(words, shown == 0 ? "no input" : "");
}

static void add_importance(kpca_text *text, json_t *summary)
{
    const size_t targets = kpca_target_count(summary);
    kpca_text words = {0};
    kpca_text_add(&words, "the error rises most on shuffling:");
    if (targets == 1) {
        kpca_text_add(&words, " ");
        add_leading_inputs(&words, summary, 0, INPUTS_SHOWN);
    }
    kpca_add_built_field(text, "Matters", &words);
    for (size_t t = 0; targets > 1 && t < kpca_min(targets, KPCA_MOST_TARGETS_SHOWN); t++) {
        if (!json_is_true(kpca_json_at(kpca_target_figures(summary, t), "signal"))) {
            continue;
        }
        kpca_fill(&words, KPCA_PLAIN_TEXT, kpca_target_column(summary, t), "for {name}: ");
        add_leading_inputs(&words, summary, t, INPUTS_SHOWN_FOR_EACH_TARGET);
        kpca_add_built_field(text, "", &words);
    }
}

static void add_worst_rows(kpca_text *text, const json_t *rows)
{
    kpca_text words = {0};
    for (size_t i = 0; i < kpca_min(json_array_size(rows), ROWS_SHOWN); i++) {
        kpca_text_add(&words, i > 0 ? "; " : "");
        kpca_fill(&words, KPCA_PLAIN_TEXT, json_array_get(rows, i),
                  "line {line} is {target}, predicted {prediction}");
    }
    kpca_add_built_field(text, "Worst", &words);
}

void kpca_add_explanation(kpca_text *text, json_t *summary)
{
    if (!json_is_false(kpca_json_at(summary, "signal")) &&
        json_object_size(kpca_json_at(kpca_target_figures(summary, 0), "importance")) > 1) {
        add_importance(text, summary);
    }
    if (json_array_size(kpca_json_at(summary, "worst_rows")) > 0) {
        add_worst_rows(text, kpca_json_at(summary, "worst_rows"));
    }
}
