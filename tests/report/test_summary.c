#include "report/json.h"
#include "support/outcome.h"
#include "support/sample_files.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static void numbers_are_short_exact_or_null(void **state)
{
    (void)state;
    bool failed = false;
    const kpca_json root = kpca_json_root(&failed);
    kpca_json_number(root, "short", 0.2);
    kpca_json_number(root, "long", 0.1 + 0.2);
    kpca_json_bytes(root, "\"", "caf\xe9\n");
    kpca_json_string(root, "1.50", "\\\"2.50e0\\");
    kpca_json_number(root, "whole", -2);
    kpca_json_number(root, "tiny", 1e-20);
    (void)kpca_json_array(root, "empty");
    const kpca_json list = kpca_json_array(root, "list");
    kpca_json_number(list, NULL, NAN);
    kpca_json_number(list, NULL, INFINITY);
    kpca_json_number(list, NULL, DBL_MAX);
    kpca_json_count(list, NULL, (uint64_t)1 << 53);

    kpca_text text = {0};
    kpca_json_print(root.value, &text);
    assert_false(failed);
    assert_string_equal(text.data, "{\n"
                                   "  \"short\": 0.2,\n"
                                   "  \"long\": 0.30000000000000004,\n"
                                   "  \"\\\"\": \"caf\\\\xe9\\n\",\n"
                                   "  \"1.50\": \"\\\\\\\"2.50e0\\\\\",\n"
                                   "  \"whole\": -2,\n"
                                   "  \"tiny\": 1e-20,\n"
                                   "  \"empty\": [],\n"
                                   "  \"list\": [\n"
                                   "    null,\n"
                                   "    null,\n"
                                   "    1.7976931348623157e+308,\n"
                                   "    9007199254740992\n"
                                   "  ]\n"
                                   "}\n");
    kpca_text_free(&text);
    json_decref(root.value);
}

static void assert_keys(const char *json, const char *object, const char *const *keys)
{
    for (; *keys; keys++) {
        char path[128];
        (void)snprintf(path, sizeof path, "%s%s", object, *keys);
        if (!json_has(json, path)) {
            fail_msg("the summary lacks %s", path);
        }
    }
}

static void assert_variant_keys(const char *json, const char *const *keys)
{
    assert_keys(json, "uncentered.", keys);
    assert_keys(json, "centered.", keys);
}

static void assert_shared_keys(const char *json)
{
    assert_keys(json, "",
                LIST("schema_version", "version", "n", "p", "kernel", "sigma", "solver",
                     "error_measure", "warnings", "notes", "settings.seed"));
    assert_variant_keys(json, LIST("rank", "components", "components_two_component", "loo_error",
                                   "test_error", "noise_sd"));
}

static void the_experiment_has_its_keys(void **state)
{
    (void)state;
    const char *json = run_ok("--json", "--n=30", "--trials=3", "--seed=7").out;
    assert_shared_keys(json);
    assert_variant_keys(
        json, LIST("best_components", "best_test_error", "identity_residual", "decay_slope"));
    assert_keys(json, "", LIST("claims.0.outcome", "lemmas.negative_control"));
    assert_string_equal(json_text(json, "error_measure"), "relative");
    assert_close(json_number(json, "gamma"), 12.5, 1e-14);
    assert_close(json_number(json, "settings.seed"), 7, 0);
    assert_false(json_has(json, "missing_trace"));

    double slopes[3];
    (void)csv_column(file_text("results/trials.csv"), "centered_decay_slope", slopes, 3);
    const double median =
        fmax(fmin(slopes[0], slopes[1]), fmin(fmax(slopes[0], slopes[1]), slopes[2]));
    assert_close(json_number(json, "trials.centered.decay_slope.median"), median, 0);

    json = run_ok("--json", "--n=30", "--solver=low-rank", "--rank=5").out;
    assert_between(json_number(json, "missing_trace"), 0.01, 1);
    assert_true(json_has_code(json, "warnings", "approximate"));
    assert_true(isnan(json_number(run_ok("--json", "--kernel=linear").out, "sigma")));
}

static void an_analysis_has_its_keys_and_settings(void **state)
{
    (void)state;
    const char *data = sample_write("caf\xe9.csv", SAMPLE_CLASSES, 60, 1);
    const char *json = run_ok("analyze", data, "--json", "--no-figures", "--holdout=0.25",
                              "--ordered", "--header", "--delimiter=,", "--components=4")
                           .out;
    assert_shared_keys(json);
    assert_variant_keys(json, LIST("test_error_rate", "components_low", "noise_sd_high"));
    assert_keys(json, "ridge.", LIST("sigma", "rho", "loo_error", "test_error"));
    assert_keys(json, "", LIST("signal", "linear.loo_error", "uncentered.demeaned_loo_error"));
    assert_string_equal(json_text(json, "error_measure"), "rmse");
    assert_string_equal(json_text(json, "data.target.levels.1"), "outside");
    assert_contains(json_text(json, "data.file"), "/caf\\xe9.csv");
    assert_string_equal(json_text(json, "settings.sigma"), "auto");
    assert_string_equal(json_text(json, "settings.delimiter"), ",");
    assert_close(json_number(json, "n"), 45, 0);
    assert_close(json_number(json, "settings.holdout"), 0.25, 0);
    assert_close(json_number(json, "settings.ordered"), 1, 0);
    assert_close(json_number(json, "settings.components"), 4, 0);
}

static void every_column_keeps_a_width_of_its_own(void **state)
{
    (void)state;
    const char *data = scratch_write("twins.csv", "k,k=a,y\na,1,2\nb,2,1\na,4,5\nb,3,3\na,7,6\n"
                                                  "b,5,9\na,6,4\nb,9,8\n");
    const char *json = run_ok("fit", data, "--model=m", "--json", "--sigma=per-column").out;
    assert_keys(json, "column_widths.", LIST("k=a", "k=b", "k=a #2"));
    assert_string_equal(json_text(json, "command"), "fit");
    assert_string_equal(json_text(json, "settings.estimator"), "truncate");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_short_exact_or_null),
        scratch_test(the_experiment_has_its_keys),
        scratch_test(an_analysis_has_its_keys_and_settings),
        scratch_test(every_column_keeps_a_width_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
