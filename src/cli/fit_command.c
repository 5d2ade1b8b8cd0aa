#include "cli/fit_command.h"

#include "cli/shell_words.h"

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

/* fit knows no signal column, so it must ignore that one, and not take it for the target. */
static void replace_signal(kpca_value *values, const kpca_coding *coding, kpca_text *ignored)
{
    if (!values[KPCA_OPT_TARGET].text) {
        values[KPCA_OPT_TARGET].text = coding->targets[0].name;
    }
    if (values[KPCA_OPT_COLUMNS].text) {
        return;
    }
    if (values[KPCA_OPT_IGNORE].text) {
        kpca_text_printf(ignored, "%s,", values[KPCA_OPT_IGNORE].text);
    }
    kpca_text_add(ignored, values[KPCA_OPT_SIGNAL].text);
    values[KPCA_OPT_IGNORE].text = ignored->data;
}

/* Not every shell can spell control characters, so such a target goes by its number, unless that
 * is an input's name. */
static void number_odd_target(kpca_value *target, const kpca_coding *coding,
                              char number[KPCA_NUMBER_SIZE])
{
    bool odd = false;
    for (const char *c = target->text; c && *c; c++) {
        odd = odd || (unsigned char)*c < ' ' || *c == '\x7f';
    }
    (void)snprintf(number, KPCA_NUMBER_SIZE, "%zu", coding->targets[0].position + 1);
    for (size_t i = 0; odd && i < coding->input_count; i++) {
        odd = strcmp(coding->inputs[i].name, number) != 0;
    }
    target->text = odd ? number : target->text;
}

void kpca_add_fit_command(kpca_text *text, const kpca_arguments *arguments, const kpca_study *study,
                          const char *stem)
{
    kpca_arguments fit = *arguments;
    const kpca_analysis *analysis = &study->analysis;

    /* Spelling out the choices spares fit the search. Learned column widths cannot be spelled;
     * fit finds them again, and d with them. */
    char sigma[KPCA_NUMBER_SIZE];
    char components[KPCA_NUMBER_SIZE];
    if (!analysis->column_widths) {
        (void)snprintf(components, sizeof components, "%zu",
                       analysis->pipeline.variants[KPCA_CENTERED].components);
        fit.values[KPCA_OPT_COMPONENTS].text = components;
    }
    if (!kpca_kernel_has_width(analysis->kernel.type)) {
        fit.values[KPCA_OPT_SIGMA].text = NULL;
    } else if (!analysis->column_widths && analysis->options.sigma == 0) {
        (void)kpca_format_number(analysis->kernel.sigma, sigma);
        fit.values[KPCA_OPT_SIGMA].text = sigma;
    }
    kpca_text ignored = {0};
    if (kpca_given(arguments, KPCA_OPT_SIGNAL)) {
        replace_signal(fit.values, &study->dataset.coding, &ignored);
    }
    char target[KPCA_NUMBER_SIZE];
    number_odd_target(&fit.values[KPCA_OPT_TARGET], &study->dataset.coding, target);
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
