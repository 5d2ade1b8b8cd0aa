#include "cli/data_screen.h"

#include "cli/data_setting.h"
#include "cli/layout.h"
#include "cli/shell_words.h"
#include "csv/wording.h"

#include <math.h>

enum {
    FIRST_COLUMN = 42,
    VARIANT_WIDTH = 30,
    ERROR_WIDTH = 15
};

typedef void (*cell_writer)(kpca_text *text, const kpca_variant_result *result);

static void write_name(kpca_text *text, const kpca_variant_result *result)
{
    kpca_text_add(text, kpca_variant_name(result->spectrum.variant));
}

static void write_components(kpca_text *text, const kpca_variant_result *result)
{
    kpca_text_printf(text, "%zu (the rank is %zu)", result->components, result->spectrum.rank);
}

static void write_range(kpca_text *text, const kpca_variant_result *result)
{
    kpca_text_printf(text, "%zu to %zu", result->components_low, result->components_high);
}

static void write_two_component(kpca_text *text, const kpca_variant_result *result)
{
    const size_t d = result->components_two_component;
    kpca_text_add(text, kpca_figure_of(d > 0 ? (double)d : NAN).text);
}

static void write_noise(kpca_text *text, const kpca_variant_result *result)
{
    kpca_text_add(text, kpca_figure_of(result->noise.sd).text);
}

static void write_noise_interval(kpca_text *text, const kpca_variant_result *result)
{
    kpca_text_add(text, kpca_figure_of(result->noise.low).text);
    if (!isnan(result->noise.low)) {
        kpca_text_printf(text, " to %s", kpca_figure_of(result->noise.high).text);
    }
}

static void add_side_by_side(kpca_text *text, const kpca_analysis *analysis, const char *label,
                             cell_writer write)
{
    kpca_text_add(text, label);
    kpca_pad_to(text, FIRST_COLUMN);
    write(text, &analysis->pipeline.variants[KPCA_CENTERED]);
    kpca_pad_to(text, FIRST_COLUMN + VARIANT_WIDTH);
    write(text, &analysis->pipeline.variants[KPCA_UNCENTERED]);
    kpca_text_add(text, "\n");
}

static void add_dimensions(kpca_text *text, const kpca_analysis *analysis)
{
    add_side_by_side(text, analysis, "\nComponents that carry the target", write_name);
    add_side_by_side(text, analysis,
                     analysis->options.components >= 0 ? "  as given"
                                                       : "  relevant dimension, by leave-one-out",
                     write_components);
    add_side_by_side(text, analysis, "  within one standard error of the best", write_range);
    add_side_by_side(text, analysis, "  by the two-component estimate", write_two_component);
    add_side_by_side(text, analysis, "Noise sd, in the target's units", write_noise);
    add_side_by_side(text, analysis, "  95% interval", write_noise_interval);
    kpca_text_add(text, "  (signal that the kernel cannot resolve counts as noise)\n");
}

static void add_error_heading(kpca_text *text, const kpca_data_run *run)
{
    kpca_text_add(text, kpca_coding_classifies(&run->dataset->coding)
                            ? "\nError (RMSE against -1 and +1)"
                            : "\nError (RMSE, in the target's units)");
    kpca_add_cell(text, FIRST_COLUMN, "leave-one-out");
    if (run->analysis->n_test > 0) {
        kpca_add_cell(text, FIRST_COLUMN + ERROR_WIDTH, "test");
        if (kpca_coding_classifies(&run->dataset->coding)) {
            kpca_add_cell(text, FIRST_COLUMN + 2 * ERROR_WIDTH, "wrong test labels");
        }
    }
    kpca_text_add(text, "\n");
}

/* Ends the line that the caller began with a label. */
static void add_errors(kpca_text *text, const kpca_data_run *run, kpca_baseline errors)
{
    kpca_add_cell(text, FIRST_COLUMN, "%s", kpca_figure_of(errors.loo_error).text);
    if (run->analysis->n_test > 0) {
        kpca_add_cell(text, FIRST_COLUMN + ERROR_WIDTH, "%s",
                      kpca_figure_of(errors.test_error).text);
        if (kpca_coding_classifies(&run->dataset->coding)) {
            kpca_add_cell(text, FIRST_COLUMN + 2 * ERROR_WIDTH, "%s",
                          kpca_percentage_of(errors.test_error_rate).text);
        }
    }
    kpca_text_add(text, "\n");
}

static void add_truncation_errors(kpca_text *text, const kpca_data_run *run, kpca_variant variant)
{
    const kpca_variant_result *result = &run->analysis->pipeline.variants[variant];
    kpca_text_printf(text, "  %s, %s", kpca_variant_name(variant),
                     kpca_counted(result->components, "component").text);
    add_errors(text, run,
               (kpca_baseline){result->loo_error, result->test_error, result->test_error_rate});
}

static void add_ridge_errors(kpca_text *text, const kpca_data_run *run)
{
    const kpca_analysis *analysis = run->analysis;
    const kpca_ridge_result *ridge = &analysis->ridge;
    kpca_text_printf(text, "  ridge, rho %s", kpca_figure_of(ridge->rho).text);
    if (analysis->column_widths && analysis->ridge_sigma != analysis->kernel.sigma) {
        kpca_text_printf(text, ", widths x %.3g", analysis->ridge_sigma / analysis->kernel.sigma);
    } else if (!analysis->column_widths && !isnan(analysis->ridge_sigma)) {
        kpca_text_printf(text, ", sigma %s", kpca_figure_of(analysis->ridge_sigma).text);
    }
    add_errors(text, run,
               (kpca_baseline){ridge->loo_error, ridge->test_error, ridge->test_error_rate});
}

static void add_baselines(kpca_text *text, const kpca_data_run *run)
{
    if (!run->source->precomputed) {
        kpca_text_add(text, "  linear regression");
        add_errors(text, run, run->analysis->linear);
    }
    kpca_text_add(text, "  the mean alone");
    add_errors(text, run, run->analysis->mean);
    kpca_text_add(text, "\n");
}

void kpca_add_analysis_screen(kpca_text *text, const kpca_data_run *run, const char *directory)
{
    kpca_add_data_setting(text, run);
    add_dimensions(text, run->analysis);

    add_error_heading(text, run);
    add_truncation_errors(text, run, KPCA_CENTERED);
    add_truncation_errors(text, run, KPCA_UNCENTERED);
    const kpca_variant_result *uncentered = &run->analysis->pipeline.variants[KPCA_UNCENTERED];
    kpca_text_printf(text, "  uncentered on y - mean, %s",
                     kpca_counted(uncentered->demeaned_components, "component").text);
    add_errors(text, run, (kpca_baseline){uncentered->demeaned_loo_error, NAN, NAN});
    add_ridge_errors(text, run);
    add_baselines(text, run);

    kpca_add_field(text, "Files", "report.html and the CSVs are in %s", directory);
    kpca_add_field(text, "Model", "to save the centered fit, run:");
    kpca_text_printf(text, "  %s\n", run->fit_command);
}

void kpca_add_fit_screen(kpca_text *text, const kpca_data_run *run, const char *program)
{
    const kpca_analysis *analysis = run->analysis;
    const kpca_variant variant = kpca_options_variant(&analysis->options);
    const bool ridge = analysis->options.estimator == KPCA_ESTIMATOR_RIDGE;
    kpca_add_data_setting(text, run);

    add_error_heading(text, run);
    if (ridge) {
        add_ridge_errors(text, run);
    } else {
        add_truncation_errors(text, run, variant);
    }
    add_baselines(text, run);

    kpca_add_field(text, "Model",
                   "the %s %s fit is saved in %s; to use it, run:", kpca_variant_name(variant),
                   ridge ? "ridge" : "truncated", run->model_path);
    kpca_text_add(text, "  ");
    kpca_add_shell_word(text, program);
    kpca_text_add(text, " predict ");
    kpca_add_shell_path(text, run->model_path);
    kpca_text_add(text, " DATA\n");
}
