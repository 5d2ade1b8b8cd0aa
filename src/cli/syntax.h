/* The commands and options, as plain data. Parsing, --help, the man page, the shell completion and
 * the manual's option list are all made from these tables. */
#ifndef KPCA_CLI_SYNTAX_H
#define KPCA_CLI_SYNTAX_H

#include "base/program.h"

#include <stdbool.h>
#include <stddef.h>

#define KPCA_RESULTS_FOLDER "results"

/* Readers of JSON lose whole numbers above 2^53. */
#define KPCA_LARGEST_WHOLE 9007199254740992.0

typedef enum {
    KPCA_EXPERIMENT,
    KPCA_ANALYZE,
    KPCA_FIT,
    KPCA_PREDICT,
    KPCA_TRANSFORM,
    KPCA_DENOISE,
    KPCA_FILTER,
    KPCA_PLOT,
    KPCA_COMMANDS
} kpca_command_id;

enum {
    KPCA_MAX_OPERANDS = 2,
    KPCA_MAX_EXAMPLES = 4
};

typedef struct {
    const char *name;  /* "experiment" is what runs when no command is named. */
    const char *usage; /* What follows the program's name. */
    size_t operands;
    const char *summary, *description;
    const char *examples[KPCA_MAX_EXAMPLES + 1]; /* NULL-terminated. */
} kpca_command;

extern const kpca_command kpca_commands[KPCA_COMMANDS];

typedef enum {
    KPCA_OPT_N,
    KPCA_OPT_N_TEST,
    KPCA_OPT_NOISE,
    KPCA_OPT_PSI_WIDTH,
    KPCA_OPT_TRIALS,
    KPCA_OPT_ONLINE,
    KPCA_OPT_SWEEP,
    KPCA_OPT_TARGET,
    KPCA_OPT_TARGETS,
    KPCA_OPT_NO_TARGET,
    KPCA_OPT_TASK,
    KPCA_OPT_LOG_TARGET,
    KPCA_OPT_COLUMNS,
    KPCA_OPT_IGNORE,
    KPCA_OPT_CATEGORICAL,
    KPCA_OPT_IMPUTE,
    KPCA_OPT_COLOR,
    KPCA_OPT_SIGNAL,
    KPCA_OPT_TEST,
    KPCA_OPT_HOLDOUT,
    KPCA_OPT_FOLDS,
    KPCA_OPT_GROUP,
    KPCA_OPT_ORDERED,
    KPCA_OPT_NO_STANDARDIZE,
    KPCA_OPT_BEST,
    KPCA_OPT_KERNEL,
    KPCA_OPT_SIGMA,
    KPCA_OPT_GAMMA,
    KPCA_OPT_DEGREE,
    KPCA_OPT_OFFSET,
    KPCA_OPT_COMPONENTS,
    KPCA_OPT_UNCENTERED,
    KPCA_OPT_ESTIMATOR,
    KPCA_OPT_RIDGE,
    KPCA_OPT_SERIES,
    KPCA_OPT_HORIZON,
    KPCA_OPT_STATE,
    KPCA_OPT_ALGORITHM,
    KPCA_OPT_LAGS,
    KPCA_OPT_ATOMS,
    KPCA_OPT_STEP,
    KPCA_OPT_LEAK,
    KPCA_OPT_COHERENCE,
    KPCA_OPT_EPSILON,
    KPCA_OPT_THRESHOLD,
    KPCA_OPT_NOISE_RATIO,
    KPCA_OPT_FORGET,
    KPCA_OPT_JITTER,
    KPCA_OPT_SOLVER,
    KPCA_OPT_RANK,
    KPCA_OPT_MEMORY,
    KPCA_OPT_SEED,
    KPCA_OPT_DELIMITER,
    KPCA_OPT_DECIMAL,
    KPCA_OPT_HEADER,
    KPCA_OPT_NO_HEADER,
    KPCA_OPT_SKIP,
    KPCA_OPT_DATE_ORDER,
    KPCA_OPT_ENCODING,
    KPCA_OPT_MISSING,
    KPCA_OPT_TRANSPOSE,
    KPCA_OPT_INTERVAL,
    KPCA_OPT_PROBABILITIES,
    KPCA_OPT_NOVELTY,
    KPCA_OPT_KEEP,
    KPCA_OPT_MODEL,
    KPCA_OPT_OUT,
    KPCA_OPT_NO_FIGURES,
    KPCA_OPT_JSON,
    KPCA_OPT_THREADS,
    KPCA_OPT_QUIET,
    KPCA_OPT_HELP,
    KPCA_OPT_VERSION,
    KPCA_OPTION_IDS
} kpca_option_id;

typedef enum {
    KPCA_VALUE_NONE,
    KPCA_VALUE_WORD,        /* Only the option's words. */
    KPCA_VALUE_WHOLE,       /* From `least` to `most`. */
    KPCA_VALUE_POSITIVE,    /* A finite number above 0. */
    KPCA_VALUE_NONNEGATIVE, /* A finite number from 0. */
    KPCA_VALUE_FRACTION,    /* In [0, 1). */
    KPCA_VALUE_BYTES,       /* Such as 512M. */
    KPCA_VALUE_CHARACTER,
    KPCA_VALUE_NAME,
    KPCA_VALUE_LIST,
    KPCA_VALUE_COLUMN,
    KPCA_VALUE_COLUMN_LIST,
    KPCA_VALUE_FILE,
    KPCA_VALUE_DIRECTORY
} kpca_value_kind;

typedef enum {
    KPCA_GROUP_TOY_DATA,
    KPCA_GROUP_TABLE,
    KPCA_GROUP_ERROR,
    KPCA_GROUP_MODEL,
    KPCA_GROUP_STREAM,
    KPCA_GROUP_NAMED_FILTERS,
    KPCA_GROUP_SOLVER,
    KPCA_GROUP_READER,
    KPCA_GROUP_OUTPUT,
    KPCA_GROUP_GENERAL,
    KPCA_GROUPS
} kpca_option_group;

extern const char *const kpca_group_titles[KPCA_GROUPS];

/* An option whose meaning differs between commands has a row for each meaning. */
typedef struct {
    kpca_option_id id;
    unsigned commands; /* Bit i stands for command i. */
    kpca_option_group group;
    kpca_value_kind kind;
    const char *name;        /* Without its dashes. */
    const char *placeholder; /* NULL if it takes no value. */
    const char *help;
    const char *fallback;     /* The default, as the help gives it; may be NULL. */
    const char *const *words; /* Accepted besides the kind's values; NULL, or NULL-terminated. */
    double least, most;
} kpca_option;

/* Grouped, in the order of the help; ends with a row that has no name. */
extern const kpca_option kpca_option_table[];

static inline bool kpca_option_is_for(const kpca_option *option, kpca_command_id command)
{
    return (option->commands >> command) & 1U;
}

#endif
