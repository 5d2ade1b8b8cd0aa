#include "cli/filter_screen.h"

#include "cli/layout.h"
#include "csv/wording.h"

#include <math.h>

enum {
    ROWS_TO_JUDGE = 100,
    ALL_COLUMN = 28,
    RECENT_COLUMN = 41
};

void kpca_judge_stream(const kpca_stream_run *run, kpca_notes *notes)
{
    kpca_filter_summary facts;
    kpca_filter_options options;
    kpca_filter_summarize(run->filter, &facts, sizeof facts);
    kpca_filter_get_options(run->filter, &options, sizeof options);
    if (run->bad_lines > 1) {
        kpca_notes_add(notes, KPCA_WARNING, "bad_lines",
                       "printed NA for %s that could not be read; --missing names cells that mean "
                       "a missing value",
                       kpca_counted((size_t)run->bad_lines, "line").text);
    }
    const kpca_filter_errors recent = facts.recent;
    const double simple = fmin(recent.linear, recent.previous);
    if (recent.rows < ROWS_TO_JUDGE || recent.filter <= 1.1 * simple || simple == 0) {
        return;
    }
    if (options.algorithm != KPCA_FILTER_AUTO) {
        kpca_notes_add(notes, KPCA_WARNING, "worse_than_baseline",
                       "a simpler filter does better; %s takes its inputs as they are, so --sigma "
                       "must suit their units; --algorithm auto needs no settings",
                       kpca_filter_algorithm_name(options.algorithm));
    } else if (facts.inputs > 0 && recent.previous == simple) {
        kpca_notes_add(notes, KPCA_WARNING, "worse_than_baseline",
                       "the last target predicts better than the inputs do; try --series");
    }
}

static void add_errors(kpca_text *text, const char *name, json_t *summary, const char *key)
{
    kpca_add_cell(text, KPCA_MARGIN, "%s", name);
    kpca_fill_cell(text, ALL_COLUMN, json_object_get(kpca_json_at(summary, "errors"), key), "{}");
    kpca_fill_cell(text, RECENT_COLUMN,
                   json_object_get(kpca_json_at(summary, "recent_errors"), key), "{}\n");
}

static void add_damage(kpca_text *text, json_t *summary)
{
    static const char *const kinds[][2] = {
        {"data.missing_targets", "{data.missing_targets row} without a target"},
        {"data.missing_inputs", "{data.missing_inputs row} with a missing input"},
        {"spikes", "{spikes spike}, left out of the errors"},
        {"switches", "{switches abrupt change}"}};
    kpca_text words = {0};
    for (size_t k = 0; k < sizeof kinds / sizeof kinds[0]; k++) {
        if (kpca_json_number_at(summary, kinds[k][0]) > 0) {
            kpca_text_add(&words, words.length > 0 ? "; " : "");
            kpca_fill(&words, KPCA_PLAIN_TEXT, summary, kinds[k][1]);
        }
    }
    if (words.length > 0 || words.failed) {
        kpca_add_built_field(text, "Met", &words);
    }
}

static void add_filter(kpca_text *text, json_t *summary)
{
    kpca_text words = {0};
    kpca_fill(&words, KPCA_PLAIN_TEXT, summary, "{algorithm}, with {atoms atom}");
    if (kpca_json_number_at(summary, "components") > 0) {
        kpca_fill(&words, KPCA_PLAIN_TEXT, summary, " and {components centered component}");
    }
    if (kpca_json_number_at(summary, "lags") > 0) {
        kpca_fill(&words, KPCA_PLAIN_TEXT, summary, ", on {lags lag}");
    }
    kpca_add_built_field(text, "Filter", &words);
}

void kpca_add_filter_screen(kpca_text *text, const kpca_stream_run *run, const char *directory)
{
    json_t *summary = kpca_filter_outputs.summary(run, NULL);
    if (!summary) {
        text->failed = true;
        return;
    }
    kpca_fill_field(
        text, "Stream", summary,
        json_is_true(kpca_json_at(summary, "data.series"))
            ? "{n row} of {target}, predicted {settings.horizon row} ahead from its past"
            : "{n row} of {target}, predicted from {data.input_columns input}");
    add_filter(text, summary);
    add_damage(text, summary);
    kpca_add_cell(kpca_add_label(text, "RMSE"), ALL_COLUMN, "all rows");
    kpca_add_cell(text, RECENT_COLUMN, "later half\n");
    add_errors(text, "this filter", summary, "filter");
    add_errors(text, "linear filter", summary, "linear");
    add_errors(text, "same as before", summary, "previous");
    if (kpca_json_number_at(summary, "intervals") > 0) {
        kpca_fill_field(text, "Coverage", summary,
                        "{coverage%} of the targets lay in the {settings.interval%} interval");
    }
    if (run->state_path) {
        kpca_fill_field(
            text, "State", summary,
            run->earlier_rows > 0
                ? "saved in {state}; these figures include {data.earlier_rows earlier row}"
                : "saved in {state}");
    }
    if (directory) {
        kpca_add_field(text, "Files", "report.html, summary.json and CSVs, in %s", directory);
    }
    json_decref(summary);
}
