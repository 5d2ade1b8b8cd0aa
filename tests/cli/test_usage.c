/* The command line itself: spellings that work, and wrong usage. */
#include "support/outcome.h"
#include "support/sample_files.h"

#include <string.h>

typedef struct {
    const char *const *arguments;
    const char *message;
} misuse;

static void assert_all_misuse(const misuse *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_refused(run_with(NULL, cases[i].arguments), 2, cases[i].message);
    }
    assert_false(file_exists("results"));
}

static void values_are_read_strictly(void **state)
{
    (void)state;
    const misuse cases[] = {
        {LIST("--n", "0"), "--n takes a whole number from 2 up, not '0'"},
        {LIST("--n", "1"), "from 2"},
        {LIST("--n", "1e99"), "from 2 to 9007199254740992"},
        {LIST("--n", "10x"), "not '10x'"},
        {LIST("--n", "10.5"), "whole number"},
        {LIST("--n", "-5"), "whole number"},
        {LIST("--n", " 10"), "whole number"},
        {LIST("--n", "0x10"), "whole number"},
        {LIST("--n="), "not ''"},
        {LIST("--seed", "9007199254740993"), "to 9007199254740992"},
        {LIST("--threads", "0"), "from 1"},
        {LIST("--sigma", "-1"), "--sigma takes a number above 0, not '-1'"},
        {LIST("--sigma", "0"), "above 0"},
        {LIST("--sigma", "nan"), "not 'nan'"},
        {LIST("--sigma", "inf"), "not 'inf'"},
        {LIST("--sigma", "1e999"), "not '1e999'"},
        {LIST("--sigma", "0,2"), "not '0,2'"},
        {LIST("--sigma", "auto"), "a number above 0, not 'auto'"},
        {LIST("--noise", "-0.1"), "from 0 up"},
        {LIST("--kernel", "laplacian"), "'gaussian' or 'linear'"},
        {LIST("--memory", "2X"), "such as 512M"},
        {LIST("--memory", "0"), "such as 512M"},
        {LIST("--out", ""), "--out takes a name"},
        {LIST("analyze", "d.csv", "--sigma", "wide"), "above 0, 'auto' or 'per-column'"},
        {LIST("analyze", "d.csv", "--holdout", "1"), "a fraction below 1"},
        {LIST("analyze", "d.csv", "--delimiter", ";;"), "'tab'"},
        {LIST("analyze", "d.csv", "--delimiter", "\""), "one punctuation mark"},
        {LIST("analyze", "d.csv", "--date-order", "ymd"), "'dmy' or 'mdy'"},
    };
    assert_all_misuse(cases, COUNT_OF(cases));
}

static void slips_get_a_suggestion(void **state)
{
    (void)state;
    (void)scratch_write("table.csv", "");
    const misuse cases[] = {
        {LIST("--sigam", "1"), "unknown option '--sigam'; did you mean --sigma?"},
        {LIST("--trial=5"), "'--trial'; did you mean --trials?"},
        {LIST("--psi", "1"), "did you mean --psi-width?"},
        {LIST("--n_test", "5"), "did you mean --n-test?"},
        {LIST("--output", "here"), "did you mean --out?"},
        {LIST("-n", "5"), "did you mean --n?"},
        {LIST("--JSON"), "did you mean --json?"},
        {LIST("analyze", "d.csv", "--tes", "t.csv"), "did you mean --test?"},
        {LIST("--frobnicate"), "'kpca-repro --help' lists the options"},
        {LIST("fit", "--an-option-whose-name-goes-on-and-on-and-on"), "'kpca-repro fit --help'"},
        {LIST("analyse", "d.csv"), "unknown command 'analyse'; did you mean analyze?"},
        {LIST("help", "predcit"), "did you mean predict?"},
        {LIST("frobnicate"), "lists the commands"},
        {LIST("table.csv"), "put analyze before its name"},
    };
    assert_all_misuse(cases, COUNT_OF(cases));
}

static void a_misplaced_option_says_where_it_belongs(void **state)
{
    (void)state;
    const misuse cases[] = {
        {LIST("--target", "y"),
         "--target belongs to analyze, fit and filter, not to the experiment"},
        {LIST("analyze", "d.csv", "--n", "5"), "belongs to the experiment, not to analyze"},
        {LIST("analyze", "d.csv", "--ridge", "1"), "belongs to fit,"},
        {LIST("fit", "d.csv", "--model", "m", "--out", "o"),
         "the experiment, analyze and filter, not"},
        {LIST("predict", "m", "d.csv", "--sigma", "1"),
         "the experiment, analyze, fit and filter, not"},
    };
    assert_all_misuse(cases, COUNT_OF(cases));
}

static void missing_and_surplus_words_are_refused(void **state)
{
    (void)state;
    const misuse cases[] = {
        {LIST("--n"), "--n needs a value"},
        {LIST("--out", "--json"), "--out needs a value"},
        {LIST("--json=yes"), "--json takes no value"},
        {LIST("analyze"), "usage: kpca-repro analyze DATA"},
        {LIST("analyze", ""), "missing"},
        {LIST("predict", "m"), "usage: kpca-repro predict MODEL DATA"},
        {LIST("analyze", "a.csv", "b.csv"), "'b.csv' is one argument too many"},
        {LIST("fit", "d.csv"), "add --model FILE"},
    };
    assert_all_misuse(cases, COUNT_OF(cases));
}

static void contradictions_are_refused_before_any_file_is_read(void **state)
{
    (void)state;
    const misuse cases[] = {
        {LIST("--gamma", "1", "--sigma", "1"), "both set the width"},
        {LIST("--gamma", "1", "--kernel", "linear"), "gaussian kernel only"},
        {LIST("--rank", "5", "--solver", "dsyevd"), "--solver low-rank"},
        {LIST("analyze", "d", "--gamma", "1", "--kernel", "laplacian"), "gaussian kernel only"},
        {LIST("analyze", "d", "--degree", "2"), "--degree needs --kernel polynomial"},
        {LIST("analyze", "d", "--offset", "2"), "--offset needs --kernel polynomial"},
        {LIST("analyze", "d", "--sigma", "per-column", "--kernel", "linear"), "no width"},
        {LIST("analyze", "d", "--test", "t", "--holdout", "0.2"), "both choose the test rows"},
        {LIST("analyze", "d", "--no-target", "--best"), "nothing to predict"},
        {LIST("analyze", "d", "--header", "--no-header"), "contradict"},
        {LIST("analyze", "d", "--ignore", "a", "--ignore", "b"), "--ignore A,B"},
        {LIST("analyze", "-", "--test", "-"), "only once"},
        {LIST("fit", "d", "--model", "m", "--ridge", "1", "--estimator", "truncate"), "penalty"},
        {LIST("fit", "d", "--model", "-"), "must be a file"},
        {LIST("predict", "-", "-"), "must be a file"},
    };
    assert_all_misuse(cases, COUNT_OF(cases));
}

static void other_spellings_give_the_same_run(void **state)
{
    (void)state;
    const char *plain = run_ok("--n", "20", "--sigma", "0.5", "--json").out;
    assert_string_equal(run_ok("--json", "--n=20", "--sigma=.5").out, plain);
    assert_string_equal(run_ok("--n", "2e1", "experiment", "--gamma", "2", "--json").out, plain);
    assert_string_equal(run_ok("--n", "7", "--n", "20", "--sigma", "+5e-1", "--json", "--").out,
                        plain);
}

static void sizes_are_powers_of_1024(void **state)
{
    (void)state;
    const struct {
        const char *text;
        double bytes;
    } cases[] = {{"512M", 536870912}, {"1.5g", 1610612736},  {"64KiB", 65536},
                 {"2GB", 2147483648}, {"1T", 1099511627776}, {"1e6", 1000000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *json = run_ok("--n", "5", "--json", "--memory", cases[i].text).out;
        assert_close(json_number(json, "settings.memory"), cases[i].bytes, 0);
    }
}

static void the_largest_seed_survives_json(void **state)
{
    (void)state;
    assert_contains(run_ok("--n", "5", "--json", "--seed", "9007199254740992").out,
                    "9007199254740992");
}

static void two_dashes_end_the_options(void **state)
{
    (void)state;
    (void)sample_write("--json", SAMPLE_SINC, 30, 1);
    assert_contains(run_ok("--quiet", "fit", "--model", "m", "--", "--json").out, "30 rows");
}

static void an_option_without_effect_gets_a_warning(void **state)
{
    (void)state;
    assert_contains(run_ok("--kernel", "linear", "--sigma", "1").err,
                    "warning [option_ignored]: --sigma");
    assert_contains(run_ok("--kernel", "linear", "--psi-width", "1").err, "--psi-width has no");
}

static void the_version_names_the_blas_and_the_vector_path(void **state)
{
    (void)state;
    const char *version = run_ok("--version").out;
    assert_contains(version, "kpca-repro " KPCA_VERSION "\n");
    assert_contains(version, "BLAS: OpenBLAS");
    assert_contains(version, "vector path: ");
    assert_string_equal(run_ok("predict", "--version").out, version);
}

static void a_message_shows_control_characters_as_escapes(void **state)
{
    (void)state;
    const run_result result = run_kpca("--n", "\033[2J\n\xff");
    assert_refused(result, 2, "'\\x1b[2J\\n\\xff'");
    assert_null(strchr(result.err, '\033'));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(values_are_read_strictly),
        scratch_test(slips_get_a_suggestion),
        scratch_test(a_misplaced_option_says_where_it_belongs),
        scratch_test(missing_and_surplus_words_are_refused),
        scratch_test(contradictions_are_refused_before_any_file_is_read),
        scratch_test(other_spellings_give_the_same_run),
        scratch_test(sizes_are_powers_of_1024),
        scratch_test(the_largest_seed_survives_json),
        scratch_test(two_dashes_end_the_options),
        scratch_test(an_option_without_effect_gets_a_warning),
        scratch_test(the_version_names_the_blas_and_the_vector_path),
        scratch_test(a_message_shows_control_characters_as_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
