/* The page's tables of components, and of the fits against their baselines. */
#include "report/page_sections.h"

static void add_row(kpca_text *html, const char *label, json_t *left, json_t *right,
                    const char *pattern)
{
    kpca_text_printf(html, "<tr><th>%s</th><td>", label);
    kpca_html_fill(html, left, pattern);
    kpca_text_add(html, "</td><td>");
    kpca_html_fill(html, right, json_is_object(right) ? pattern : "");
    kpca_text_add(html, "</td></tr>\n");
}

static void add_dimensions(kpca_text *html, json_t *summary)
{
    const bool best = kpca_is_best(summary);
    json_t *centered = kpca_json_at(summary, "centered");
    json_t *other = best ? NULL : kpca_json_at(summary, "uncentered");
    kpca_text_add(html, "<h2>How many components?</h2>\n" KPCA_TABLE_HEAD "<th></th>");
    kpca_text_add(html, best ? "<th>Learned kernel</th><th>Plain Gaussian</th>" KPCA_TABLE_BODY
                             : "<th>Centered</th><th>Uncentered</th>" KPCA_TABLE_BODY);
    add_row(html, best ? "Relevant dimension, <i>d</i>" : "Components kept, <i>d</i>", centered,
            best ? kpca_json_at(summary, "gaussian") : other, "{components}");
    add_row(html, "Within one standard error of the best", centered, other,
            "{components_low} to {components_high}");
    add_row(html, "Second opinion: the two-component estimate", centered, other,
            "{components_two_component}");
    add_row(html, "Components above rounding error", centered, other, "{rank}");
    if (kpca_class_count(summary) == 0) {
        add_row(html, kpca_fits_logarithm(summary) ? "Noise sd of the logarithm" : "Noise sd",
                centered, best ? kpca_json_at(summary, "gaussian") : other, "{noise_sd}");
        add_row(html, "Its 95% interval", centered, other, "{noise_sd_low} to {noise_sd_high}");
    }
    kpca_text_add(html, KPCA_TABLE_END);
    kpca_html_fill(
        html, summary,
        best ? "<p class=\"aside\">The model itself keeps every component, and shrinks the finer "
               "ones (ridge).</p>\n"
             : "<p class=\"aside\">Much of any difference between the two is only the target's "
               "offset from zero. With its mean subtracted first, the uncentered fit has "
               "<i>d</i> = {uncentered.demeaned_components}.</p>\n");
}

static void add_identities(kpca_text *html, json_t *identities)
{
    json_t *centered = kpca_json_at(identities, "centered");
    json_t *uncentered = kpca_json_at(identities, "uncentered");
    kpca_text_add(html,
                  "<h2>Do the paper's identities hold?</h2>\n<p>They say that a component's "
                  "contribution to the target without its noise is the eigenvalue times a "
                  "coefficient. The residual is the largest gap between the two sides, over the "
                  "size of that target. It should be of the order that rounding "
                  "explains.</p>\n" KPCA_TABLE_HEAD
                  "<th></th><th>Centered, (30)</th><th>Uncentered, (20)</th>" KPCA_TABLE_BODY);
    add_row(html, "Residual", centered, uncentered, "{residual}");
    add_row(html, "What rounding alone explains", centered, uncentered, "{rounding_scale}");
    kpca_text_add(html, KPCA_TABLE_END);
}

static void add_fits(kpca_text *html, json_t *summary)
{
    static const char *const headings[] = {"Leave-one-out RMSE", "Test RMSE", "Wrong test labels"};
    const bool classifies = kpca_has(summary, "data.target.levels");
    const size_t columns = kpca_was_tested(summary) ? 2 + (size_t)classifies : 1;
    kpca_text_add(html, "<h2>How do other fits compare?</h2>\n" KPCA_TABLE_HEAD "<th>Fit</th>");
    for (size_t j = 0; j < columns; j++) {
        kpca_text_printf(html, "<th>%s</th>", headings[j]);
    }
    kpca_text_add(html, KPCA_TABLE_BODY);
    kpca_compared_fit fits[KPCA_MOST_FITS];
    const size_t count = kpca_list_fits(summary, fits);
    for (size_t i = 0; i < count; i++) {
        const double cells[] = {fits[i].loo_error, fits[i].test_error, fits[i].test_error_rate};
        kpca_text_add(html, i == 0 ? "<tr class=\"own\"><th>" : "<tr><th>");
        kpca_html_fill(html, summary, fits[i].label);
        kpca_text_add(html, "</th>");
        for (size_t j = 0; j < columns; j++) {
            kpca_text_add(html, "<td>");
            kpca_add_number(html, KPCA_HTML, cells[j], j == 2);
            kpca_text_add(html, "</td>");
        }
        kpca_text_add(html, "</tr>\n");
    }
    kpca_text_printf(
        html, KPCA_TABLE_END "<p class=\"aside\">Lower is better. %s%s%s</p>\n",
        kpca_leave_one_out_flatters(summary) ? "<b>Leave-one-out and the noise sd are too low for "
                                               "these data; quote the expected error.</b> "
                                             : "",
        classifies ? "RMSE is measured with the classes as −1 and +1. " : "",
        kpca_was_tested(summary) ? "The test rows took no part in any choice or fit."
                                 : "For an error on rows that take no part in any choice, add "
                                   "<code>--holdout 0.2</code> or <code>--test FILE</code>.");
}

static void add_variance(kpca_text *html, json_t *summary)
{
    enum {
        COMPONENTS_SHOWN = 5
    };
    json_t *variants[] = {kpca_json_at(summary, "centered"), kpca_json_at(summary, "uncentered")};
    kpca_text_add(html, "<h2>Explained variance</h2>\n" KPCA_TABLE_HEAD
                        "<th></th><th>Centered</th><th>Uncentered</th>" KPCA_TABLE_BODY);
    for (size_t i = 0; i <= COMPONENTS_SHOWN; i++) {
        const bool total = i == COMPONENTS_SHOWN;
        kpca_text_printf(
            html, total ? "<tr><th>All that are kept</th>" : "<tr><th>Component %zu</th>", i + 1);
        for (size_t v = 0; v < 2; v++) {
            kpca_text_add(html, "<td>");
            kpca_add_number(html, KPCA_HTML,
                            kpca_variance_share(variants[v], total ? 0 : i, total ? SIZE_MAX : 1),
                            true);
            kpca_text_add(html, "</td>");
        }
        kpca_text_add(html, "</tr>\n");
    }
    add_row(html, "Components kept", variants[0], variants[1], "{components}");
    add_row(html, "Components above rounding error", variants[0], variants[1], "{rank}");
    kpca_text_add(html, KPCA_TABLE_END);
}

void kpca_page_numbers(kpca_text *html, json_t *summary)
{
    if (kpca_target_count(summary) == 0) {
        add_variance(html, summary);
    } else if (kpca_target_count(summary) == 1) {
        add_fits(html, summary);
        add_dimensions(html, summary);
    }
    if (kpca_has(summary, "identities")) {
        add_identities(html, kpca_json_at(summary, "identities"));
    }
}
