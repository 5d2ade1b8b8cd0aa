#include "cli/help.h"

#include "cli/blas_setup.h"
#include "cli/layout.h"
#include "kernel/vector.h"

enum {
    HELP_WIDTH = 80,
    HELP_COLUMN = 22
};

static void add_commands(kpca_text *text)
{
    kpca_text_add(text, "\nCommands, each with a --help of its own:\n");
    for (kpca_command_id id = KPCA_EXPERIMENT + 1; id < KPCA_COMMANDS; id++) {
        kpca_text_printf(text, "  %s", kpca_commands[id].name);
        kpca_add_cell(text, HELP_COLUMN, "%s\n", kpca_commands[id].summary);
    }
}

static void add_option(kpca_text *text, const kpca_option *option)
{
    kpca_text_printf(text, "  --%s %s", option->name,
                     option->placeholder ? option->placeholder : "");
    kpca_pad_to(text, HELP_COLUMN);
    if (option->fallback) {
        kpca_add_wrapped(text, HELP_COLUMN, HELP_WIDTH, "%s (default: %s)", option->help,
                         option->fallback);
    } else {
        kpca_add_wrapped(text, HELP_COLUMN, HELP_WIDTH, "%s", option->help);
    }
}

static void add_options(kpca_text *text, kpca_command_id command)
{
    kpca_option_group group = KPCA_GROUPS;
    for (const kpca_option *option = kpca_option_table; option->name; option++) {
        if (!kpca_option_is_for(option, command)) {
            continue;
        }
        if (option->group != group) {
            group = option->group;
            kpca_text_printf(text, "\n%s:\n", kpca_group_titles[group]);
        }
        add_option(text, option);
    }
}

void kpca_add_help(kpca_text *text, kpca_command_id command)
{
    const kpca_command *about = &kpca_commands[command];
    const bool overview = command == KPCA_EXPERIMENT;
    kpca_text_printf(text, "Usage: " KPCA_PROGRAM_NAME " %s\n", about->usage);
    for (kpca_command_id id = KPCA_EXPERIMENT + 1; overview && id < KPCA_COMMANDS; id++) {
        kpca_text_printf(text, "       " KPCA_PROGRAM_NAME " %s\n", kpca_commands[id].usage);
    }
    kpca_text_add(text, "\n");
    kpca_add_wrapped(text, 0, HELP_WIDTH, "%s", about->description);
    if (overview) {
        add_commands(text);
    }
    add_options(text, command);
    kpca_text_add(text, "\nExamples:\n");
    for (const char *const *example = about->examples; *example; example++) {
        kpca_text_printf(text, "  %s\n", *example);
    }
}

void kpca_add_version(kpca_text *text)
{
    kpca_text_printf(text, KPCA_PROGRAM_NAME " %s\n", kpca_version());
    kpca_add_blas_lines(text);
    kpca_text_printf(text, "vector path: %s\n", kpca_vector_path_in_use()->name);
}
