/* The command line, split and checked against the tables of commands and options. */
#ifndef KPCA_CLI_ARGUMENTS_H
#define KPCA_CLI_ARGUMENTS_H

#include "cli/values.h"

/* Borrows every string from argv. */
typedef struct {
    const char *program; /* As the user called it. */
    kpca_command_id command;
    const char *operands[KPCA_MAX_OPERANDS];
    kpca_value values[KPCA_OPTION_IDS];
    const kpca_option *repeated[KPCA_OPTION_IDS]; /* Given with two values; the last one counts. */
} kpca_arguments;

/* Fails only with KPCA_ERR_USAGE. After --help or --version, values and operands go unchecked. */
kpca_status kpca_arguments_read(kpca_arguments *arguments, int argc, const char *const *argv,
                                kpca_error *err);

static inline bool kpca_given(const kpca_arguments *arguments, kpca_option_id id)
{
    return arguments->values[id].text != NULL;
}

/* Whether the operands are MODEL and DATA. */
static inline bool kpca_applies_model(const kpca_arguments *arguments)
{
    return arguments->command == KPCA_PREDICT || arguments->command == KPCA_TRANSFORM ||
           arguments->command == KPCA_DENOISE;
}

/* Whether the option was given as exactly this word. */
bool kpca_given_as(const kpca_arguments *arguments, kpca_option_id id, const char *word);

/* The option's number, or `fallback` if it was not given as one. */
double kpca_number_or(const kpca_arguments *arguments, kpca_option_id id, double fallback);

/* Whether a path, which may be NULL, stands for standard input. */
bool kpca_is_stdin(const char *path);

/* A name by which an input can be compared with other files, even if it is standard input. */
static inline const char *kpca_file_behind(const char *path)
{
    return kpca_is_stdin(path) ? "/dev/stdin" : path;
}

#endif
