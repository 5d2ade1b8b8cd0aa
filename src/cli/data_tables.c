#include "cli/data_sections.h"

enum {
    FIRST_COLUMN = 42,
    VARIANT_WIDTH = 30,
    ERROR_WIDTH = 15,
    NAME_LENGTH = 20,
    MOST_CLASSES_SHOWN = 10
};

static void add_short_name(kpca_text *text, size_t column, const json_t *name, size_t most)
{
    kpca_add_short_name(text, column, json_string_value(name), most);
}

static void add_confusion(kpca_text *text, json_t *classes, size_t count)
{
    const json_t *labels = kpca_json_at(classes, "labels");
    const size_t start = NAME_LENGTH + 4;
    const size_t width = kpca_min((KPCA_SCREEN_WIDTH - start - 6) / count, ERROR_WIDTH);
    kpca_text_add(text, "Class, predicted as");
    for (size_t j = 0; j < count; j++) {
        add_short_name(text, start + j * width, json_array_get(labels, j), width - 1);
    }
    kpca_add_cell(text, start + count * width, "recall\n");
    for (size_t i = 0; i < count; i++) {
        const json_t *row = json_array_get(kpca_json_at(classes, "confusion"), i);
        add_short_name(text, 2, json_array_get(labels, i), NAME_LENGTH);
        for (size_t j = 0; j < count; j++) {
            kpca_fill_cell(text, start + j * width, json_array_get(row, j), "{}");
        }
        kpca_fill_cell(text, start + count * width,
                       json_array_get(kpca_json_at(classes, "recall"), i), "{%}\n");
    }
    kpca_text_add(
        text,
        "  (rows that were left out; recall is the share of a class that got the right label)\n\n");
}

static void add_lowest_recall(kpca_text *text, json_t *classes, size_t count)
{
    const json_t *recall = kpca_json_at(classes, "recall");
    size_t lowest = 0;
    for (size_t k = 1; k < count; k++) {
        if (json_number_value(json_array_get(recall, k)) <
            json_number_value(json_array_get(recall, lowest))) {
            lowest = k;
        }
    }
    kpca_text words = {0};
    kpca_fill(&words, KPCA_PLAIN_TEXT, json_array_get(kpca_json_at(classes, "labels"), lowest),
              "the hardest is '{}', ");
    kpca_fill(&words, KPCA_PLAIN_TEXT, json_array_get(recall, lowest),
              "of which {%} get the right label (its recall); the summary has every class");
    kpca_add_built_field(text, "Classes", &words);
    kpca_text_add(text, "\n");
}

void kpca_add_class_table(kpca_text *text, json_t *summary)
{
    const size_t count = kpca_class_count(summary);
    if (count > MOST_CLASSES_SHOWN) {
        add_lowest_recall(text, kpca_json_at(summary, "classes"), count);
    } else if (count > 0) {
        add_confusion(text, kpca_json_at(summary, "classes"), count);
    }
}

static void add_side_by_side(kpca_text *text, const char *label, json_t *left, json_t *right,
                             const char *pattern)
{
    kpca_text_add(text, label);
    kpca_fill_cell(text, FIRST_COLUMN, left, pattern);
    if (json_is_object(right)) {
        kpca_fill_cell(text, FIRST_COLUMN + VARIANT_WIDTH, right, pattern);
    }
    kpca_text_add(text, "\n");
}

static void add_two_headings(kpca_text *text, const char *title, const char *left,
                             const char *right)
{
    kpca_text_add(text, title);
    kpca_add_cell(text, FIRST_COLUMN, "%s", left);
    if (right) {
        kpca_add_cell(text, FIRST_COLUMN + VARIANT_WIDTH, "%s", right);
    }
    kpca_text_add(text, "\n");
}

void kpca_add_dimension_table(kpca_text *text, json_t *summary)
{
    const bool best = kpca_is_best(summary);
    json_t *centered = kpca_json_at(summary, "centered");
    json_t *other = best ? NULL : kpca_json_at(summary, "uncentered");
    json_t *counterpart = best ? kpca_json_at(summary, "gaussian") : other;
    const char *kept = kpca_has(summary, "settings.components")
                           ? "  as given"
                           : "  relevant dimension, by leave-one-out";
    add_two_headings(text, "Components that carry the target", best ? "learned kernel" : "centered",
                     best ? "plain Gaussian" : "uncentered");
    add_side_by_side(text, kept, centered, counterpart,
                     best ? "{components}" : "{components} (the rank is {rank})");
    add_side_by_side(text, "  within one standard error of the best", centered, other,
                     "{components_low} to {components_high}");
    add_side_by_side(text, "  by the two-component estimate", centered, other,
                     "{components_two_component}");
    if (kpca_has(summary, "identities")) {
        add_side_by_side(text, "  residual of identities (30) and (20)",
                         kpca_json_at(summary, "identities.centered"),
                         best ? NULL : kpca_json_at(summary, "identities.uncentered"),
                         "{residual}");
        add_side_by_side(
            text, "  what rounding alone explains", kpca_json_at(summary, "identities.centered"),
            best ? NULL : kpca_json_at(summary, "identities.uncentered"), "{rounding_scale}");
    }
    if (kpca_class_count(summary) == 0) {
        add_side_by_side(text,
                         kpca_fits_logarithm(summary) ? "Noise sd, of the target's logarithm"
                                                      : "Noise sd, in the target's units",
                         centered, counterpart, "{noise_sd}");
        add_side_by_side(text, "  95% interval", centered, other,
                         kpca_has(centered, "noise_sd") ? "{noise_sd_low} to {noise_sd_high}"
                                                        : "-");
    }
    kpca_text_printf(text, "  (a component is a pattern in the inputs%s)\n\n",
                     kpca_class_count(summary) == 0
                         ? "; signal that the kernel cannot resolve counts as noise"
                         : "");
}

void kpca_add_error_table(kpca_text *text, json_t *summary)
{
    const bool classifies = kpca_class_count(summary) > 0;
    const size_t columns = kpca_was_tested(summary) ? 2 + (size_t)classifies : 1;
    static const char *const headings[] = {"leave-one-out", "test", "wrong test labels"};
    kpca_text_add(text, classifies ? "Fits compared (RMSE against -1 and +1)"
                                   : "Fits compared (RMSE; lower is better)");
    for (size_t j = 0; j < columns; j++) {
        kpca_add_cell(text, FIRST_COLUMN + j * ERROR_WIDTH, "%s", headings[j]);
    }
    kpca_compared_fit fits[KPCA_MOST_FITS];
    const size_t count = kpca_list_fits(summary, fits);
    for (size_t i = 0; i < count; i++) {
        const double cells[] = {fits[i].loo_error, fits[i].test_error, fits[i].test_error_rate};
        kpca_text_add(text, "\n");
        kpca_fill_cell(text, 2, summary, fits[i].label);
        for (size_t j = 0; j < columns; j++) {
            kpca_pad_to(text, FIRST_COLUMN + j * ERROR_WIDTH);
            kpca_add_number(text, KPCA_PLAIN_TEXT, cells[j], j == 2);
        }
    }
    if (kpca_leave_one_out_flatters(summary)) {
        kpca_text_add(text, "\n  (leave-one-out and the noise sd are too low for these data; quote "
                            "the expected error)");
    }
    kpca_text_add(text, "\n\n");
}

void kpca_add_target_table(kpca_text *text, json_t *summary)
{
    const size_t targets = kpca_target_count(summary);
    kpca_target_measure measures[KPCA_MOST_MEASURES];
    const size_t count = kpca_list_target_measures(summary, measures);
    const size_t start = NAME_LENGTH + 4;
    const size_t width = 12;
    kpca_text_add(text, "Target");
    for (size_t j = 0; j < count; j++) {
        kpca_add_cell(text, start + j * width, "%s", measures[j].heading);
    }
    for (size_t t = 0; t < kpca_min(targets, KPCA_MOST_TARGETS_SHOWN); t++) {
        json_t *figures = kpca_target_figures(summary, t);
        kpca_text_add(text, "\n");
        add_short_name(text, 2, kpca_json_at(kpca_target_column(summary, t), "name"), NAME_LENGTH);
        for (size_t j = 0; j < count; j++) {
            kpca_fill_cell(text, start + j * width, figures, measures[j].pattern);
        }
        kpca_text_add(text,
                      json_is_true(kpca_json_at(figures, "signal")) ? "" : "\n    no signal found");
    }
    if (targets > KPCA_MOST_TARGETS_SHOWN) {
        kpca_text_printf(text, "\n  and %zu more, in the summary",
                         targets - KPCA_MOST_TARGETS_SHOWN);
    }
    if (kpca_has(kpca_target_figures(summary, 0), "gaussian")) {
        kpca_text_add(
            text, "\n  (if Gaussian: the components that the plain Gaussian kernel would need)");
    }
    kpca_text_add(text, "\n\n");
    kpca_text words = {0};
    kpca_text_add(&words, "the error on new rows (RMSE, in each target's units), beside that of "
                          "guessing the mean; measured ");
    kpca_fill(&words, KPCA_PLAIN_TEXT, summary, kpca_error_source(summary));
    kpca_add_built_field(text, "Expected", &words);
}

static void add_shares(kpca_text *text, json_t *summary, const char *label, size_t first,
                       size_t count)
{
    kpca_text_add(text, label);
    size_t column = FIRST_COLUMN;
    for (size_t v = 0; v < 2; v++) {
        json_t *variant = kpca_json_at(summary, v == 0 ? "centered" : "uncentered");
        if (json_is_object(variant)) {
            kpca_pad_to(text, column);
            kpca_add_number(text, KPCA_PLAIN_TEXT, kpca_variance_share(variant, first, count),
                            true);
            column += VARIANT_WIDTH;
        }
    }
    kpca_text_add(text, "\n");
}

void kpca_add_variance_table(kpca_text *text, json_t *summary)
{
    const bool centered = kpca_has(summary, "centered");
    json_t *left = kpca_json_at(summary, centered ? "centered" : "uncentered");
    json_t *right = centered ? kpca_json_at(summary, "uncentered") : NULL;
    add_two_headings(text, "Components", centered ? "centered" : "uncentered",
                     json_is_object(right) ? "uncentered" : NULL);
    add_side_by_side(text, "  kept", left, right, "{components} (the rank is {rank})");
    kpca_text_add(text, "Explained variance\n");
    add_shares(text, summary, "  by component 1", 0, 1);
    add_shares(text, summary, "  by component 2", 1, 1);
    add_shares(text, summary, "  by component 3", 2, 1);
    add_shares(text, summary, "  by all that are kept", 0, SIZE_MAX);
    kpca_text_add(text, "  (shares of the variation between rows, as the kernel sees it)\n\n");
}
