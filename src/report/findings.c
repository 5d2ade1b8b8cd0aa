#include "report/findings.h"

#include "report/escape.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

size_t kpca_target_count(json_t *summary)
{
    return json_array_size(kpca_json_at(summary, "data.targets"));
}

json_t *kpca_target_column(json_t *summary, size_t t)
{
    return json_array_get(kpca_json_at(summary, "data.targets"), t);
}

json_t *kpca_target_figures(json_t *summary, size_t t)
{
    if (kpca_target_count(summary) < 2) {
        return summary;
    }
    return json_object_get(json_object_get(summary, "targets"),
                           kpca_json_string_at(kpca_target_column(summary, t), "name"));
}

size_t kpca_class_count(json_t *summary)
{
    return json_array_size(kpca_json_at(summary, "classes.labels"));
}

bool kpca_has(json_t *object, const char *path)
{
    const json_t *value = kpca_json_at(object, path);
    return value && !json_is_null(value);
}

bool kpca_says(json_t *object, const char *path, const char *value)
{
    return strcmp(kpca_json_string_at(object, path), value) == 0;
}

bool kpca_fits_logarithm(json_t *summary)
{
    return json_is_true(kpca_json_at(summary, "settings.log_target")) ||
           json_is_true(kpca_json_at(kpca_target_figures(summary, 0), "best.log_target"));
}

double kpca_variance_share(json_t *variant, size_t first, size_t count)
{
    const json_t *shares = json_object_get(variant, "explained_variance");
    double sum = first < json_array_size(shares) ? 0 : NAN;
    for (size_t i = first; i < json_array_size(shares) && i - first < count; i++) {
        sum += json_number_value(json_array_get(shares, i));
    }
    return sum;
}

const char *kpca_error_source(json_t *summary)
{
    const bool grouped = kpca_has(summary, "settings.group");
    if (kpca_says(summary, "expected_error_by", "groups")) {
        return grouped ? "by leaving out each group of rows (column {settings.group}) in turn"
                       : "by leaving out each row together with its near-copies";
    }
    if (kpca_says(summary, "expected_error_by", "folds")) {
        return grouped ? "by repeating the whole fit on {folds} folds, each of whole groups "
                         "(column {settings.group})"
                       : "by repeating the whole fit on {folds} folds, with a part of the rows "
                         "left out of each";
    }
    if (kpca_says(summary, "expected_error_by", "forward")) {
        return "forward in time, by predicting later rows from earlier ones";
    }
    return "by leave-one-out, which predicts each row from all the others";
}

static const char *view_sentence(json_t *best)
{
    if (kpca_says(best, "view", "warped")) {
        return " Skewed inputs were first made more symmetric.";
    }
    if (kpca_says(best, "view", "axes")) {
        return " The inputs were first condensed to their main directions of variation.";
    }
    return "";
}

void kpca_add_best_choices(kpca_text *text, kpca_markup markup, json_t *summary)
{
    json_t *best = kpca_json_at(kpca_target_figures(summary, 0), "best");
    const double rough = kpca_json_number_at(best, "rough_weight");
    const char *detail = rough < 0.3 ? "a little" : "much";
    kpca_text_printf(text,
                     "It learned how much each input counts. The fit is a smooth trend plus %s "
                     "local detail (weight %.2g against the trend's 1).",
                     rough < 0.01 ? "almost no" : detail, rough);
    kpca_text_add(text, view_sentence(best));
    if (json_is_true(kpca_json_at(best, "log_target"))) {
        kpca_text_add(text, " It fits the target's logarithm.");
    }
    if (kpca_json_number_at(best, "leaves") > 1) {
        kpca_fill(text, markup, best,
                  " The rows were split into {leaves} overlapping regions (leaves), each with a "
                  "fit of its own.");
    }
}

static json_t *value_of(json_t *summary, const char *prefix, const char *key)
{
    char path[64];
    (void)snprintf(path, sizeof path, "%s%s", prefix, key);
    return kpca_json_at(summary, path);
}

static double number_of(json_t *summary, const char *prefix, const char *key)
{
    return kpca_number_in(value_of(summary, prefix, key));
}

static const char *ridge_label(json_t *summary)
{
    const bool one_width = kpca_has(summary, "ridge.sigma") && !kpca_has(summary, "column_widths");
    return one_width ? "ridge, rho {ridge.rho}, sigma {ridge.sigma}" : "ridge, rho {ridge.rho}";
}

size_t kpca_list_fits(json_t *summary, kpca_compared_fit fits[KPCA_MOST_FITS])
{
    const bool best = kpca_is_best(summary);
    const bool all = kpca_says(summary, "command", "analyze") && !best;
    const bool ridge = kpca_says(summary, "settings.estimator", "ridge") && !best;
    const bool uncentered = kpca_json_number_at(summary, "settings.uncentered") == 1;
    const bool truncated = !best && !ridge;
    const struct {
        bool shown;
        const char *prefix, *label;
    } rows[KPCA_MOST_FITS] = {
        {best, "best.", "learned kernel (--best)"},
        {best, "gaussian.", "plain Gaussian, {gaussian.components component}"},
        {truncated && !uncentered, "centered.", "centered, {centered.components component}"},
        {all || (truncated && uncentered), "uncentered.",
         "uncentered, {uncentered.components component}"},
        {all && kpca_class_count(summary) <= 2 && !kpca_fits_logarithm(summary),
         "uncentered.demeaned_",
         "uncentered on y - mean, {uncentered.demeaned_components component}"},
        {all || ridge, "ridge.", ridge_label(summary)},
        {!kpca_says(summary, "kernel", "precomputed"), "linear.", "linear regression"},
        {true, "mean.", "the mean alone"},
    };
    size_t count = 0;
    for (size_t i = 0; i < KPCA_MOST_FITS; i++) {
        const char *prefix = rows[i].prefix;
        if (rows[i].shown && value_of(summary, prefix, "loo_error")) {
            fits[count++] =
                (kpca_compared_fit){rows[i].label, number_of(summary, prefix, "loo_error"),
                                    number_of(summary, prefix, "test_error"),
                                    number_of(summary, prefix, "test_error_rate")};
        }
    }
    return count;
}

bool kpca_leave_one_out_flatters(json_t *summary)
{
    kpca_compared_fit fits[KPCA_MOST_FITS];
    return kpca_list_fits(summary, fits) > 0 && kpca_class_count(summary) == 0 &&
           kpca_json_number_at(summary, "expected_error") > 1.2 * fits[0].loo_error;
}

size_t kpca_list_target_measures(json_t *summary, kpca_target_measure measures[KPCA_MOST_MEASURES])
{
    json_t *first = kpca_target_figures(summary, 0);
    const bool uncentered = kpca_json_number_at(summary, "settings.uncentered") == 1;
    size_t count = 0;
    measures[count++] = (kpca_target_measure){"expected", "{expected_error}"};
    measures[count++] = (kpca_target_measure){"mean alone", "{mean_expected_error}"};
    measures[count++] = (kpca_target_measure){"R2", "{expected_r2}"};
    if (kpca_was_tested(summary)) {
        measures[count++] = (kpca_target_measure){"test error", "{test_error}"};
    }
    if (kpca_has(first, uncentered ? "uncentered" : "centered")) {
        measures[count++] = (kpca_target_measure){
            "components", uncentered ? "{uncentered.components}" : "{centered.components}"};
    }
    if (kpca_has(first, "gaussian")) {
        measures[count++] = (kpca_target_measure){"if Gaussian", "{gaussian.components}"};
    } else if (kpca_has(first, "centered") && !kpca_is_best(summary)) {
        measures[count++] = (kpca_target_measure){"noise sd", "{centered.noise_sd}"};
    }
    return count;
}

static void insert_by_rise(kpca_ranked_input *leading, size_t most, size_t count,
                           kpca_ranked_input input)
{
    size_t at = kpca_min(count, most);
    for (; at > 0 && input.rise > leading[at - 1].rise; at--) {
        if (at < most) {
            leading[at] = leading[at - 1];
        }
    }
    if (at < most) {
        leading[at] = input;
    }
}

/* Inputs and bands both stand in the table's order, and a band's inputs have one rise. */
size_t kpca_rank_inputs(json_t *summary, size_t t, kpca_ranked_input *leading, size_t most)
{
    json_t *importance = json_object_get(kpca_target_figures(summary, t), "importance");
    const json_t *bands = json_object_get(summary, "importance_bands");
    size_t count = 0;
    size_t next_band = 0;
    for (void *at = json_object_iter(importance); at; count++) {
        const char *name = json_object_iter_key(at);
        kpca_ranked_input input = {name, name, 1, json_number_value(json_object_iter_value(at))};
        const json_t *band = json_array_get(bands, next_band);
        const char *band_start = json_string_value(json_array_get(band, 0));
        if (band_start && strcmp(band_start, name) == 0) {
            input.inputs = json_array_size(band);
            next_band++;
        }
        for (size_t k = 0; at && k < input.inputs; k++) {
            input.last = json_object_iter_key(at);
            at = json_object_iter_next(importance, at);
        }
        insert_by_rise(leading, most, count, input);
    }
    return count;
}

bool kpca_importance_is_curve(json_t *summary)
{
    const size_t most_bars = 20;
    json_t *figures = kpca_target_figures(summary, 0);
    return json_object_size(kpca_json_at(figures, "importance")) > most_bars &&
           json_array_size(kpca_json_at(summary, "importance_bands")) > 0;
}

void kpca_add_input_name(kpca_text *text, kpca_markup markup, const kpca_ranked_input *input)
{
    void (*add)(kpca_text *, const char *) = markup == KPCA_HTML ? kpca_add_html : kpca_add_visible;
    add(text, input->first);
    if (input->inputs > 1) {
        kpca_text_add(text, input->inputs == 2 ? " and " : " to ");
        add(text, input->last);
    }
}
