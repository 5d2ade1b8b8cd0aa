#include "cli/experiment_extras.h"

#include "cli/layout.h"
#include "csv/wording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* ---- Settings ---- */

static const kpca_option *experiment_option(const char *name)
{
    const kpca_option *option = kpca_option_table;
    while (!kpca_option_is_for(option, KPCA_EXPERIMENT) || strcmp(option->name, name) != 0) {
        option++;
    }
    return option;
}

/* Each value is checked as the setting's own option would check it. */
static kpca_status read_values(kpca_experiment_sweep *sweep, const char *list, kpca_error *err)
{
    const kpca_option *option = experiment_option(kpca_sweep_name(sweep->setting));
    for (const char *rest = list;; rest++) {
        const size_t length = strcspn(rest, ",");
        char text[64];
        if (sweep->count == KPCA_MOST_SWEEP_VALUES || length >= sizeof text) {
            return kpca_fail(err, KPCA_ERR_USAGE, "--sweep takes at most %d numbers between commas",
                             KPCA_MOST_SWEEP_VALUES);
        }
        (void)snprintf(text, sizeof text, "%.*s", (int)length, rest);
        kpca_value value = {.text = text};
        kpca_error cause;
        if (kpca_value_read(option, &value, &cause) != KPCA_OK) {
            return kpca_fail(err, KPCA_ERR_USAGE, "in --sweep, %s", cause.message);
        }
        sweep->points[sweep->count++].value = value.number;
        rest += length;
        if (*rest == '\0') {
            return KPCA_OK;
        }
    }
}

kpca_status kpca_extra_settings(kpca_experiment_sweep *sweep, const kpca_arguments *arguments,
                                kpca_error *err)
{
    const bool linear = kpca_given_as(arguments, KPCA_OPT_KERNEL, "linear");
    const char *text = arguments->values[KPCA_OPT_SWEEP].text;
    sweep->count = 0;
    if (linear && kpca_given(arguments, KPCA_OPT_ONLINE)) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "--online compares filters of the gaussian kernel; leave out --kernel");
    }
    for (kpca_sweep_setting setting = 0; text && setting < KPCA_SWEEP_SETTINGS; setting++) {
        const char *name = kpca_sweep_name(setting);
        if (strncmp(text, name, strlen(name)) != 0 || text[strlen(name)] != '=') {
            continue;
        }
        if (linear && (setting == KPCA_SWEEP_SIGMA || setting == KPCA_SWEEP_PSI_WIDTH)) {
            return kpca_fail(err, KPCA_ERR_USAGE,
                             "%s has no effect with the linear kernel; sweep n or noise", name);
        }
        sweep->setting = setting;
        return read_values(sweep, text + strlen(name) + 1, err);
    }
    return text ? kpca_fail(err, KPCA_ERR_USAGE,
                            "--sweep takes sigma, n, noise or psi-width with its values, as in "
                            "sigma=0.1,0.2,0.4, not '%s'",
                            text)
                : KPCA_OK;
}

/* ---- Screens ---- */

void kpca_add_learning_screen(kpca_text *text, const kpca_learning *learning)
{
    enum {
        FIRST_COLUMN = 32,
        COLUMN_WIDTH = 17
    };
    static const char *const labels[KPCA_LEARNERS] = {
        "RLS, uncentered", "RLS, uncentered + intercept", "RLS, centered", "NLMS, uncentered",
        "NLMS, centered",  "KNLMS on the same atoms"};
    kpca_add_field(text, "Online",
                   "median error against psi in dB, first %d / last %d of %d samples, over %s",
                   KPCA_EARLY_SAMPLES, KPCA_LATE_SAMPLES, KPCA_LEARNING_SAMPLES,
                   kpca_counted(learning->trials, "trial").text);
    for (size_t s = 0; s < KPCA_LEARNING_SIZES; s++) {
        kpca_add_cell(text, FIRST_COLUMN + s * COLUMN_WIDTH, "d = %zu", kpca_learning_sizes[s]);
    }
    for (kpca_learner l = 0; l < KPCA_LEARNERS; l++) {
        kpca_text_printf(text, "\n%s", labels[l]);
        for (size_t s = kpca_first_size(l); s < KPCA_LEARNING_SIZES; s++) {
            const kpca_learning_curve *curve = &learning->curves[l][s];
            kpca_add_cell(text, FIRST_COLUMN + s * COLUMN_WIDTH, "%.1f / %.1f",
                          20 * log10(curve->early), 20 * log10(curve->late));
        }
    }
    kpca_text_add(text, "\n");
    kpca_add_field(text, "Gains",
                   "at d = %zu in the last samples: centered NLMS over KNLMS %+.1f dB; centered "
                   "RLS over uncentered %+.1f dB, and over uncentered + intercept %+.1f dB",
                   kpca_learning_sizes[KPCA_LEARNING_SIZES - 1], learning->gain_of_components,
                   learning->gain_of_centering, learning->gain_beyond_intercept);
    kpca_text_add(text, "\n");
}

static size_t count_claims(const kpca_sweep_point *point, kpca_outcome outcome)
{
    size_t count = 0;
    for (size_t c = 0; c < KPCA_CLAIMS; c++) {
        count += point->claims[c].outcome == outcome;
    }
    return count;
}

void kpca_add_sweep_screen(kpca_text *text, const kpca_experiment_sweep *sweep, size_t trials)
{
    static const struct {
        size_t column;
        const char *label;
        int digits;
    } columns[KPCA_MEASURES] = {[KPCA_BEST_COMPONENTS] = {11, "best d", 4},
                                [KPCA_BEST_TEST_ERROR] = {24, "best test error", 3},
                                [KPCA_DECAY_SLOPE] = {42, "slope", 2},
                                [KPCA_IDENTITY_RESIDUAL] = {57, "identity residual", 2}};
    const size_t claims_column = 77;
    kpca_add_field(text, "Sweep", "uncentered / centered, %s",
                   trials > 1 ? "as medians; the claims are judged on the first trial"
                              : "of one draw (--trials 50 gives medians)");
    kpca_text_add(text, kpca_sweep_name(sweep->setting));
    for (kpca_measure m = 0; m < KPCA_MEASURES; m++) {
        kpca_add_cell(text, columns[m].column, "%s", columns[m].label);
    }
    kpca_add_cell(text, claims_column, "hold/in part/fail\n");
    for (size_t i = 0; i < sweep->count; i++) {
        const kpca_sweep_point *point = &sweep->points[i];
        kpca_text_printf(text, "%g", point->value);
        for (kpca_measure m = 0; m < KPCA_MEASURES; m++) {
            kpca_pad_to(text, columns[m].column);
            for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
                const double median = point->medians[m][v];
                kpca_text_add(text, v > 0 ? " / " : "");
                kpca_text_printf(text, isnan(median) ? "-" : "%.*g", columns[m].digits, median);
            }
        }
        kpca_add_cell(text, claims_column, "%zu/%zu/%zu\n", count_claims(point, KPCA_HOLDS),
                      count_claims(point, KPCA_HOLDS_IN_PART), count_claims(point, KPCA_FAILS));
    }
    kpca_text_add(text, "\n");
}
