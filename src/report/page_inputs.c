/* What the page says about the data that was read. */
#include "report/page_sections.h"

#include "report/escape.h"

enum {
    MOST_INPUTS_SHOWN = 60
};

static void add_widths(kpca_text *html, json_t *widths)
{
    size_t count = 0;
    kpca_text_add(html, "</dd>\n<dt>Kernel widths</dt><dd>");
    for (void *at = json_object_iter(widths); at && count < MOST_INPUTS_SHOWN;
         at = json_object_iter_next(widths, at)) {
        kpca_text_add(html, count++ > 0 ? ", " : "");
        kpca_add_html(html, json_object_iter_key(at));
        kpca_html_fill(html, json_object_iter_value(at), " ({})");
    }
    kpca_text_add(html, count < json_object_size(widths) ? " and more" : "");
    kpca_text_add(
        html, ". A wide one means that an input's effect is smooth or none, not that it is small.");
}

static void add_targets(kpca_text *html, json_t *summary)
{
    const size_t targets = kpca_target_count(summary);
    const json_t *classes = kpca_json_at(summary, "data.target.levels");
    kpca_text_printf(html, "</dd>\n<dt>%s</dt><dd>%s", targets > 1 ? "Targets" : "Target",
                     targets == 0 ? "none" : "");
    for (size_t t = 0; t < targets; t++) {
        kpca_html_fill(html, kpca_target_column(summary, t), t == 0 ? "{name}" : ", {name}");
    }
    if (json_array_size(classes) == 2) {
        kpca_html_fill(html, json_array_get(classes, 0), ": two classes, “{}” as −1");
        kpca_html_fill(html, json_array_get(classes, 1), " and “{}” as +1");
    } else if (classes) {
        kpca_text_printf(html, ": %zu classes", json_array_size(classes));
    }
    kpca_text_add(html, kpca_fits_logarithm(summary) ? "; fitted as a logarithm" : "");
}

static void add_input_names(kpca_text *html, json_t *summary)
{
    const json_t *inputs = kpca_json_at(summary, "data.inputs");
    const size_t count = json_array_size(inputs);
    for (size_t j = 0; j < kpca_min(count, MOST_INPUTS_SHOWN); j++) {
        json_t *input = json_array_get(inputs, j);
        const size_t levels = json_array_size(kpca_json_at(input, "levels"));
        kpca_html_fill(html, input, j == 0 ? "{name}" : ", {name}");
        if (levels > 0) {
            kpca_text_printf(html, " (%zu categories)", levels);
        } else if (kpca_says(input, "kind", "date")) {
            kpca_text_add(html, " (a date or time)");
        }
    }
    if (count > MOST_INPUTS_SHOWN) {
        kpca_text_printf(html, " and %zu more", count - MOST_INPUTS_SHOWN);
    }
    kpca_text_add(html, json_is_true(kpca_json_at(summary, "settings.standardize"))
                            ? "; standardized, so widths are in standard deviations"
                            : "; in their own units");
}

void kpca_page_inputs(kpca_text *html, json_t *summary)
{
    kpca_html_fill(html, summary,
                   "<h2>What was read</h2>\n<dl>\n<dt>Rows</dt><dd>{data.rows} in {data.file}; "
                   "{n} were fitted");
    if (json_is_string(kpca_json_at(summary, "settings.test"))) {
        kpca_html_fill(html, summary, ", and {n_test} of {settings.test} tested");
    } else if (kpca_json_number_at(summary, "n_test") > 0) {
        kpca_html_fill(html, summary, ", and {n_test} held out to test");
    }
    add_targets(html, summary);
    kpca_text_add(html, "</dd>\n<dt>Inputs</dt><dd>");
    if (kpca_says(summary, "kernel", "precomputed")) {
        kpca_html_fill(html, summary, "a {n} × {n} kernel matrix");
    } else {
        add_input_names(html, summary);
    }
    if (kpca_has(summary, "column_widths")) {
        add_widths(html, kpca_json_at(summary, "column_widths"));
    }
    kpca_html_fill(html, summary, "</dd>\n<dt>Solver</dt><dd>{solver}");
    if (kpca_json_at(summary, "missing_trace")) {
        kpca_html_fill(html, summary,
                       ", at rank {low_rank}; the share of the trace that is missing is "
                       "{missing_trace}");
    }
    kpca_text_add(html, "</dd>\n</dl>\n");
}
