#include "report/figure_data.h"

#include "report/csv.h"
#include "report/escape.h"
#include "report/findings.h"

#include <string.h>

enum {
    MOST_PANELS = 12, /* The targets that a figure shows, as in scripts/figures/panels.gpi. */
    MOST_LEVELS = 20  /* The levels of an input that are named on an axis. */
};

/* A mark is named for its path, with "_" for ".". With several targets it ends in the number. */
static void write_target_marks(FILE *out, json_t *summary, size_t t)
{
    static const char *const paths[] = {
        "uncentered.rank",         "uncentered.rank_threshold", "uncentered.components",
        "uncentered.loo_error",    "uncentered.noise_sd",       "centered.rank",
        "centered.rank_threshold", "centered.components",       "centered.loo_error",
        "centered.noise_sd",       "ridge.loo_error",           "gaussian.components",
        "gaussian.noise_sd"};
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        char name[64];
        const int dot = (int)strcspn(paths[i], ".");
        const int length =
            snprintf(name, sizeof name, "%.*s_%s", dot, paths[i], paths[i] + dot + 1);
        if (kpca_target_count(summary) > 1) {
            (void)snprintf(name + length, sizeof name - (size_t)length, "_%zu", t + 1);
        }
        kpca_csv_mark(out, NULL, name,
                      kpca_json_number_at(kpca_target_figures(summary, t), paths[i]));
    }
}

bool kpca_write_marks(FILE *out, json_t *summary)
{
    const size_t targets = kpca_target_count(summary);
    const json_t *inputs = kpca_json_at(summary, "data.inputs");
    kpca_csv_mark(out, NULL, "n", kpca_json_number_at(summary, "n"));
    for (size_t t = 0; t < kpca_min(kpca_max(targets, 1), MOST_PANELS); t++) {
        write_target_marks(out, summary, t);
    }
    kpca_csv_mark(out, NULL, "n_test", kpca_json_number_at(summary, "n_test"));
    kpca_csv_mark(out, NULL, "sigma", kpca_json_number_at(summary, "sigma"));
    kpca_csv_mark(out, NULL, "per_column", kpca_has(summary, "column_widths"));
    kpca_csv_mark(out, NULL, "two_classes", kpca_class_count(summary) == 2);
    kpca_csv_mark(out, NULL, "x_is_date", kpca_says(json_array_get(inputs, 0), "kind", "date"));
    kpca_csv_mark(out, NULL, "targets", (double)targets);
    kpca_csv_mark(out, NULL, "classes", (double)kpca_class_count(summary));
    kpca_csv_mark(out, NULL, "inputs", (double)json_array_size(inputs));
    kpca_csv_mark(out, NULL, "best", kpca_is_best(summary));
    kpca_csv_mark(out, NULL, "log_target", kpca_fits_logarithm(summary));
    kpca_csv_mark(out, NULL, "importance_curve", kpca_importance_is_curve(summary));
    kpca_csv_mark(out, NULL, "signal_given", kpca_has(summary, "settings.signal"));
    kpca_csv_mark(out, NULL, "color", kpca_has(summary, "data.color"));
    kpca_csv_mark(out, NULL, "color_levels",
                  (double)json_array_size(kpca_json_at(summary, "data.color.levels")));
    return true;
}

/* gnuplot reads octal escapes in a field, but not doubled quotes. With these, the field needs no
 * quotes, and is no formula to a spreadsheet. */
static void add_label(kpca_text *rows, const char *kind, size_t number, const json_t *name)
{
    kpca_text label = {0};
    kpca_add_figure_label(&label, json_string_value(name), KPCA_COLUMN_LABEL_LENGTH);
    kpca_text_printf(rows, "%s,%zu,", kind, number);
    for (size_t i = 0; i < label.length; i++) {
        const bool special = strchr(i == 0 ? ",\"\\=+-@ " : ",\"\\", label.data[i]) != NULL;
        kpca_text_printf(rows, special ? "\\0%03o" : "%c", label.data[i]);
    }
    kpca_text_add(rows, "\n");
    rows->failed = rows->failed || label.failed;
    kpca_text_free(&label);
}

static void add_levels(kpca_text *rows, const char *kind, const json_t *column, size_t most)
{
    const json_t *levels = json_object_get(column, "levels");
    for (size_t k = 0; k < kpca_min(json_array_size(levels), most); k++) {
        add_label(rows, kind, k + 1, json_array_get(levels, k));
    }
}

bool kpca_write_labels(FILE *out, json_t *summary)
{
    kpca_text rows = {0};
    for (size_t t = 0; t < kpca_target_count(summary); t++) {
        add_label(&rows, "target", t + 1, json_object_get(kpca_target_column(summary, t), "name"));
    }
    add_levels(&rows, "class", kpca_target_column(summary, 0), SIZE_MAX);
    if (kpca_has(summary, "data.color")) {
        add_label(&rows, "color", 1, kpca_json_at(summary, "data.color.name"));
        add_levels(&rows, "color_level", kpca_json_at(summary, "data.color"), SIZE_MAX);
    }
    const json_t *inputs = kpca_json_at(summary, "data.inputs");
    for (size_t j = 0; j < json_array_size(inputs); j++) {
        json_t *input = json_array_get(inputs, j);
        char kind[48];
        add_label(&rows, "input", j + 1, json_object_get(input, "name"));
        if (!kpca_says(input, "kind", "number")) {
            add_label(&rows, "input_kind", j + 1, json_object_get(input, "kind"));
        }
        (void)snprintf(kind, sizeof kind, "input_%zu_level", j + 1);
        add_levels(&rows, kind, input, MOST_LEVELS);
    }
    const bool whole = !rows.failed;
    (void)fputs(rows.data ? rows.data : "", out);
    kpca_text_free(&rows);
    return whole;
}

static double entry(const json_t *array, size_t i)
{
    return kpca_number_in(json_array_get(array, i));
}

bool kpca_write_confusion(FILE *out, json_t *summary)
{
    const json_t *left_out = kpca_json_at(summary, "classes.confusion");
    const json_t *test = kpca_json_at(summary, "classes.test.confusion");
    for (size_t i = 0; i < kpca_class_count(summary); i++) {
        for (size_t j = 0; j < kpca_class_count(summary); j++) {
            KPCA_CSV_ROW(out, (double)i, (double)j, entry(json_array_get(left_out, i), j),
                         entry(json_array_get(test, i), j));
        }
    }
    return true;
}

bool kpca_write_explained_variance(FILE *out, json_t *summary)
{
    const json_t *u = kpca_json_at(summary, "uncentered.explained_variance");
    const json_t *c = kpca_json_at(summary, "centered.explained_variance");
    for (size_t i = 0; i < kpca_max(json_array_size(u), json_array_size(c)); i++) {
        KPCA_CSV_ROW(out, (double)i + 1, entry(u, i), entry(c, i));
    }
    return true;
}
