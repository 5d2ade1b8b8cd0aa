#include "cli/settings.h"

#include "csv/unicode.h"
#include "csv/wording.h"

#include <math.h>
#include <string.h>

static kpca_kernel_type kernel_of(const kpca_arguments *a)
{
    kpca_kernel_type kernel = KPCA_KERNEL_GAUSSIAN;
    if (kpca_given(a, KPCA_OPT_KERNEL)) {
        (void)kpca_kernel_from_name(a->values[KPCA_OPT_KERNEL].text, &kernel);
    }
    return kernel;
}

static kpca_solver solver_of(const kpca_arguments *a)
{
    kpca_solver solver = KPCA_SOLVER_AUTO;
    if (kpca_given(a, KPCA_OPT_SOLVER)) {
        (void)kpca_solver_from_name(a->values[KPCA_OPT_SOLVER].text, &solver);
    }
    return solver;
}

static double sigma_or(const kpca_arguments *a, double fallback)
{
    if (kpca_given(a, KPCA_OPT_GAMMA)) {
        return sqrt(0.5 / a->values[KPCA_OPT_GAMMA].number);
    }
    return kpca_number_or(a, KPCA_OPT_SIGMA, fallback);
}

static uint64_t whole_or(const kpca_arguments *a, kpca_option_id id, uint64_t fallback)
{
    return (uint64_t)kpca_number_or(a, id, (double)fallback);
}

/* Saturates where size_t has 32 bits. */
static size_t size_or(const kpca_arguments *a, kpca_option_id id, size_t fallback)
{
    const uint64_t whole = whole_or(a, id, fallback);
    return whole < SIZE_MAX ? (size_t)whole : SIZE_MAX;
}

static bool both(const kpca_arguments *a, kpca_option_id first, kpca_option_id second)
{
    return kpca_given(a, first) && kpca_given(a, second);
}

/* Whether the option is given as anything but this word. */
static bool given_unless(const kpca_arguments *a, kpca_option_id id, const char *word)
{
    return kpca_given(a, id) && !kpca_given_as(a, id, word);
}

static bool needs_a_target(const kpca_arguments *a)
{
    return kpca_given(a, KPCA_OPT_BEST) || given_unless(a, KPCA_OPT_TASK, "auto") ||
           kpca_given(a, KPCA_OPT_LOG_TARGET) || kpca_given(a, KPCA_OPT_SIGNAL) ||
           given_unless(a, KPCA_OPT_ESTIMATOR, "truncate") || kpca_given(a, KPCA_OPT_RIDGE) ||
           kpca_given_as(a, KPCA_OPT_SIGMA, "per-column") || kpca_given(a, KPCA_OPT_FOLDS) ||
           kpca_given(a, KPCA_OPT_TEST) || kpca_given(a, KPCA_OPT_HOLDOUT);
}

static bool chooses_the_model(const kpca_arguments *a)
{
    return kpca_given(a, KPCA_OPT_KERNEL) || given_unless(a, KPCA_OPT_SIGMA, "auto") ||
           kpca_given(a, KPCA_OPT_GAMMA) || given_unless(a, KPCA_OPT_ESTIMATOR, "ridge") ||
           kpca_given(a, KPCA_OPT_RIDGE) || kpca_given(a, KPCA_OPT_UNCENTERED) ||
           kpca_given(a, KPCA_OPT_NO_STANDARDIZE);
}

/* The first contradiction with its remedy, or NULL. */
static const char *contradiction(const kpca_arguments *a)
{
    const kpca_kernel_type kernel = kernel_of(a);
    const kpca_solver solver = solver_of(a);
    const bool first_is_stdin = kpca_is_stdin(a->operands[0]);
    const bool no_target = kpca_given(a, KPCA_OPT_NO_TARGET);
    const char *missing = a->values[KPCA_OPT_MISSING].text;
    const struct {
        bool found;
        const char *message;
    } rules[] = {
        {both(a, KPCA_OPT_GAMMA, KPCA_OPT_SIGMA),
         "--gamma and --sigma both set the width; give one"},
        {kpca_given(a, KPCA_OPT_GAMMA) && kernel != KPCA_KERNEL_GAUSSIAN,
         "--gamma is the width of the gaussian kernel only; other kernels with a width take "
         "--sigma"},
        {kpca_given(a, KPCA_OPT_DEGREE) && kernel != KPCA_KERNEL_POLYNOMIAL,
         "--degree needs --kernel polynomial"},
        {kpca_given(a, KPCA_OPT_OFFSET) && kernel != KPCA_KERNEL_POLYNOMIAL,
         "--offset needs --kernel polynomial"},
        {kpca_given(a, KPCA_OPT_RANK) && solver != KPCA_SOLVER_AUTO &&
             solver != KPCA_SOLVER_LOW_RANK,
         "--rank caps the low-rank solver only; leave it out, or use --solver low-rank"},
        {both(a, KPCA_OPT_TEST, KPCA_OPT_HOLDOUT),
         "--test and --holdout both choose the test rows; give one"},
        {kpca_given(a, KPCA_OPT_TARGET) + kpca_given(a, KPCA_OPT_TARGETS) + no_target > 1,
         "--target, --targets and --no-target contradict each other; give one"},
        {no_target && needs_a_target(a),
         "--no-target has nothing to predict, so it cannot go with --best, --task, --log-target, "
         "--signal, --estimator ridge, --ridge, --sigma per-column, --folds, --test or --holdout; "
         "leave those out"},
        {kpca_given(a, KPCA_OPT_BEST) && chooses_the_model(a),
         "--best chooses the kernel, its widths and the estimator itself; leave out --kernel, "
         "--sigma, --gamma, --estimator, --ridge, --uncentered and --no-standardize"},
        {kpca_given(a, KPCA_OPT_LOG_TARGET) && kpca_given_as(a, KPCA_OPT_TASK, "classify"),
         "--log-target is for numbers, not classes; leave it out, or use --task regress"},
        {kpca_number_or(a, KPCA_OPT_INTERVAL, 1) == 0,
         "--interval needs a level between 0 and 1, such as 0.9"},
        {kernel == KPCA_KERNEL_PRECOMPUTED && kpca_given(a, KPCA_OPT_CATEGORICAL),
         "a precomputed kernel has no categories; leave out --categorical"},
        {missing && missing[kpca_valid_utf8(missing, strlen(missing))] != '\0',
         "--missing must be UTF-8 text, whatever the file's encoding"},
        {kpca_given(a, KPCA_OPT_RIDGE) && kpca_given_as(a, KPCA_OPT_ESTIMATOR, "truncate"),
         "--ridge is the penalty of --estimator ridge, not of truncate; leave one out"},
        {both(a, KPCA_OPT_HEADER, KPCA_OPT_NO_HEADER),
         "--header and --no-header contradict each other; give one"},
        {first_is_stdin && kpca_given_as(a, KPCA_OPT_TEST, "-"),
         "standard input can be read only once; name a file for DATA or for --test"},
        {(first_is_stdin && kpca_applies_model(a)) || kpca_given_as(a, KPCA_OPT_MODEL, "-"),
         "the model must be a file; only DATA may be - for standard input"},
        {kpca_given_as(a, KPCA_OPT_STATE, "-"),
         "the state must be a file; only DATA may be - for standard input"},
        {a->command == KPCA_FIT && !kpca_given(a, KPCA_OPT_MODEL),
         "fit needs a file to save the model in; add --model FILE"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof rules[0]; i++) {
        if (rules[i].found) {
            return rules[i].message;
        }
    }
    return NULL;
}

/* Scripts often override an earlier value. But someone who names two columns may think that both
 * count, and an earlier target would become an input. */
static void warn_of_repeated_columns(const kpca_arguments *a, kpca_notes *notes)
{
    kpca_listing used = {0};
    for (kpca_option_id id = 0; id < KPCA_OPTION_IDS; id++) {
        const kpca_option *option = a->repeated[id];
        if (option && option->kind == KPCA_VALUE_COLUMN) {
            kpca_listing_add(&used, "--%s %s", option->name, kpca_quoted(a->values[id].text).text);
        }
    }
    if (used.count > 0) {
        kpca_notes_add(
            notes, KPCA_WARNING, "repeated_option",
            "only the last value of a repeated option counts: %s; the columns named "
            "before are inputs, unless --ignore names them; for several targets, say --targets A,B",
            used.text);
    }
}

kpca_status kpca_settings_check(const kpca_arguments *arguments, kpca_notes *notes, kpca_error *err)
{
    const char *message = contradiction(arguments);
    if (message) {
        return kpca_fail(err, KPCA_ERR_USAGE, "%s", message);
    }
    warn_of_repeated_columns(arguments, notes);
    const kpca_kernel_type kernel = kernel_of(arguments);
    const bool sigma = kpca_number_or(arguments, KPCA_OPT_SIGMA, 0) > 0;
    if (!kpca_kernel_has_width(kernel) && (sigma || kpca_given(arguments, KPCA_OPT_PSI_WIDTH))) {
        kpca_notes_add(notes, KPCA_WARNING, "option_ignored",
                       "%s has no effect with the %s kernel; leave it out",
                       sigma ? "--sigma" : "--psi-width", kpca_kernel_name(kernel));
    }
    return KPCA_OK;
}

kpca_experiment_options kpca_experiment_settings(const kpca_arguments *arguments)
{
    kpca_experiment_options o = kpca_experiment_defaults();
    o.n = size_or(arguments, KPCA_OPT_N, o.n);
    o.n_test = size_or(arguments, KPCA_OPT_N_TEST, o.n_test);
    o.trials = size_or(arguments, KPCA_OPT_TRIALS, o.trials);
    o.noise = kpca_number_or(arguments, KPCA_OPT_NOISE, o.noise);
    o.psi_width = kpca_number_or(arguments, KPCA_OPT_PSI_WIDTH, o.psi_width);
    o.sigma = sigma_or(arguments, o.sigma);
    o.kernel = kernel_of(arguments);
    o.solver.solver = solver_of(arguments);
    o.solver.rank = size_or(arguments, KPCA_OPT_RANK, o.solver.rank);
    o.solver.memory = kpca_number_or(arguments, KPCA_OPT_MEMORY, o.solver.memory);
    o.solver.seed = whole_or(arguments, KPCA_OPT_SEED, o.solver.seed);
    return o;
}

kpca_options kpca_analysis_settings(const kpca_arguments *arguments)
{
    kpca_options o;
    kpca_options_init(&o, sizeof o);
    o.kernel = kernel_of(arguments);
    o.solver = solver_of(arguments);
    if (kpca_given(arguments, KPCA_OPT_RIDGE) ||
        kpca_given_as(arguments, KPCA_OPT_ESTIMATOR, "ridge")) {
        o.estimator = KPCA_ESTIMATOR_RIDGE;
    }
    o.centered = !kpca_given(arguments, KPCA_OPT_UNCENTERED);
    o.standardize = !kpca_given(arguments, KPCA_OPT_NO_STANDARDIZE);
    o.per_column = kpca_given_as(arguments, KPCA_OPT_SIGMA, "per-column");
    o.threads = (int)kpca_number_or(arguments, KPCA_OPT_THREADS, o.threads);
    o.degree = (int)kpca_number_or(arguments, KPCA_OPT_DEGREE, o.degree);
    o.offset = kpca_number_or(arguments, KPCA_OPT_OFFSET, o.offset);
    o.sigma = kpca_kernel_has_width(o.kernel) ? sigma_or(arguments, o.sigma) : o.sigma;
    o.rho = kpca_number_or(arguments, KPCA_OPT_RIDGE, o.rho);
    o.components = (int64_t)kpca_number_or(arguments, KPCA_OPT_COMPONENTS, (double)o.components);
    o.rank = whole_or(arguments, KPCA_OPT_RANK, o.rank);
    o.memory = whole_or(arguments, KPCA_OPT_MEMORY, o.memory);
    o.seed = whole_or(arguments, KPCA_OPT_SEED, o.seed);
    o.best = kpca_given(arguments, KPCA_OPT_BEST);
    o.impute = o.best || kpca_given(arguments, KPCA_OPT_IMPUTE);
    o.log_target = kpca_given(arguments, KPCA_OPT_LOG_TARGET);
    o.folds = (int)kpca_number_or(arguments, KPCA_OPT_FOLDS, o.folds);
    o.ordered = kpca_given(arguments, KPCA_OPT_ORDERED);
    return o;
}

/* The character that a value spells or names; 0 if there is no value. */
static char character_of(const char *text)
{
    static const struct {
        const char *name;
        char character;
    } names[] = {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"\\t", '\t'},
                 {"pipe", '|'},  {"space", ' '},     {"point", '.'}};
    if (!text) {
        return '\0';
    }
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (strcmp(text, names[i].name) == 0) {
            return names[i].character;
        }
    }
    return text[0];
}

kpca_dialect kpca_dialect_settings(const kpca_arguments *arguments)
{
    kpca_dialect dialect = {.delimiter = character_of(arguments->values[KPCA_OPT_DELIMITER].text),
                            .decimal = character_of(arguments->values[KPCA_OPT_DECIMAL].text),
                            .skip = size_or(arguments, KPCA_OPT_SKIP, 0),
                            .encoding = arguments->values[KPCA_OPT_ENCODING].text,
                            .missing = arguments->values[KPCA_OPT_MISSING].text,
                            .transpose = kpca_given(arguments, KPCA_OPT_TRANSPOSE)};
    if (kpca_given(arguments, KPCA_OPT_HEADER)) {
        dialect.header = KPCA_HEADER_YES;
    } else if (kpca_given(arguments, KPCA_OPT_NO_HEADER)) {
        dialect.header = KPCA_HEADER_NO;
    }
    if (kpca_given_as(arguments, KPCA_OPT_DATE_ORDER, "dmy")) {
        dialect.dates = KPCA_DATES_DAY_FIRST;
    } else if (kpca_given_as(arguments, KPCA_OPT_DATE_ORDER, "mdy")) {
        dialect.dates = KPCA_DATES_MONTH_FIRST;
    }
    return dialect;
}

kpca_dataset_options kpca_dataset_settings(const kpca_arguments *arguments)
{
    const kpca_options analysis = kpca_analysis_settings(arguments);
    kpca_dataset_options o = {.path = arguments->operands[0],
                              .dialect = kpca_dialect_settings(arguments),
                              .target = arguments->values[KPCA_OPT_TARGET].text,
                              .targets = arguments->values[KPCA_OPT_TARGETS].text,
                              .no_target = kpca_given(arguments, KPCA_OPT_NO_TARGET),
                              .color = arguments->values[KPCA_OPT_COLOR].text,
                              .group = arguments->values[KPCA_OPT_GROUP].text,
                              .impute = analysis.impute,
                              .signal = arguments->values[KPCA_OPT_SIGNAL].text,
                              .columns = arguments->values[KPCA_OPT_COLUMNS].text,
                              .ignore = arguments->values[KPCA_OPT_IGNORE].text,
                              .categorical = arguments->values[KPCA_OPT_CATEGORICAL].text,
                              .precomputed = analysis.kernel == KPCA_KERNEL_PRECOMPUTED,
                              .test_path = arguments->values[KPCA_OPT_TEST].text,
                              .holdout = kpca_number_or(arguments, KPCA_OPT_HOLDOUT, 0),
                              .ordered = kpca_given(arguments, KPCA_OPT_ORDERED),
                              .seed = analysis.seed};
    if (kpca_given_as(arguments, KPCA_OPT_TASK, "regress") || analysis.log_target) {
        o.task = KPCA_TASK_REGRESS;
    } else if (kpca_given_as(arguments, KPCA_OPT_TASK, "classify")) {
        o.task = KPCA_TASK_CLASSIFY;
    }
    return o;
}
