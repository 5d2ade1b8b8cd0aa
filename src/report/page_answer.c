/* The top of the page: the verdicts, and the answer in words and in four numbers. */
#include "report/page_sections.h"

#include <math.h>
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
                   "better than they fit shuffled copies of it (p = {signal_p_value}). The fit "
                   "keeps the first {centered.components} of {centered.rank} centered components.");
    const double error = kpca_json_number_at(summary, "centered.loo_error");
    const double ratio = error / kpca_json_number_at(summary, "mean.loo_error");
    if (ratio < 1) {
        /* Rounded down, so that only a perfect fit reads 100%. */
        kpca_text_printf(html,
                         " On rows left out of the fit, they explain %.4g%% of the target's "
                         "variance.",
                         floor(1000 * (1 - ratio * ratio)) / 10);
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

static const char *error_card(json_t *summary)
{
    if (kpca_json_number_at(summary, "n_test") > 0) {
        return "<div>Test error<b>{centered.test_error}</b><small>RMSE; the mean alone has "
               "{mean.test_error}</small></div>\n";
    }
    return "<div>Leave-one-out error<b>{centered.loo_error}</b><small>RMSE; the mean alone has "
           "{mean.loo_error}</small></div>\n";
}

static const char *kernel_card(json_t *summary)
{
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
    kpca_text_add(html, "<div class=\"cards\">\n");
    kpca_html_fill(html, summary, dimension_card(summary));
    kpca_html_fill(html, summary,
                   "<div>Noise sd<b>{centered.noise_sd}</b><small>95% interval: "
                   "{centered.noise_sd_low} to {centered.noise_sd_high}</small></div>\n");
    const double error_rate = kpca_json_number_at(summary, "centered.test_error_rate");
    if (isnan(error_rate)) {
        kpca_html_fill(html, summary, error_card(summary));
    } else {
        kpca_text_printf(html,
                         "<div>Wrong test labels<b>%.1f%%</b><small>always guessing the commoner "
                         "class has %.1f%%</small></div>\n",
                         100 * error_rate,
                         100 * kpca_json_number_at(summary, "mean.test_error_rate"));
    }
    kpca_html_fill(html, summary, kernel_card(summary));
    kpca_text_add(html, "</div>\n");
}

void kpca_page_answer(kpca_text *html, json_t *summary)
{
    add_notes(html, kpca_json_at(summary, "warnings"),
              "<p class=\"warning\"><b>Warning:</b> {message} <small>[{code}]</small></p>\n");
    add_verdict(html, summary);
    add_cards(html, summary);
    kpca_text_printf(html,
                     "<p class=\"aside\">Noise and errors are %s. Signal that the kernel cannot "
                     "resolve counts as noise. The <a href=\"#terms\">terms</a> are explained at "
                     "the end.</p>\n",
                     kpca_page_classifies(summary) ? "measured with the classes as −1 and +1"
                                                   : "in the target's units");
    add_notes(html, kpca_json_at(summary, "notes"),
              "<p class=\"note\"><b>Note:</b> {message} <small>[{code}]</small></p>\n");
}
