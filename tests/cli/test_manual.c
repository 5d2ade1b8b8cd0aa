/* Help, the man page, the completion and docs/commands.md agree with what the program does. */
#include "cli/syntax.h"
#include "kernel/kernel.h"
#include "spectrum/spectrum.h"
#include "support/outcome.h"
#include "support/sample_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A file that the build leaves beside the binary; valid until the next call. */
static const char *built(const char *name)
{
    static char path[4096];
    const char *program = getenv("KPCA_PROGRAM");
    const char *slash = program ? strrchr(program, '/') : NULL;
    assert_non_null(slash);
    (void)snprintf(path, sizeof path, "%.*s/%s", (int)(slash - program), program, name);
    return path;
}

static void help_lists_the_commands_own_options_and_ends_with_examples(void **state)
{
    (void)state;
    for (kpca_command_id id = 0; id < KPCA_COMMANDS; id++) {
        const char *name = kpca_commands[id].name;
        const char *help = run_ok(name, "--help").out;
        assert_string_equal(run_ok("help", name).out, help);
        assert_string_equal(run_ok("-h", name, "--n", "bad").out, help);
        assert_in_range(widest_line(help), 60, 80);
        assert_in_range(csv_rows(help), 10, 90);
        assert_null(strstr(strstr(help, "\nExamples:\n"), "\n\n"));

        bool listed[KPCA_OPTION_IDS] = {false};
        for (const kpca_option *option = kpca_option_table; option->name; option++) {
            listed[option->id] |= kpca_option_is_for(option, id);
        }
        for (const kpca_option *option = kpca_option_table; option->name; option++) {
            char line[64];
            (void)snprintf(line, sizeof line, "\n  --%s ", option->name);
            assert_int_equal(strstr(help, line) != NULL, listed[option->id]);
        }
    }
    assert_contains(run_ok("help").out, "\n  transform ");
}

static void an_options_words_are_in_its_help(void **state)
{
    (void)state;
    for (const kpca_option *option = kpca_option_table; option->name; option++) {
        assert_int_equal(option->placeholder != NULL, option->kind != KPCA_VALUE_NONE);
        for (const char *const *word = option->words; word && *word; word++) {
            assert_contains(option->help, *word);
        }
    }
}

static void every_kernel_and_solver_can_be_named(void **state)
{
    (void)state;
    for (kpca_kernel_type type = 0; type < KPCA_KERNEL_LEARNED; type++) {
        assert_refused(run_kpca("analyze", "absent", "--kernel", kpca_kernel_name(type)), 1,
                       "absent");
    }
    for (kpca_solver solver = 0; kpca_solver_name(solver); solver++) {
        const char *json = run_ok("--n", "9", "--json", "--solver", kpca_solver_name(solver)).out;
        assert_string_equal(json_text(json, "settings.solver"), kpca_solver_name(solver));
    }
}

static bool default_is_a_value(const kpca_option *option)
{
    return option->fallback && !strchr(option->fallback, ' ') &&
           strcmp(option->fallback, "guessed") != 0;
}

static void the_stated_defaults_are_the_real_ones(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_SINC, 20, 1);
    const char *experiment = run_ok("--json").out;
    for (const kpca_option *option = kpca_option_table; option->name; option++) {
        if (!default_is_a_value(option)) {
            continue;
        }
        char stated[64];
        (void)snprintf(stated, sizeof stated, "--%s=%s", option->name, option->fallback);
        if (kpca_option_is_for(option, KPCA_EXPERIMENT)) {
            assert_string_equal(run_ok("--json", stated).out, experiment);
        }
        if (kpca_option_is_for(option, KPCA_FIT)) {
            const char *other =
                strstr(option->help, "polynomial kernel") ? "--kernel=polynomial" : "--quiet";
            assert_string_equal(run_ok("fit", "d.csv", "--model=m", "--json", other, stated).out,
                                run_ok("fit", "d.csv", "--model=m", "--json", other).out);
        }
    }
}

static void the_option_list_in_the_docs_is_current(void **state)
{
    (void)state;
    const run_setup generator = {.program = built("generate-manual"),
                                 .input_path = "docs/commands.md"};
    const run_result result = run_with(&generator, LIST("markdown"));
    assert_status(result, 0);
    assert_contains(result.out, "| `--psi-width S` | experiment |");
    if (strcmp(result.out, scratch_read("docs/commands.md", NULL)) != 0) {
        fail_msg("docs/commands.md is stale; run `make option-list`");
    }
}

static void the_man_page_has_the_version_the_commands_and_the_options(void **state)
{
    (void)state;
    const char *page = scratch_read(built("kpca-repro.1"), NULL);
    assert_contains(page, KPCA_VERSION);
    assert_contains(page, ".SS transform\n");
    assert_contains(page, "\\fB\\-\\-date\\-order\\fR \\fIORDER\\fR");
}

static const char COMPLETE[] = "source \"$0\"; COMP_WORDS=(kpca-repro \"$@\"); COMP_CWORD=$#; "
                               "_kpca_repro; printf '%s ' \"${COMPREPLY[@]}\"";

/* What bash offers for the last of the words, each followed by a space. */
#define offered(...)                                                                               \
    run_with(&(run_setup){.program = "bash"},                                                      \
             LIST("-c", COMPLETE, built("kpca-repro.bash"), __VA_ARGS__))                          \
        .out

static void completion_follows_the_command(void **state)
{
    (void)state;
    (void)scratch_write("my data.csv", "");
    (void)run_ok("--n", "5", "--out", "my run");
    assert_string_equal(offered("an"), "analyze ");
    assert_string_equal(offered("--ps"), "--psi-width ");
    assert_string_equal(offered("analyze", "--ps"), " ");
    assert_string_equal(offered("fit", "d.csv", "--unc"), "--uncentered ");
    assert_string_equal(offered("--kernel", ""), "gaussian linear ");
    assert_string_equal(offered("analyze", "--kernel", "=", "mat"), "matern32 matern52 ");
    assert_string_equal(offered("analyze", "--date-order", "="), "dmy mdy ");
    assert_string_equal(offered("analyze", "--seed", ""), " ");
    assert_string_equal(offered("analyze", "my d"), "my data.csv ");
    assert_string_equal(offered("plot", "my"), "my run ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(help_lists_the_commands_own_options_and_ends_with_examples),
        scratch_test(an_options_words_are_in_its_help),
        scratch_test(every_kernel_and_solver_can_be_named),
        scratch_test(the_stated_defaults_are_the_real_ones),
        scratch_test(the_option_list_in_the_docs_is_current),
        scratch_test(the_man_page_has_the_version_the_commands_and_the_options),
        scratch_test(completion_follows_the_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
