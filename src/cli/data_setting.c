#include "cli/data_sections.h"

#include "cli/solver_line.h"
#include "csv/wording.h"

#include <stdio.h>

static size_t count_at(json_t *summary, const char *path)
{
    return (size_t)json_number_value(kpca_json_at(summary, path));
}

static void add_rows(kpca_text *text, json_t *summary)
{
    const bool test_file = kpca_has(summary, "settings.test");
    const size_t rows = count_at(summary, "data.rows");
    const size_t fitted = count_at(summary, "n");
    const size_t tested = count_at(summary, "n_test");
    const size_t held_out = test_file ? 0 : tested;

    kpca_listing parts = {0};
    kpca_listing_add(&parts, "%zu to fit", fitted);
    if (held_out > 0) {
        kpca_listing_add(&parts,
                         json_is_true(kpca_json_at(summary, "settings.ordered"))
                             ? "the last %zu held out"
                             : "%zu held out at random",
                         held_out);
    }
    if (rows > fitted + held_out) {
        kpca_listing_add(&parts, "%zu dropped for missing values", rows - fitted - held_out);
    }
    kpca_add_field(text, "Data", "%s: %zu rows%s%s",
                   kpca_file_name(kpca_json_string_at(summary, "data.file")).text, rows,
                   parts.count > 1 ? "; " : "", parts.count > 1 ? parts.text : "");
    if (test_file) {
        kpca_add_field(text, "Test", "%s: %s",
                       kpca_file_name(kpca_json_string_at(summary, "settings.test")).text,
                       kpca_counted(tested, "row").text);
    }
    if (kpca_has(summary, "settings.group") && kpca_has(summary, "groups")) {
        kpca_fill_field(text, "Groups", summary,
                        "{groups}, by column {settings.group}; the rows of a group are always left "
                        "out together");
    }
}

static void add_classes(kpca_text *text, json_t *target)
{
    const char *name = kpca_json_string_at(target, "name");
    const json_t *levels = kpca_json_at(target, "levels");
    const size_t count = json_array_size(levels);
    kpca_listing labels = {0};
    for (size_t k = 0; k < count; k++) {
        static const char *const codes[] = {" as -1", " as +1"};
        kpca_listing_add(&labels, "%s%s",
                         kpca_quoted(json_string_value(json_array_get(levels, k))).text,
                         count == 2 ? codes[k] : "");
    }
    kpca_add_field(text, "Target", "%.200s: %zu classes, %s", name, count, labels.text);
}

static void add_targets(kpca_text *text, json_t *summary)
{
    const size_t count = kpca_target_count(summary);
    if (count == 0) {
        kpca_add_field(text, "Target", "none: the components only describe the inputs");
        return;
    }
    if (kpca_class_count(summary) > 0) {
        add_classes(text, kpca_target_column(summary, 0));
        return;
    }
    kpca_listing names = {0};
    for (size_t t = 0; t < count; t++) {
        json_t *target = kpca_target_column(summary, t);
        kpca_listing_add(&names, "%.200s%s", kpca_json_string_at(target, "name"),
                         kpca_says(target, "kind", "date") ? " (a date or time, in seconds)" : "");
    }
    kpca_add_field(text, count > 1 ? "Targets" : "Target", "%s%s", names.text,
                   json_is_true(kpca_json_at(summary, "settings.log_target"))
                       ? "; fitted as a logarithm"
                       : "");
}

static void add_inputs(kpca_text *text, json_t *summary)
{
    if (kpca_says(summary, "kernel", "precomputed")) {
        kpca_fill_field(text, "Inputs", summary, "a {n} x {n} kernel matrix");
        return;
    }
    const json_t *inputs = kpca_json_at(summary, "data.inputs");
    kpca_listing names = {0};
    for (size_t j = 0; j < json_array_size(inputs); j++) {
        json_t *input = json_array_get(inputs, j);
        const char *name = kpca_json_string_at(input, "name");
        if (kpca_says(input, "kind", "category")) {
            kpca_listing_add(&names, "%s (%zu categories)", name,
                             json_array_size(kpca_json_at(input, "levels")));
        } else {
            kpca_listing_add(&names, "%s%s", name,
                             kpca_says(input, "kind", "date") ? " (date or time)" : "");
        }
    }
    const size_t used = names.count + kpca_target_count(summary) +
                        kpca_has(summary, "settings.signal") + kpca_has(summary, "settings.group") +
                        kpca_has(summary, "settings.color");
    const size_t columns = count_at(summary, "data.columns");
    char left_out[64] = "";
    if (columns > used) {
        (void)snprintf(left_out, sizeof left_out, "; %.32s left out",
                       kpca_counted(columns - used, "column").text);
    }
    const bool standardized = json_is_true(kpca_json_at(summary, "settings.standardize"));
    kpca_add_field(text, "Inputs", "%zu, %s: %s%s", names.count,
                   standardized ? "standardized" : "in their own units", names.text, left_out);
}

static void add_column_widths(kpca_text *text, json_t *summary)
{
    json_t *widths = kpca_json_at(summary, "column_widths");
    kpca_listing list = {0};
    for (void *at = json_object_iter(widths); at; at = json_object_iter_next(widths, at)) {
        kpca_listing_add(&list, "%s (%.3g)", json_object_iter_key(at),
                         json_number_value(json_object_iter_value(at)));
    }
    kpca_add_field(text, "Kernel", "%s, with a width learned for each input: %s",
                   kpca_json_string_at(summary, "kernel"), list.text);
}

static const char *width_origin(json_t *summary)
{
    if (json_is_number(kpca_json_at(summary, "settings.sigma"))) {
        return "as given";
    }
    if (kpca_target_count(summary) == 0) {
        return "the median distance between rows";
    }
    return "chosen for the least error on rows left out";
}

static void add_kernel(kpca_text *text, json_t *summary)
{
    kpca_text words = {0};
    if (kpca_is_best(summary)) {
        kpca_text_add(&words, "chosen by --best. ");
        kpca_add_best_choices(&words, KPCA_PLAIN_TEXT, summary);
    } else if (kpca_has(summary, "column_widths")) {
        add_column_widths(text, summary);
        return;
    } else if (kpca_has(summary, "sigma")) {
        kpca_fill(&words, KPCA_PLAIN_TEXT, summary,
                  kpca_has(summary, "gamma") ? "{kernel}, sigma {sigma} (gamma {gamma}), "
                                             : "{kernel}, sigma {sigma}, ");
        kpca_text_add(&words, width_origin(summary));
    } else {
        kpca_fill(&words, KPCA_PLAIN_TEXT, summary,
                  kpca_has(summary, "settings.degree")
                      ? "{kernel}, degree {settings.degree}, offset {settings.offset}"
                      : "{kernel}");
    }
    kpca_add_built_field(text, "Kernel", &words);
}

void kpca_add_data_setting(kpca_text *text, json_t *summary)
{
    add_rows(text, summary);
    add_targets(text, summary);
    add_inputs(text, summary);
    add_kernel(text, summary);

    /* The predictions of --best need no solver for the components. */
    if (kpca_has(summary, "solver") &&
        !(kpca_is_best(summary) && kpca_says(summary, "command", "fit"))) {
        kpca_add_summary_solver_line(text, summary);
    }
    kpca_text_add(text, "\n");
}
