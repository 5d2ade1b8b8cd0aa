#include "cli/experiment_screen.h"

#include "cli/experiment_extras.h"
#include "cli/layout.h"
#include "cli/shell_words.h"
#include "cli/solver_line.h"

#include <math.h>

enum {
    MEASURED_COLUMN = 41,
    OUTCOME_COLUMN = 88,
    VARIANT_WIDTH = 30
};

static void add_setting(kpca_text *text, const kpca_experiment *experiment)
{
    const kpca_experiment_options *o = &experiment->options;
    kpca_add_field(text, "Paper",
                   "Yukawa, Müller and Ogino, ICASSP 2018. It gives no formula for psi: that is "
                   "our choice.");
    kpca_add_field(text, "Data",
                   "%zu training and %zu test points in five clusters, noise sd %g, seed %llu",
                   o->n, o->n_test, o->noise, (unsigned long long)o->solver.seed);
    if (o->kernel == KPCA_KERNEL_LINEAR) {
        kpca_add_field(text, "Kernel", "linear; psi is linear too");
    } else {
        kpca_add_field(text, "Kernel", "gaussian, sigma %g; psi is five bumps of width %g",
                       o->sigma, o->psi_width);
    }
    kpca_add_solver_line(text, &experiment->first.pipeline.variants[KPCA_CENTERED].spectrum);
}

static void add_claim(kpca_text *text, const char *statement, const char *measured,
                      const char *outcome)
{
    kpca_text_add(text, statement);
    kpca_add_cell(text, MEASURED_COLUMN, "%s", measured);
    kpca_add_cell(text, OUTCOME_COLUMN, "%s\n", outcome);
}

static void add_claims(kpca_text *text, const kpca_experiment *experiment)
{
    kpca_text_add(text, "\n");
    add_claim(text, "Claim",
              experiment->options.trials > 1 ? "Measured in the first trial" : "Measured",
              "Outcome");
    for (size_t i = 0; i < KPCA_CLAIMS; i++) {
        const kpca_claim *claim = &experiment->claims[i];
        add_claim(text, claim->statement, claim->measured, kpca_outcome_name(claim->outcome));
    }
}

static void add_band(kpca_text *text, size_t column, kpca_band band, int digits, bool banded)
{
    if (isnan(band.median)) {
        kpca_add_cell(text, column, "-");
        return;
    }
    kpca_add_cell(text, column, "%.*g", digits, band.median);
    if (banded) {
        kpca_text_printf(text, " (%.*g to %.*g)", digits, band.low, digits, band.high);
    }
}

static void add_measures(kpca_text *text, const kpca_experiment *experiment)
{
    static const struct {
        const char *label;
        kpca_measure measure;
        int digits;
    } rows[] = {{"identity residual", KPCA_IDENTITY_RESIDUAL, 2},
                {"slope of contributions on eigenvalues", KPCA_DECAY_SLOPE, 2},
                {"components at the best test error", KPCA_BEST_COMPONENTS, 4},
                {"best relative test error", KPCA_BEST_TEST_ERROR, 3}};
    const size_t trials = experiment->options.trials;
    if (trials > 1) {
        kpca_text_printf(text, "\nMedian (5%% to 95%%) of %zu trials", trials);
    } else {
        kpca_text_add(text, "\nThis draw (--trials 200 gives bands)");
    }
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        kpca_add_cell(text, MEASURED_COLUMN + v * VARIANT_WIDTH, "%s",
                      kpca_variant_name((kpca_variant)v));
    }
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        if (rows[i].measure == KPCA_DECAY_SLOPE &&
            experiment->options.kernel == KPCA_KERNEL_LINEAR) {
            continue; /* Two eigenvalues show no decay. */
        }
        kpca_text_printf(text, "\n%s", rows[i].label);
        for (size_t v = 0; v < KPCA_VARIANTS; v++) {
            add_band(text, MEASURED_COLUMN + v * VARIANT_WIDTH,
                     experiment->trials[v].measure_bands[rows[i].measure], rows[i].digits,
                     trials > 1);
        }
    }
    kpca_text_add(text, "\nthe same for psi itself: the noise");
    add_band(text, MEASURED_COLUMN, experiment->noise_error, 3, trials > 1);
    kpca_text_add(text, "\n");
}

void kpca_add_experiment_screen(kpca_text *text, const kpca_experiment *experiment,
                                const char *program, const char *directory)
{
    add_setting(text, experiment);
    add_claims(text, experiment);
    add_measures(text, experiment);
    kpca_text_add(text, "\n");
    if (experiment->learning) {
        kpca_add_learning_screen(text, experiment->learning);
    }
    if (experiment->sweep) {
        kpca_add_sweep_screen(text, experiment->sweep, experiment->options.trials);
    }
    kpca_add_field(text, "Files", "the CSVs and summary.json are in %s", directory);
    kpca_text_add(kpca_add_label(text, "Figures"), "to draw them, run: ");
    kpca_add_shell_word(text, program);
    kpca_text_add(text, " plot ");
    kpca_add_shell_path(text, directory);
    kpca_text_add(text, "\n");
}
