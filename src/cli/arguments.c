#include "cli/arguments.h"

#include "cli/spelling.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    kpca_arguments *arguments;
    const char *const *next, *const *end;
    bool named_command, options_ended;
    size_t operand_count;
    const char *surplus; /* The first operand too many. */
} scanner;

/* What to type for the help that fits the command. */
typedef struct {
    char text[48];
} help_call;

static help_call help_for(kpca_command_id command)
{
    help_call call = {KPCA_PROGRAM_NAME " --help"};
    if (command != KPCA_EXPERIMENT) {
        (void)snprintf(call.text, sizeof call.text, KPCA_PROGRAM_NAME " %s --help",
                       kpca_commands[command].name);
    }
    return call;
}

/* The first row for the option that `word`, "--name" or "--name=value", names; else NULL. */
static const kpca_option *option_named(const char *word)
{
    const char *spelled = strcmp(word, "-h") == 0 ? "--help" : word;
    if (strncmp(spelled, "--", 2) != 0) {
        return NULL;
    }
    const size_t length = strcspn(spelled + 2, "=");
    for (const kpca_option *option = kpca_option_table; option->name; option++) {
        if (strlen(option->name) == length && strncmp(option->name, spelled + 2, length) == 0) {
            return option;
        }
    }
    return NULL;
}

static kpca_status unknown_option(const char *word, kpca_command_id command, kpca_error *err)
{
    const char *name = word + strspn(word, "-");
    kpca_suggestion guess = {.typed = name, .length = strcspn(name, "=")};
    for (int own = 1; own >= 0; own--) { /* The command's own options win a tie. */
        for (const kpca_option *option = kpca_option_table; option->name; option++) {
            if (kpca_option_is_for(option, command) == own) {
                kpca_suggestion_offer(&guess, option->name);
            }
        }
    }
    const int length = (int)strcspn(word, "=");
    if (guess.nearest) {
        return kpca_fail(err, KPCA_ERR_USAGE, "unknown option '%.*s'; did you mean --%s?", length,
                         word, guess.nearest);
    }
    return kpca_fail(err, KPCA_ERR_USAGE, "unknown option '%.*s'; '%s' lists the options", length,
                     word, help_for(command).text);
}

static kpca_status scan_option(scanner *s, const char *word, kpca_error *err)
{
    const kpca_option *option = option_named(word);
    if (!option) {
        return unknown_option(word, s->arguments->command, err);
    }
    const char *equals = strchr(word, '=');
    const char *text = equals ? equals + 1 : "";
    if (option->kind == KPCA_VALUE_NONE && equals) {
        return kpca_fail(err, KPCA_ERR_USAGE, "--%s takes no value; leave out '%s'", option->name,
                         equals);
    }
    if (option->kind != KPCA_VALUE_NONE && !equals) {
        if (s->next == s->end || option_named(*s->next)) {
            return kpca_fail(err, KPCA_ERR_USAGE, "--%s needs a value: --%s %s", option->name,
                             option->name, option->placeholder);
        }
        text = *s->next++;
    }
    /* Elsewhere the last value wins; here that would silently undo part of a list. */
    const bool again = kpca_given(s->arguments, option->id);
    if (again && (option->kind == KPCA_VALUE_COLUMN_LIST || option->kind == KPCA_VALUE_LIST)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "--%s is given twice; give it once, as --%s A,B",
                         option->name, option->name);
    }
    if (again && !kpca_given_as(s->arguments, option->id, text)) {
        s->arguments->repeated[option->id] = option;
    }
    s->arguments->values[option->id].text = text;
    return KPCA_OK;
}

static kpca_status scan_command(scanner *s, const char *word, kpca_error *err)
{
    if (strcmp(word, "help") == 0) {
        s->arguments->values[KPCA_OPT_HELP].text = "";
        return KPCA_OK;
    }
    kpca_suggestion guess = {.typed = word, .length = strlen(word)};
    for (kpca_command_id id = 0; id < KPCA_COMMANDS; id++) {
        if (strcmp(word, kpca_commands[id].name) == 0) {
            s->arguments->command = id;
            s->named_command = true;
            return KPCA_OK;
        }
        kpca_suggestion_offer(&guess, kpca_commands[id].name);
    }
    kpca_suggestion_offer(&guess, "help");
    if (guess.nearest && !strchr(word, '.')) {
        return kpca_fail(err, KPCA_ERR_USAGE, "unknown command '%s'; did you mean %s?", word,
                         guess.nearest);
    }
    if (access(word, F_OK) == 0) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "'%s' is no command; to analyze a table, put analyze before its name",
                         word);
    }
    return kpca_fail(err, KPCA_ERR_USAGE, "unknown command '%s'; '%s' lists the commands", word,
                     help_for(KPCA_EXPERIMENT).text);
}

static kpca_status scan_word(scanner *s, kpca_error *err)
{
    const char *word = *s->next++;
    if (!s->options_ended && strcmp(word, "--") == 0) {
        s->options_ended = true;
    } else if (!s->options_ended && word[0] == '-' && word[1] != '\0') {
        return scan_option(s, word, err);
    } else if (!s->named_command) {
        return scan_command(s, word, err);
    } else if (s->operand_count < kpca_commands[s->arguments->command].operands) {
        s->arguments->operands[s->operand_count++] = word;
    } else if (!s->surplus) {
        s->surplus = word;
    }
    return KPCA_OK;
}

static const char *command_title(kpca_command_id command)
{
    return command == KPCA_EXPERIMENT ? "the experiment" : kpca_commands[command].name;
}

static kpca_status misplaced(const char *name, unsigned owners, kpca_command_id command,
                             kpca_error *err)
{
    char list[128] = "";
    for (kpca_command_id id = 0; id < KPCA_COMMANDS; id++) {
        if ((owners >> id) & 1U) {
            const size_t used = strlen(list);
            const char *joint = owners >> (id + 1) ? ", " : " and ";
            (void)snprintf(list + used, sizeof list - used, "%s%s", used ? joint : "",
                           command_title(id));
        }
    }
    return kpca_fail(err, KPCA_ERR_USAGE, "--%s belongs to %s, not to %s; see '%s'", name, list,
                     command_title(command), help_for(command).text);
}

static kpca_status read_value(kpca_arguments *arguments, kpca_option_id id, kpca_error *err)
{
    const char *name = "";
    unsigned owners = 0;
    for (const kpca_option *option = kpca_option_table; option->name; option++) {
        if (option->id != id) {
            continue;
        }
        if (kpca_option_is_for(option, arguments->command)) {
            return kpca_value_read(option, &arguments->values[id], err);
        }
        name = option->name;
        owners |= option->commands;
    }
    return misplaced(name, owners, arguments->command, err);
}

static kpca_status check_operands(const scanner *s, kpca_error *err)
{
    const kpca_command *command = &kpca_commands[s->arguments->command];
    if (s->surplus) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "'%s' is one argument too many; usage: " KPCA_PROGRAM_NAME " %s",
                         s->surplus, command->usage);
    }
    for (size_t i = 0; i < command->operands; i++) {
        if (i >= s->operand_count || s->arguments->operands[i][0] == '\0') {
            return kpca_fail(err, KPCA_ERR_USAGE,
                             "an argument is missing; usage: " KPCA_PROGRAM_NAME " %s",
                             command->usage);
        }
    }
    return KPCA_OK;
}

kpca_status kpca_arguments_read(kpca_arguments *arguments, int argc, const char *const *argv,
                                kpca_error *err)
{
    *arguments = (kpca_arguments){.program = argc > 0 && *argv[0] ? argv[0] : KPCA_PROGRAM_NAME};
    scanner s = {.arguments = arguments, .next = argv + (argc > 0), .end = argv + argc};
    kpca_status status = KPCA_OK;
    while (status == KPCA_OK && s.next < s.end) {
        status = scan_word(&s, err);
    }
    if (kpca_given(arguments, KPCA_OPT_HELP) || kpca_given(arguments, KPCA_OPT_VERSION)) {
        return status;
    }
    for (kpca_option_id id = 0; status == KPCA_OK && id < KPCA_OPTION_IDS; id++) {
        status = kpca_given(arguments, id) ? read_value(arguments, id, err) : KPCA_OK;
    }
    return status == KPCA_OK ? check_operands(&s, err) : status;
}

bool kpca_given_as(const kpca_arguments *arguments, kpca_option_id id, const char *word)
{
    return kpca_given(arguments, id) && strcmp(arguments->values[id].text, word) == 0;
}

double kpca_number_or(const kpca_arguments *arguments, kpca_option_id id, double fallback)
{
    const kpca_value *value = &arguments->values[id];
    return value->text && !isnan(value->number) ? value->number : fallback;
}

bool kpca_is_stdin(const char *path)
{
    return path && strcmp(path, "-") == 0;
}
