#include "cli/suggested_fit.h"

#include "cli/shell_words.h"
#include "kernel/kernel.h"

#include <stdio.h>
#include <string.h>

static void add_option(kpca_text *text, const kpca_option *option, const char *value)
{
    kpca_text_printf(text, " --%s", option->name);
    if (option->kind != KPCA_VALUE_NONE) {
        kpca_text_add(text, value[0] == '-' && value[1] != '\0' ? "=" : " ");
        kpca_add_shell_word(text, value);
    }
}

static bool shapes_the_model(const kpca_option *option)
{
    const bool cosmetic = option->group == KPCA_GROUP_GENERAL || option->id == KPCA_OPT_JSON;
    return kpca_option_is_for(option, KPCA_FIT) && !cosmetic;
}

/* fit has no --signal or --color, so it must ignore those columns, and not take one for
 * the target. */
static void ignore_analysis_columns(kpca_value *values, const kpca_coding *coding,
                                    kpca_text *ignored)
{
    if (!values[KPCA_OPT_SIGNAL].text && !values[KPCA_OPT_COLOR].text) {
        return;
    }
    if (coding->target_count == 1 && !values[KPCA_OPT_TARGET].text &&
        !values[KPCA_OPT_TARGETS].text) {
        values[KPCA_OPT_TARGET].text = coding->targets[0].name;
    }
    if (values[KPCA_OPT_COLUMNS].text) {
        return;
    }
    const kpca_option_id lists[] = {KPCA_OPT_IGNORE, KPCA_OPT_SIGNAL, KPCA_OPT_COLOR};
    for (size_t k = 0; k < sizeof lists / sizeof *lists; k++) {
        if (values[lists[k]].text) {
            kpca_text_printf(ignored, "%s%s", ignored->length > 0 ? "," : "",
                             values[lists[k]].text);
        }
    }
    values[KPCA_OPT_IGNORE].text = ignored->data;
}

/* Not every shell can spell control characters, so such a target goes by its number, unless that
 * is an input's name. */
static void number_odd_target(kpca_value *target, const kpca_coding *coding,
                              char number[KPCA_NUMBER_SIZE])
{
    if (!target->text) {
        return;
    }
    bool odd = false;
    for (const char *c = target->text; *c; c++) {
        odd = odd || (unsigned char)*c < ' ' || *c == '\x7f';
    }
    (void)snprintf(number, KPCA_NUMBER_SIZE, "%zu", coding->targets[0].position + 1);
    for (size_t i = 0; odd && i < coding->input_count; i++) {
        odd = strcmp(coding->inputs[i].name, number) != 0;
    }
    target->text = odd ? number : target->text;
}

void kpca_add_fit_command(kpca_text *text, const kpca_arguments *arguments, const kpca_job *job,
                          const char *stem)
{
    kpca_arguments fit = *arguments;
    const kpca_options *options = &job->options;

    /* Spelling out the choices spares fit the search. A learned kernel or column widths cannot be
     * spelled, nor a d for each of several targets; fit finds those again. With --folds, each fold
     * must make its own choices. */
    const bool spelled = !options->best && !options->per_column && options->folds == 0;
    char sigma[KPCA_NUMBER_SIZE];
    char components[KPCA_NUMBER_SIZE];
    if (spelled && kpca_model_targets(job->model) <= 1) {
        (void)snprintf(components, sizeof components, "%zu", kpca_model_components(job->model));
        fit.values[KPCA_OPT_COMPONENTS].text = components;
    }
    if (!kpca_kernel_has_width(options->kernel)) {
        fit.values[KPCA_OPT_SIGMA].text = NULL;
    } else if (spelled && options->sigma == 0) {
        (void)kpca_format_number(kpca_model_sigma(job->model), sigma);
        fit.values[KPCA_OPT_SIGMA].text = sigma;
    }
    kpca_text ignored = {0};
    ignore_analysis_columns(fit.values, &job->dataset.coding, &ignored);
    char target[KPCA_NUMBER_SIZE];
    number_odd_target(&fit.values[KPCA_OPT_TARGET], &job->dataset.coding, target);
    kpca_text model = {0};
    kpca_text_printf(&model, "%s.model", stem);
    fit.values[KPCA_OPT_MODEL].text = model.data;

    kpca_add_shell_word(text, fit.program);
    kpca_text_add(text, " fit ");
    kpca_add_shell_path(text, fit.operands[0]);
    for (const kpca_option *option = kpca_option_table; option->name; option++) {
        if (shapes_the_model(option) && kpca_given(&fit, option->id)) {
            add_option(text, option, fit.values[option->id].text);
        }
    }
    text->failed = text->failed || ignored.failed || model.failed;
    kpca_text_free(&ignored);
    kpca_text_free(&model);
}
