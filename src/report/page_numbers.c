/* The page's two tables: the variants side by side, and the fits against their baselines. */
#include "report/page_sections.h"

#include <math.h>

static void add_dimensions(kpca_text *html, json_t *summary)
{
    static const char *const rows[][2] = {
        {"Components kept, <i>d</i>", "{components}"},
        {"Within one standard error of the best", "{components_low} to {components_high}"},
        {"Second opinion: the two-component estimate", "{components_two_component}"},
        {"Components above rounding error", "{rank}"},
        {"Noise sd", "{noise_sd}"},
        {"Its 95% interval", "{noise_sd_low} to {noise_sd_high}"},
    };
    kpca_text_add(html, "<h2>How many components?</h2>\n<div class=\"scroll\"><table>\n<thead><tr>"
                        "<th></th><th>Centered</th><th>Uncentered</th></tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        kpca_text_printf(html, "<tr><th>%s</th><td>", rows[i][0]);
        kpca_html_fill(html, kpca_json_at(summary, "centered"), rows[i][1]);
        kpca_text_add(html, "</td><td>");
        kpca_html_fill(html, kpca_json_at(summary, "uncentered"), rows[i][1]);
        kpca_text_add(html, "</td></tr>\n");
    }
    kpca_text_add(html, "</tbody></table></div>\n");
    kpca_html_fill(html, summary,
                   "<p class=\"aside\">Much of any difference between the two is only the target's "
                   "offset from zero. With its mean subtracted first, the uncentered fit has "
                   "<i>d</i> = {uncentered.demeaned_components} and a leave-one-out error of "
                   "{uncentered.demeaned_loo_error}.</p>\n");
}

static void add_fit(kpca_text *html, json_t *summary, const char *key, const char *label)
{
    json_t *fit = kpca_json_at(summary, key);
    kpca_text_add(html, "<tr><th>");
    kpca_html_fill(html, fit, label);
    kpca_html_fill(html, fit, "</th><td>{loo_error}</td>");
    if (kpca_json_number_at(summary, "n_test") > 0) {
        kpca_html_fill(html, fit, "<td>{test_error}</td>");
        const double rate = kpca_json_number_at(fit, "test_error_rate");
        if (!isnan(rate)) {
            kpca_text_printf(html, "<td>%.1f%%</td>", 100 * rate);
        }
    }
    kpca_text_add(html, "</tr>\n");
}

static void add_errors(kpca_text *html, json_t *summary)
{
    const bool tested = kpca_json_number_at(summary, "n_test") > 0;
    const bool one_width =
        json_is_number(kpca_json_at(summary, "sigma")) && !kpca_json_at(summary, "column_widths");
    kpca_text_printf(html,
                     "<h2>How well does it predict?</h2>\n<div class=\"scroll\"><table>\n"
                     "<thead><tr><th>Fit</th><th>Leave-one-out RMSE</th>%s%s</tr></thead>\n"
                     "<tbody>\n",
                     tested ? "<th>Test RMSE</th>" : "",
                     tested && kpca_page_classifies(summary) ? "<th>Wrong test labels</th>" : "");
    add_fit(html, summary, "centered", "<b>Centered, <i>d</i> = {components}</b>");
    add_fit(html, summary, "uncentered", "Uncentered, <i>d</i> = {components}");
    add_fit(html, summary, "ridge",
            one_width ? "Ridge, ρ = {rho}, σ = {sigma}" : "Ridge, ρ = {rho}");
    if (json_is_number(kpca_json_at(summary, "linear.loo_error"))) {
        add_fit(html, summary, "linear", "Linear regression");
    }
    add_fit(html, summary, "mean", "The mean alone");
    kpca_text_printf(html, "</tbody></table></div>\n<p class=\"aside\">Lower is better. %s</p>\n",
                     tested ? "The test rows took no part in any choice or fit."
                            : "For an error on rows that take no part in any choice, add "
                              "<code>--holdout 0.2</code> or <code>--test FILE</code>.");
}

void kpca_page_numbers(kpca_text *html, json_t *summary)
{
    add_dimensions(html, summary);
    add_errors(html, summary);
}
