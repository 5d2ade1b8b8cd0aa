/* The top of the page: the verdicts, and the answer in words and in a few numbers. */
#include "report/page.h"
#include "report/page_sections.h"

#include <string.h>

static void add_notes(kpca_text *html, const json_t *list, const char *pattern)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *note = json_array_get(list, i);
        const char *code = kpca_json_string_at(note, "code");

        /* The page says itself whether it has figures: they may have been drawn since. */
        if (!strstr(code, "gnuplot")) {
            kpca_html_fill(html, note, pattern);
        }
    }
}

void kpca_page_warnings(kpca_text *html, json_t *summary)
{
    add_notes(html, kpca_json_at(summary, "warnings"),
              "<p class=\"warning\"><b>Warning:</b> {message} <small>[{code}]</small></p>\n");
}

void kpca_page_notes(kpca_text *html, json_t *summary)
{
    add_notes(html, kpca_json_at(summary, "notes"),
              "<p class=\"note\"><b>Note:</b> {message} <small>[{code}]</small></p>\n");
}

static void add_verdict(kpca_text *html, json_t *summary)
{
    if (!json_is_true(kpca_json_at(summary, "signal"))) {
        kpca_html_fill(html, summary,
                       "<p><b>No signal was found.</b> The inputs fit {data.target.name} no better "
                       "than they fit shuffled copies of it (p = {signal_p_value}), so the "
                       "components and fits below may describe nothing but noise.</p>\n");
        return;
    }
    kpca_html_fill(html, summary,
                   "<p><b>The inputs carry information about {data.target.name}:</b> they fit it "
                   "better than they fit shuffled copies of it (p = {signal_p_value}).");
    if (kpca_class_count(summary) == 0 && kpca_json_number_at(summary, "expected_r2") > 0) {
        kpca_html_fill(html, summary,
                       " On rows left out of the fit, they explain {expected_r2%} of the target's "
                       "variance (R²), with a mean absolute error (MAE) of {expected_mae}.");
    }
    kpca_text_add(html, "</p>\n");
}

static const char *dimension_card(json_t *summary)
{
    if (json_is_number(kpca_json_at(summary, "settings.components"))) {
        return "<div>Components kept<b>{centered.components}</b><small>as given; "
               "{centered.components_low} to {centered.components_high} do best</small></div>\n";
    }
    return "<div>Relevant dimension<b>{centered.components}</b><small>{centered.components_low} to "
           "{centered.components_high} do about as well</small></div>\n";
}

static const char *kernel_card(json_t *summary)
{
    if (kpca_is_best(summary)) {
        return "<div>Kernel<b>learned</b><small>by --best</small></div>\n";
    }
    if (kpca_json_at(summary, "column_widths")) {
        return "<div>Kernel<b>{kernel}</b><small>with a width for each input</small></div>\n";
    }
    if (json_is_number(kpca_json_at(summary, "gamma"))) {
        return "<div>Kernel width σ<b>{sigma}</b><small>{kernel}; gamma = {gamma}</small></div>\n";
    }
    if (json_is_number(kpca_json_at(summary, "sigma"))) {
        return "<div>Kernel width σ<b>{sigma}</b><small>{kernel}</small></div>\n";
    }
    if (json_is_number(kpca_json_at(summary, "settings.degree"))) {
        return "<div>Kernel<b>{kernel}</b><small>degree {settings.degree}, offset "
               "{settings.offset}</small></div>\n";
    }
    return "<div>Kernel<b>{kernel}</b></div>\n";
}

static void add_cards(kpca_text *html, json_t *summary)
{
    const bool classifies = kpca_class_count(summary) > 0;
    kpca_html_fill(html, summary,
                   classifies ? "<div class=\"cards\">\n<div class=\"lead\">Expected wrong "
                                "labels<b>{expected_error%}</b><small>always guessing the "
                                "commonest class gives {mean_expected_error%}</small></div>\n"
                              : "<div class=\"cards\">\n<div class=\"lead\">Expected "
                                "error<b>{expected_error}</b><small>RMSE; guessing the mean gives "
                                "{mean_expected_error}</small></div>\n");
    if (kpca_was_tested(summary)) {
        kpca_html_fill(
            html, summary,
            classifies
                ? "<div>Wrong test labels<b>{test_error_rate%}</b><small>of {n_test "
                  "row}</small></div>\n"
                : "<div>Test error<b>{test_error}</b><small>RMSE on {n_test row}</small></div>\n");
    }
    kpca_html_fill(html, summary, dimension_card(summary));
    if (classifies) {
        kpca_html_fill(html, summary,
                       "<div>Log-loss<b>{classes.log_loss}</b><small>0 if every label is right and "
                       "sure</small></div>\n");
    } else if (!kpca_fits_logarithm(summary) && !kpca_leave_one_out_flatters(summary)) {
        kpca_html_fill(html, summary,
                       "<div>Noise sd<b>{centered.noise_sd}</b><small>95% interval: "
                       "{centered.noise_sd_low} to {centered.noise_sd_high}</small></div>\n");
    }
    kpca_html_fill(html, summary, kernel_card(summary));
    kpca_text_add(html, "</div>\n");
}

static void add_targets(kpca_text *html, json_t *summary)
{
    kpca_target_measure measures[KPCA_MOST_MEASURES];
    const size_t count = kpca_list_target_measures(summary, measures);
    kpca_text_add(html,
                  "<p>One model predicts all the targets. Errors are RMSE in each target's "
                  "units, and “components” is how many components carry it.</p>\n" KPCA_TABLE_HEAD
                  "<th>Target</th><th>signal</th>");
    for (size_t j = 0; j < count; j++) {
        kpca_text_printf(html, "<th>%s</th>", measures[j].heading);
    }
    kpca_text_add(html, KPCA_TABLE_BODY);
    for (size_t t = 0; t < kpca_target_count(summary); t++) {
        json_t *figures = kpca_target_figures(summary, t);
        kpca_html_fill(html, kpca_target_column(summary, t), "<tr><th>{name}</th>");
        kpca_text_add(html, json_is_true(kpca_json_at(figures, "signal"))
                                ? "<td>found</td>"
                                : "<td class=\"wrong\">none</td>");
        for (size_t j = 0; j < count; j++) {
            kpca_text_add(html, "<td>");
            kpca_html_fill(html, figures, measures[j].pattern);
            kpca_text_add(html, "</td>");
        }
        kpca_text_add(html, "</tr>\n");
    }
    kpca_text_add(html, KPCA_TABLE_END);
    if (kpca_has(kpca_target_figures(summary, 0), "gaussian")) {
        kpca_text_add(html, "<p class=\"aside\">“If Gaussian” is how many components the plain "
                            "Gaussian kernel would need.</p>\n");
    }
}

static void add_without_target(kpca_text *html, json_t *summary)
{
    json_t *centered = kpca_json_at(summary, "centered");
    kpca_html_fill(
        html, summary,
        "<p>No target was given, so the components only describe how the rows differ.</p>\n"
        "<div class=\"cards\">\n<div class=\"lead\">Components "
        "kept<b>{centered.components}</b><small>they hold ");
    kpca_add_number(html, KPCA_HTML, kpca_variance_share(centered, 0, SIZE_MAX), true);
    kpca_text_add(html, " of the variance</small></div>\n<div>The first two hold<b>");
    kpca_add_number(html, KPCA_HTML, kpca_variance_share(centered, 0, 2), true);
    kpca_text_add(html, "</b><small>the map below shows these</small></div>\n");
    kpca_html_fill(html, summary, kernel_card(summary));
    kpca_text_add(html, "</div>\n");
}

static void add_method(kpca_text *html, json_t *summary)
{
    kpca_text_add(html, "<p>The expected error is what the model should reach on new rows like "
                        "these. It was measured ");
    kpca_html_fill(html, summary, kpca_error_source(summary));
    kpca_text_add(html, ". The <a href=\"#terms\">terms</a> are explained at the end.</p>\n");
    if (kpca_is_best(summary)) {
        kpca_text_add(html, "<p><b>What <code>--best</code> chose.</b> ");
        kpca_add_best_choices(html, KPCA_HTML, summary);
        kpca_text_add(html, "</p>\n");
    }
}

void kpca_page_answer(kpca_text *html, json_t *summary)
{
    const size_t targets = kpca_target_count(summary);
    kpca_page_warnings(html, summary);
    if (targets == 0) {
        add_without_target(html, summary);
    } else if (targets == 1) {
        add_verdict(html, summary);
        add_cards(html, summary);
        add_method(html, summary);
    } else {
        add_targets(html, summary);
        add_method(html, summary);
    }
    kpca_page_notes(html, summary);
}
