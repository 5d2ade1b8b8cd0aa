/* What the model learned, and where it fails: the classes, the inputs that matter, the
 * worst rows. */
#include "report/page_sections.h"

enum {
    MOST_CLASSES_SHOWN = 30,
    MOST_INPUTS_SHOWN = 15,
    MOST_INPUTS_FOR_EACH_TARGET = 5,
    MOST_TARGETS_SHOWN = 30
};

static void add_confusion(kpca_text *html, const json_t *labels, json_t *results)
{
    const size_t count = json_array_size(labels);
    const bool by_class = count <= MOST_CLASSES_SHOWN;
    kpca_text_add(html, by_class ? KPCA_TABLE_HEAD "<th>Class, predicted as</th>"
                                 : KPCA_TABLE_HEAD "<th>Class</th>");
    for (size_t j = 0; by_class && j < count; j++) {
        kpca_html_fill(html, json_array_get(labels, j), "<th>{}</th>");
    }
    kpca_text_add(html, "<th>Recall</th>" KPCA_TABLE_BODY);
    for (size_t i = 0; i < count; i++) {
        const json_t *row = json_array_get(kpca_json_at(results, "confusion"), i);
        kpca_html_fill(html, json_array_get(labels, i), "<tr><th>{}</th>");
        for (size_t j = 0; by_class && j < count; j++) {
            json_t *rows = json_array_get(row, j);
            const char *mistake = json_number_value(rows) > 0 ? "<td class=\"wrong\">{}</td>"
                                                              : "<td class=\"none\">{}</td>";
            kpca_html_fill(html, rows, i == j ? "<td class=\"right\">{}</td>" : mistake);
        }
        kpca_html_fill(html, json_array_get(kpca_json_at(results, "recall"), i),
                       "<td>{%}</td></tr>\n");
    }
    kpca_text_add(html, KPCA_TABLE_END);
}

static void add_classes(kpca_text *html, json_t *summary)
{
    const json_t *labels = kpca_json_at(summary, "classes.labels");
    kpca_text_add(html,
                  "<h2>Which classes get confused?</h2>\n<p>The labels that rows got when they "
                  "were left out of the fit. Recall is the share of a class that got the right "
                  "one.</p>\n");
    add_confusion(html, labels, kpca_json_at(summary, "classes"));
    if (kpca_has(summary, "classes.test")) {
        kpca_text_add(html, "<p>The same for the test rows:</p>\n");
        add_confusion(html, labels, kpca_json_at(summary, "classes.test"));
    }
}

static void add_importance_table(kpca_text *html, json_t *summary, size_t t, size_t most)
{
    kpca_ranked_input leading[MOST_INPUTS_SHOWN];
    const size_t count = kpca_rank_inputs(summary, t, leading, most);
    kpca_text_add(html,
                  KPCA_TABLE_HEAD "<th>Input</th><th>Rise in error</th><th></th>" KPCA_TABLE_BODY);
    for (size_t j = 0; j < kpca_min(count, most); j++) {
        kpca_text_add(html, "<tr><th>");
        kpca_add_input_name(html, KPCA_HTML, &leading[j]);
        kpca_text_add(html, "</th><td>");
        kpca_add_number(html, KPCA_HTML, leading[j].rise, kpca_class_count(summary) > 0);
        kpca_text_add(html, "</td>");
        kpca_html_bar(html, leading[0].rise > 0 ? leading[j].rise / leading[0].rise : 0);
        kpca_text_add(html, "</tr>\n");
    }
    kpca_text_add(html, KPCA_TABLE_END);
    if (count > most) {
        kpca_text_printf(html, "<p class=\"aside\">The other %zu are in importance.csv.</p>\n",
                         count - most);
    }
}

static void add_worst_rows(kpca_text *html, json_t *summary, size_t t, size_t most)
{
    const json_t *rows = kpca_json_at(kpca_target_figures(summary, t), "worst_rows");
    kpca_text_add(html, KPCA_TABLE_HEAD
                  "<th>Line in the file</th><th>Observed</th><th>Predicted</th>" KPCA_TABLE_BODY);
    for (size_t i = 0; i < kpca_min(json_array_size(rows), most); i++) {
        kpca_html_fill(html, json_array_get(rows, i),
                       "<tr><th>{line}</th><td>{target}</td><td>{prediction}</td></tr>\n");
    }
    kpca_text_add(html, KPCA_TABLE_END);
}

static void add_for_each_target(kpca_text *html, json_t *summary,
                                void (*add_table)(kpca_text *html, json_t *summary, size_t t,
                                                  size_t most))
{
    const size_t targets = kpca_target_count(summary);
    if (targets == 1) {
        add_table(html, summary, 0, MOST_INPUTS_SHOWN);
        return;
    }
    kpca_text_add(html, "<div class=\"figures\">\n");
    for (size_t t = 0; t < kpca_min(targets, MOST_TARGETS_SHOWN); t++) {
        kpca_html_fill(html, kpca_target_column(summary, t), "<div><h3>{name}</h3>\n");
        add_table(html, summary, t, MOST_INPUTS_FOR_EACH_TARGET);
        kpca_text_add(html, "</div>\n");
    }
    kpca_text_add(html, "</div>\n");
}

void kpca_page_learned(kpca_text *html, json_t *summary)
{
    json_t *first = kpca_target_figures(summary, 0);
    if (kpca_class_count(summary) > 0) {
        add_classes(html, summary);
    }
    if (json_object_size(kpca_json_at(first, "importance")) > 1) {
        kpca_text_add(html, "<h2>Which inputs matter?</h2>\n<p>How much the error on rows left out "
                            "rises when an input's values are shuffled among them. An input near 0 "
                            "is of no use to the model, or other inputs can stand in for it. "
                            "Neighbours that move together are shuffled together.</p>\n");
        add_for_each_target(html, summary, add_importance_table);
    }
    if (json_array_size(kpca_json_at(first, "worst_rows")) > 0) {
        kpca_text_add(html,
                      "<h2>Which rows fit worst?</h2>\n<p>Each was predicted while it was left "
                      "out. If one is far worse than the rest, check it for a slip in the "
                      "data.</p>\n");
        add_for_each_target(html, summary, add_worst_rows);
    }
}
