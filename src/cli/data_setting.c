#include "cli/data_setting.h"

#include "cli/layout.h"
#include "cli/solver_line.h"
#include "csv/wording.h"

#include <stdio.h>

static void add_rows(kpca_text *text, const kpca_data_run *run)
{
    const kpca_dataset_options *source = run->source;
    const kpca_dataset *dataset = run->dataset;
    const size_t tested = dataset->test.x.rows;
    const size_t held_out = source->test_path ? 0 : tested;
    const size_t dropped = dataset->file_rows - dataset->train.x.rows - held_out;

    kpca_listing parts = {0};
    kpca_listing_add(&parts, "%zu to fit", dataset->train.x.rows);
    if (held_out > 0) {
        kpca_listing_add(
            &parts, source->ordered ? "the last %zu held out" : "%zu held out at random", held_out);
    }
    if (dropped > 0) {
        kpca_listing_add(&parts, "%zu dropped for missing values", dropped);
    }
    kpca_add_field(text, "Data", "%s: %zu rows%s%s", kpca_file_name(source->path).text,
                   dataset->file_rows, parts.count > 1 ? "; " : "",
                   parts.count > 1 ? parts.text : "");
    if (source->test_path) {
        kpca_add_field(text, "Test", "%s: %s", kpca_file_name(source->test_path).text,
                       kpca_counted(tested, "row").text);
    }
}

static void add_target(kpca_text *text, const kpca_coded_column *target)
{
    if (target->kind == KPCA_COLUMN_CATEGORY) {
        kpca_add_field(text, "Target", "%.200s: two classes, %s as -1 and %s as +1", target->name,
                       kpca_quoted(target->levels[0]).text, kpca_quoted(target->levels[1]).text);
    } else {
        kpca_add_field(text, "Target", "%.200s%s", target->name,
                       target->kind == KPCA_COLUMN_DATE ? " (a date or time, in seconds)" : "");
    }
}

static void add_inputs(kpca_text *text, const kpca_data_run *run)
{
    const kpca_coding *coding = &run->dataset->coding;
    if (run->source->precomputed) {
        kpca_add_field(text, "Inputs", "a %zu x %zu kernel matrix", run->analysis->n,
                       run->analysis->n);
        return;
    }
    kpca_listing names = {0};
    for (size_t i = 0; i < coding->input_count; i++) {
        const kpca_coded_column *input = &coding->inputs[i];
        if (input->kind == KPCA_COLUMN_CATEGORY) {
            kpca_listing_add(&names, "%s (one-hot, %zu levels)", input->name, input->level_count);
        } else {
            kpca_listing_add(&names, "%s%s", input->name,
                             input->kind == KPCA_COLUMN_DATE ? " (date or time)" : "");
        }
    }
    const size_t used = coding->input_count + 1 + (run->source->signal != NULL);
    char left_out[64] = "";
    if (coding->file_columns > used) {
        (void)snprintf(left_out, sizeof left_out, "; %.32s left out",
                       kpca_counted(coding->file_columns - used, "column").text);
    }
    kpca_add_field(text, "Inputs", "%zu, %s: %s%s", coding->input_count,
                   run->analysis->options.standardize ? "standardized" : "in their own units",
                   names.text, left_out);
}

/* The input that follows `previous` in the order of widths; the narrowest if that is `count`. */
static size_t next_wider(const double *widths, size_t count, size_t previous)
{
    size_t next = count;
    for (size_t j = 0; j < count; j++) {
        const bool later = previous == count || widths[j] > widths[previous] ||
                           (widths[j] == widths[previous] && j > previous);
        if (later && (next == count || widths[j] < widths[next])) {
            next = j;
        }
    }
    return next;
}

/* An input's share of the squared distance between rows falls as 1 / width^2. */
static void add_column_widths(kpca_text *text, const kpca_data_run *run)
{
    const double *widths = run->analysis->column_widths;
    const size_t p = run->analysis->p;
    const double narrowest = widths[next_wider(widths, p, p)];
    kpca_listing lists[2] = {0};
    for (size_t j = next_wider(widths, p, p); j < p; j = next_wider(widths, p, j)) {
        const char *level = NULL;
        const kpca_coded_column *input = kpca_coding_source(&run->dataset->coding, j, &level);
        kpca_listing_add(&lists[widths[j] > 10 * narrowest], "%s%s%s (%.3g)", input->name,
                         level ? "=" : "", level ? level : "", widths[j]);
    }
    kpca_add_field(text, "Widths", "these matter most, narrowest first: %s", lists[0].text);
    if (lists[1].count > 0) {
        kpca_add_field(text, "", "over ten times wider, so their effect is smooth or none: %s",
                       lists[1].text);
    }
}

static void add_kernel(kpca_text *text, const kpca_data_run *run)
{
    const kpca_analysis *analysis = run->analysis;
    const kpca_kernel *kernel = &analysis->kernel;
    const char *name = kpca_kernel_name(kernel->type);
    if (analysis->column_widths) {
        kpca_add_field(text, "Kernel", "%s, with a width learned for each input", name);
        add_column_widths(text, run);
    } else if (kpca_kernel_has_width(kernel->type)) {
        char gamma[64] = "";
        if (kernel->type == KPCA_KERNEL_GAUSSIAN) {
            (void)snprintf(gamma, sizeof gamma, " (gamma %s)",
                           kpca_figure_of(0.5 / kernel->sigma / kernel->sigma).text);
        }
        kpca_add_field(text, "Kernel", "%s, sigma %s%s, %s", name,
                       kpca_figure_of(kernel->sigma).text, gamma,
                       analysis->options.sigma > 0 ? "as given" : "chosen by leave-one-out");
    } else if (kernel->type == KPCA_KERNEL_POLYNOMIAL) {
        kpca_add_field(text, "Kernel", "%s, degree %d, offset %g", name, kernel->degree,
                       kernel->offset);
    } else {
        kpca_add_field(text, "Kernel", "%s", name);
    }
}

void kpca_add_data_setting(kpca_text *text, const kpca_data_run *run)
{
    const kpca_analysis *analysis = run->analysis;
    add_rows(text, run);
    add_target(text, run->dataset->coding.targets);
    add_inputs(text, run);
    add_kernel(text, run);
    kpca_add_solver_line(
        text, &analysis->pipeline.variants[kpca_options_variant(&analysis->options)].spectrum);
    kpca_add_field(text, "Signal",
                   analysis->signal.found
                       ? "found: the target is fitted better than shuffled copies of it (p = %.2g)"
                       : "no signal found (p = %.2g), so the components below mean nothing",
                   analysis->signal.p_value);
}
