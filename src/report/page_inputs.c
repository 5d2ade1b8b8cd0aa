/* What the page says about the data: what was read, and which inputs matter. */
#include "report/page_sections.h"

#include "base/matrix.h"
#include "base/memory.h"
#include "report/escape.h"

#include <string.h>

enum {
    MOST_INPUTS_SHOWN = 60
};

typedef struct {
    const char *name;
    double width;
    size_t position;
} input_width;

static int narrowest_first(const void *left, const void *right)
{
    const input_width *a = left;
    const input_width *b = right;
    if (a->width != b->width) {
        return a->width < b->width ? -1 : 1;
    }
    return (a->position > b->position) - (a->position < b->position);
}

static void add_width_rows(kpca_text *html, const input_width *inputs, size_t count)
{
    for (size_t j = 0; j < kpca_min(count, MOST_INPUTS_SHOWN); j++) {
        kpca_text_add(html, "<tr><th>");
        kpca_add_html(html, inputs[j].name);
        kpca_text_add(html, "</th><td>");
        kpca_html_number(html, inputs[j].width);
        kpca_text_printf(html,
                         "</td><td class=\"bar\"><div style=\"width:%.0f%%\"></div></td></tr>\n",
                         100 * inputs[0].width / inputs[j].width);
    }
    if (count > MOST_INPUTS_SHOWN) {
        kpca_text_printf(html, "<tr><th>and %zu wider ones</th></tr>\n", count - MOST_INPUTS_SHOWN);
    }
}

static void add_widths(kpca_text *html, json_t *widths)
{
    input_width *inputs = kpca_alloc(json_object_size(widths), sizeof *inputs);
    if (!inputs) {
        html->failed = true;
        return;
    }
    size_t count = 0;
    for (void *at = json_object_iter(widths); at; at = json_object_iter_next(widths, at), count++) {
        inputs[count] = (input_width){json_object_iter_key(at),
                                      json_number_value(json_object_iter_value(at)), count};
    }
    qsort(inputs, count, sizeof *inputs, narrowest_first);
    kpca_text_add(html, "<h2>Which inputs matter?</h2>\n<p>Each input got a width of its own. The "
                        "narrower it is, the faster the target changes with that input. An input "
                        "with a short bar has a smooth effect, or none.</p>\n"
                        "<div class=\"scroll\"><table>\n<thead><tr><th>Input</th><th>Width</th>"
                        "<th>1 / width</th></tr></thead>\n<tbody>\n");
    add_width_rows(html, inputs, count);
    kpca_text_add(html, "</tbody></table></div>\n");
    free(inputs);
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
        } else if (strcmp(kpca_json_string_at(input, "kind"), "date") == 0) {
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

static void add_what_was_read(kpca_text *html, json_t *summary)
{
    kpca_html_fill(html, summary,
                   "<h2>What was read</h2>\n<dl>\n<dt>Rows</dt><dd>{data.rows} in {data.file}; "
                   "{n} were fitted");
    if (json_is_string(kpca_json_at(summary, "settings.test"))) {
        kpca_html_fill(html, summary, ", and {n_test} of {settings.test} tested");
    } else if (kpca_json_number_at(summary, "n_test") > 0) {
        kpca_html_fill(html, summary, ", and {n_test} held out to test");
    }
    kpca_html_fill(html, summary, "</dd>\n<dt>Target</dt><dd>{data.target.name}");
    if (kpca_page_classifies(summary)) {
        const json_t *classes = kpca_json_at(summary, "data.target.levels");
        kpca_html_fill(html, json_array_get(classes, 0), ": two classes, “{}” as −1");
        kpca_html_fill(html, json_array_get(classes, 1), " and “{}” as +1");
    }
    kpca_text_add(html, "</dd>\n<dt>Inputs</dt><dd>");
    if (strcmp(kpca_json_string_at(summary, "kernel"), "precomputed") == 0) {
        kpca_html_fill(html, summary, "a {n} × {n} kernel matrix");
    } else {
        add_input_names(html, summary);
    }
    kpca_html_fill(html, summary, "</dd>\n<dt>Solver</dt><dd>{solver}");
    if (kpca_json_at(summary, "missing_trace")) {
        kpca_html_fill(html, summary,
                       ", at rank {low_rank}; the share of the trace that is missing is "
                       "{missing_trace}");
    }
    kpca_text_add(html, "</dd>\n</dl>\n");
}

void kpca_page_inputs(kpca_text *html, json_t *summary)
{
    json_t *widths = kpca_json_at(summary, "column_widths");
    if (widths) {
        add_widths(html, widths);
    }
    add_what_was_read(html, summary);
}
