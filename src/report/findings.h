/* What the screen and the page both read from the summary of `analyze` or `fit`, and the sentences
 * that they share. */
#ifndef KPCA_REPORT_FINDINGS_H
#define KPCA_REPORT_FINDINGS_H

#include "report/pattern.h"

/* 0 with --no-target. */
size_t kpca_target_count(json_t *summary);

/* The object with target t's figures. For a sole target, that is the summary itself. */
json_t *kpca_target_figures(json_t *summary, size_t t);

/* Target t's column: {name, kind}. */
json_t *kpca_target_column(json_t *summary, size_t t);

/* 0 unless the target is a class. */
size_t kpca_class_count(json_t *summary);

/* Whether the key is there, and not null. */
bool kpca_has(json_t *object, const char *path);

/* Whether the text under the key is `value`. */
bool kpca_says(json_t *object, const char *path, const char *value);

static inline bool kpca_was_tested(json_t *summary)
{
    return kpca_json_number_at(summary, "n_test") > 0;
}

/* Whether the target's fit is the one that --best chose. */
static inline bool kpca_is_best(json_t *summary)
{
    return kpca_has(kpca_target_figures(summary, 0), "best");
}

bool kpca_fits_logarithm(json_t *summary);

/* The share of the variance in `count` of a variant's kept components, from number `first` (from 0)
 * on. NaN if it keeps none of them. */
double kpca_variance_share(json_t *variant, size_t first, size_t count);

/* How expected_error was measured, as a pattern on the summary: "by leaving out each row". */
const char *kpca_error_source(json_t *summary);

/* Whether a stricter check found clearly more error than leave-one-out does for the same model. */
bool kpca_leave_one_out_flatters(json_t *summary);

/* What --best chose, in sentences. */
void kpca_add_best_choices(kpca_text *text, kpca_markup markup, json_t *summary);

/* A row of the table that compares the fits. */
typedef struct {
    const char *label; /* A pattern on the summary. */
    double loo_error, test_error, test_error_rate;
} kpca_compared_fit;

enum {
    KPCA_MOST_FITS = 8
};

/* The fits of a sole target that the command shows, the model's own first. Returns how many. */
size_t kpca_list_fits(json_t *summary, kpca_compared_fit fits[KPCA_MOST_FITS]);

/* A column of the table of several targets; the pattern is on a target's figures. */
typedef struct {
    const char *heading, *pattern;
} kpca_target_measure;

enum {
    KPCA_MOST_MEASURES = 6
};

size_t kpca_list_target_measures(json_t *summary, kpca_target_measure measures[KPCA_MOST_MEASURES]);

typedef struct {
    const char *first, *last; /* The input's name; or, of a band, the first and the last. */
    size_t inputs;            /* More than 1 for a band: neighbours that were shuffled together. */
    double rise;
} kpca_ranked_input;

/* Fills `leading` with target t's most important inputs and bands, and returns how many there are
 * in all, which may be more than `most`. */
size_t kpca_rank_inputs(json_t *summary, size_t t, kpca_ranked_input *leading, size_t most);

/* Whether there are many inputs, in bands, so that their importance is best shown as a curve. */
bool kpca_importance_is_curve(json_t *summary);

/* "minutes", or "850 to 870" */
void kpca_add_input_name(kpca_text *text, kpca_markup markup, const kpca_ranked_input *input);

#endif
