/* Writes the commands and options into a document: `manual FORMAT <template >document`, where
 * FORMAT is man, markdown or bash. It replaces the lines between the two markers below. */
#include "cli/syntax.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BEGIN_MARKER "BEGIN GENERATED"
#define END_MARKER "END GENERATED"

static void write_roff(const char *text)
{
    for (const char *c = text; *c; c++) {
        if (strncmp(c, "ü", strlen("ü")) == 0) {
            printf("\\(:u");
            c += strlen("ü") - 1;
        } else if (*c == '-') {
            printf("\\-");
        } else if (*c == '^') {
            printf("\\(ha");
        } else {
            putchar(*c);
        }
    }
}

static void write_roff_line(const char *before, const char *text, const char *after)
{
    printf("%s", before);
    write_roff(text);
    printf("%s", after);
}

/* The option's commands, as the user types them. */
static void write_owners(const kpca_option *option)
{
    if (option->commands == (1U << KPCA_COMMANDS) - 1) {
        printf("all");
        return;
    }
    const char *separator = "";
    for (kpca_command_id id = 0; id < KPCA_COMMANDS; id++) {
        if (kpca_option_is_for(option, id)) {
            printf("%s%s", separator, kpca_commands[id].name);
            separator = ", ";
        }
    }
}

static bool starts_group(const kpca_option *option)
{
    return option == kpca_option_table || option[-1].group != option->group;
}

static void write_man_option(const kpca_option *option)
{
    write_roff_line(".TP\n\\fB\\-\\-", option->name, "\\fR");
    if (option->placeholder) {
        write_roff_line(" \\fI", option->placeholder, "\\fR");
    }
    printf("  [");
    write_owners(option);
    write_roff_line("]\n\\&", option->help, "\n");
    if (option->fallback) {
        write_roff_line("(default: ", option->fallback, ")\n");
    }
}

static void write_man(void)
{
    printf(".SH SYNOPSIS\n.nf\n");
    for (kpca_command_id id = 0; id < KPCA_COMMANDS; id++) {
        write_roff_line("\\fB", KPCA_PROGRAM_NAME, "\\fR ");
        write_roff_line("", kpca_commands[id].usage, "\n");
    }
    printf(".fi\n.SH DESCRIPTION\n");
    for (kpca_command_id id = 0; id < KPCA_COMMANDS; id++) {
        write_roff_line(".SS ", kpca_commands[id].name, "\n");
        write_roff_line("", kpca_commands[id].description, "\n.PP\n.RS 2\n.EX\n");
        for (const char *const *example = kpca_commands[id].examples; *example; example++) {
            write_roff_line("", *example, "\n");
        }
        printf(".EE\n.RE\n");
    }
    printf(".SH OPTIONS\n");
    for (const kpca_option *option = kpca_option_table; option->name; option++) {
        if (starts_group(option)) {
            write_roff_line(".SS ", kpca_group_titles[option->group], "\n");
        }
        write_man_option(option);
    }
}

static void write_markdown(void)
{
    for (const kpca_option *option = kpca_option_table; option->name; option++) {
        if (starts_group(option)) {
            printf("\n### %s\n\n| option | for | meaning | default |\n|---|---|---|---|\n",
                   kpca_group_titles[option->group]);
        }
        printf("| `--%s%s%s` | ", option->name, option->placeholder ? " " : "",
               option->placeholder ? option->placeholder : "");
        write_owners(option);
        printf(" | %s | %s |\n", option->help, option->fallback ? option->fallback : "");
    }
    printf("\n");
}

/* What completes the option's value: its words, a compgen flag for paths, or nothing. */
static void write_bash_value(const kpca_option *option)
{
    if (option->kind == KPCA_VALUE_FILE || option->kind == KPCA_VALUE_DIRECTORY) {
        printf(option->kind == KPCA_VALUE_FILE ? "-f" : "-d");
    }
    for (const char *const *word = option->words; word && *word; word++) {
        printf("%s%s", word == option->words ? "" : " ", *word);
    }
}

static void write_bash_command(kpca_command_id id)
{
    printf("    %s)\n        flags='", kpca_commands[id].name);
    for (const kpca_option *option = kpca_option_table; option->name; option++) {
        if (kpca_option_is_for(option, id) && !option->placeholder) {
            printf(" --%s", option->name);
        }
    }
    printf("'\n");
    for (const kpca_option *option = kpca_option_table; option->name; option++) {
        if (kpca_option_is_for(option, id) && option->placeholder) {
            printf("        values[--%s]='", option->name);
            write_bash_value(option);
            printf("'\n");
        }
    }
    printf("        ;;\n");
}

static void write_bash(void)
{
    printf("    commands='");
    for (kpca_command_id id = 0; id < KPCA_COMMANDS; id++) {
        printf("%s%s", id > 0 ? " " : "", kpca_commands[id].name);
    }
    printf("'\n    case $1 in\n");
    for (kpca_command_id id = 0; id < KPCA_COMMANDS; id++) {
        write_bash_command(id);
    }
    printf("    esac\n");
}

static int fill_template(void (*write_section)(void))
{
    char *line = NULL;
    size_t capacity = 0;
    bool inside = false;
    bool filled = false;
    while (getline(&line, &capacity, stdin) >= 0) {
        inside = inside && !strstr(line, END_MARKER);
        if (!inside) {
            printf("%s", line);
        }
        if (strstr(line, BEGIN_MARKER)) {
            write_section();
            inside = filled = true;
        }
    }
    free(line);
    if (!filled || inside) {
        fprintf(stderr, "manual: the template lacks " BEGIN_MARKER " or " END_MARKER "\n");
        return EXIT_FAILURE;
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*write_section)(void);
    } formats[] = {{"man", write_man}, {"markdown", write_markdown}, {"bash", write_bash}};
    for (size_t i = 0; argc == 2 && i < sizeof formats / sizeof formats[0]; i++) {
        if (strcmp(argv[1], formats[i].name) == 0) {
            return fill_template(formats[i].write_section);
        }
    }
    fprintf(stderr, "usage: manual man|markdown|bash <template >document\n");
    return 2;
}
