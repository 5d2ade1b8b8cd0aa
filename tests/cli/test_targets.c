/* Several targets, many classes or none; and what predict can add to a prediction. */
#include "base/text.h"
#include "cli/flags.h"
#include "support/outcome.h"
#include "support/sample_files.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define fit(...) run_ok("fit", "d.csv", "--model", "m", "--json", __VA_ARGS__).out
#define apply(command, ...) run_ok(command, "m", "new.csv", __VA_ARGS__)

enum {
    ROWS = 90
};

static void assert_header(const char *csv, const char *header)
{
    char line[256];
    (void)snprintf(line, sizeof line, "%.*s", (int)strcspn(csv, "\n"), csv);
    assert_string_equal(line, header);
}

/* x runs over [0, 3) in a scattered order. u = sin x and v = exp x, with a little noise. */
static void write_curves(void)
{
    kpca_text text = {0};
    kpca_text_add(&text, "x,third,u,v\n");
    for (size_t i = 0; i < ROWS; i++) {
        const double x = 3.0 * (double)(37 * i % ROWS) / ROWS, noise = 0.02 * sin((double)(i * i));
        kpca_text_printf(&text, "%.4f,%s,%.4f,%.4f\n", x,
                         (const char *[]){"low", "\"mid,dle\"", "high"}[(size_t)x], sin(x) + noise,
                         exp(x + noise));
    }
    (void)scratch_write("d.csv", text.data);
    kpca_text_free(&text);
    (void)scratch_write("new.csv", "id,x\np,0.5\nq,NA\nr,2.5\n");
}

/* A wider kernel would keep eigenvalues near the rank's threshold, which magnify rounding. */
static void several_targets_equal_separate_fits(void **state)
{
    (void)state;
    write_curves();
    const double error =
        json_number(fit("--columns=x", "--sigma=0.2", "--target=v"), "expected_error");
    const double alone = csv_number(apply("predict", "--quiet").out, "prediction", 2);
    const char *json = fit("--columns=x", "--sigma=0.2", "--targets=u,v");
    assert_close(json_number(json, "targets.v.expected_error"), error, 1e-9);

    const char *out = apply("predict", "--interval=0.8", "--keep=id").out;
    assert_header(out, "id,prediction_u,prediction_v,lower_u,upper_u,lower_v,upper_v");
    assert_close(csv_number(out, "prediction_v", 2), alone, 1e-9 * alone);
    assert_close(csv_number(out, "prediction_u", 0), sin(0.5), 0.02);
    assert_between(alone, csv_number(out, "lower_v", 2), csv_number(out, "upper_v", 2));
    assert_between(sin(0.5), csv_number(out, "lower_u", 0), csv_number(out, "upper_u", 0));
    assert_contains(out, "\nq,NA,NA,NA,NA,NA,NA\n");
    const char *err = run_ok("predict", "m", "d.csv", "--interval=0.8").err;
    assert_contains(err, " for 'u', ");
    assert_contains(err, "of the 180 known values");
}

static void three_classes_get_labels_and_probabilities(void **state)
{
    (void)state;
    write_curves();
    (void)fit("--columns=x", "--target=third");
    assert_string_equal(apply("predict", "--quiet").out, "prediction\nlow\nNA\nhigh\n");
    assert_header(apply("predict", "--probabilities").out,
                  "prediction,probability_high,probability_low,\"probability_mid,dle\"");
    (void)scratch_write("new.csv", "x\n0.5\n");
    double p[3];
    const char *row = strstr(apply("predict", "--probabilities").out, "\nlow,") + strlen("\nlow");
    for (size_t k = 0; k < 3; k++) {
        char *end = NULL;
        p[k] = strtod(row + 1, &end);
        row = end;
    }
    assert_close(p[0] + p[1] + p[2], 1, 1e-12);
    assert_between(p[1], 0.8, 1);
    assert_refused(run_kpca("predict", "m", "new.csv", "--interval=0.9"), 1, "--probabilities");
}

static void two_classes_keep_their_score(void **state)
{
    (void)state;
    (void)sample_write("d.csv", SAMPLE_CLASSES, ROWS, 1);
    (void)fit("--estimator=ridge");
    (void)scratch_write("new.csv", "a,b\n0,0\n");
    const char *out = apply("predict", "--probabilities", "--novelty").out;
    assert_header(out, "prediction,score,probability_inside,probability_outside,novelty_p");
    assert_true(csv_number(out, "score", 0) < 0 && csv_number(out, "probability_inside", 0) > 0.5);
}

/* All the components of the linear kernel lose nothing. */
static void denoise_spells_rows_as_the_file_had_them(void **state)
{
    (void)state;
    (void)scratch_write("d.csv", "\"c,1\",day,time,share\n\"a,b\",2024-01-30,10:00,5%\n"
                                 "red,2024-01-31,11:00,7%\nred,2024-01-02,12:00,8%\n"
                                 "\"a,b\",2024-01-09,09:00,2%\nred,2024-01-20,15:30,3%\n");
    (void)fit("--no-target", "--kernel=linear", "--components=4");
    (void)scratch_write("new.csv",
                        "id,share,time,day,\"c,1\"\n7,4%,13:05,2024-01-15 06:00,\"a,b\"\n");
    const char *out = apply("denoise", "--keep=id").out;
    const char *const start = "id,\"c,1\",day,time,share\n7,\"a,b\",2024-01-15 06:00:00,13:05:00,";
    assert_contains(out, start);
    assert_close(strtod(out + strlen(start), NULL), 4, 1e-9);
    assert_contains(out, "%\n");
    assert_refused(run_kpca("predict", "m", "new.csv"), 1, "no target");
}

static void the_fit_command_of_a_colored_analysis_leaves_the_color_out(void **state)
{
    (void)state;
    write_curves();
    const char *json =
        run_ok("analyze", "d.csv", "--no-target", "--color=third", "--no-figures", "--json").out;
    assert_string_equal(json_text(json, "task"), "none");
    assert_close(json_number(json, "p"), 3, 0);
    assert_contains(json_text(json, "fit_command"), "fit d.csv --no-target --ignore third --sigma");
}

static void an_imputing_model_answers_every_row(void **state)
{
    (void)state;
    write_curves();
    const char *const options[] = {"--impute", "--best"};
    for (size_t k = 0; k < COUNT_OF(options); k++) {
        (void)fit("--columns=x", "--target=u", options[k]);
        const char *out = apply("predict", "--quiet").out;
        assert_close(csv_number(out, "prediction", 0), sin(0.5), 0.02);
        assert_between(csv_number(out, "prediction", 1), 0, 1.05);
    }
}

static void a_log_target_is_predicted_in_its_units(void **state)
{
    (void)state;
    write_curves();
    (void)fit("--columns=x", "--log-target", "--kernel=linear");
    assert_close(csv_number(apply("predict", "--quiet").out, "prediction", 2), exp(2.5), 0.1);
    assert_refused(run_kpca("fit", "d.csv", "--model=m", "--target=x", "--log-target"), 1,
                   "--log-target");
}

static void the_options_choose_how_the_error_is_measured(void **state)
{
    (void)state;
    write_curves();
    const char *const ways[][2] = {
        {"--folds=3", "folds"}, {"--group=third", "groups"}, {"--ordered", "forward"}};
    for (size_t k = 0; k < COUNT_OF(ways); k++) {
        const char *json = fit("--columns=x", "--target=u", "--sigma=1", ways[k][0]);
        assert_string_equal(json_text(json, "expected_error_by"), ways[k][1]);
    }
}

static void rows_far_outside_are_warned_of_once(void **state)
{
    (void)state;
    write_curves();
    (void)fit("--columns=x,third", "--target=u");
    (void)scratch_write("new.csv", "x,third\n0.5,low\n50,high\n0.7,lwo\n");
    const run_result result = apply("predict", "--novelty", "--quiet");
    assert_contains(result.err, "warning [outside_training]: 2 rows (lines 3, 4) lie far outside "
                                "the training data in 'x', 'third'");
    assert_between(csv_number(result.out, "novelty_p", 0), 0.05, 1);
    assert_between(csv_number(result.out, "novelty_p", 1), 0, 0.05);
    assert_null(strstr(run_ok("predict", "m", "d.csv").err, "outside_training"));
}

static void a_model_from_the_library_finds_its_columns_by_name(void **state)
{
    (void)state;
    const kpca_input inputs[] = {{.name = "a"}, {.name = "b"}};
    const kpca_data data = {.size = sizeof data,
                            .x = (double[]){1, 5, 2, 3, 4, 1, 0, 2},
                            .rows = 4,
                            .cols = 2,
                            .y = (double[]){7, 7, 9, 2},
                            .targets = 1,
                            .inputs = inputs,
                            .input_count = 2,
                            .metadata = "{\"mine\": 1}"};
    kpca_options options;
    kpca_options_init(&options, sizeof options);
    options.kernel = KPCA_KERNEL_LINEAR;
    options.components = 2;
    kpca_model *model = NULL;
    assert_ok(kpca_train(&data, NULL, &options, &model, NULL, NULL));
    assert_ok(kpca_model_save(model, scratch_path("m"), NULL));
    kpca_model_free(model);
    (void)scratch_write("new.csv", "b,a\n1,3\n");
    assert_close(csv_number(apply("predict", "--quiet").out, "prediction", 0), 7, 1e-12);
}

/* The low-rank solver stops with 1e-12 of the trace missing, which moves a score by its root. */
static void every_solver_gives_the_same_answers(void **state)
{
    (void)state;
    write_curves();
    const char *const jobs[][4] = {
        {"--targets=u,v", "predict", "--interval=0.8", "upper_v"},
        {"--target=v", "predict", "--novelty", "novelty_p"},
        {"--target=third", "predict", "--probabilities", "probability_high"},
        {"--no-target", "transform", "--keep=id", "pc2"},
        {"--no-target", "denoise", "--keep=id", "x"}};
    const char *const solvers[] = {"dsyevd", "tridiagonal", "low-rank"};
    (void)scratch_write("new.csv", "id,x\np,2.1\n");
    for (size_t j = 0; j < COUNT_OF(jobs); j++) {
        double answers[COUNT_OF(solvers)];
        for (size_t s = 0; s < COUNT_OF(solvers); s++) {
            const char *json = fit("--columns=x", "--sigma=0.5", "--components=6", jobs[j][0],
                                   "--solver", solvers[s]);
            assert_string_equal(json_text(json, "solver"), solvers[s]);
            answers[s] = csv_number(apply(jobs[j][1], jobs[j][2]).out, jobs[j][3], 0);
            assert_close(answers[s], answers[0], 1e-6);
        }
    }
}

static void numbered_classes_need_the_task(void **state)
{
    (void)state;
    (void)scratch_write("d.csv",
                        "x,grade\n1,7\n1.2,7\n1.1,7\n5,3\n5.2,3\n5.1,3\n9,5\n9.2,5\n9.1,5\n20,8\n");
    const char *json = fit("--sigma=0.3");
    assert_string_equal(json_text(json, "task"), "regress");
    assert_true(json_has_code(json, "notes", "looks_like_classes"));

    json = fit("--sigma=0.3", "--task=classify", "--estimator=ridge");
    assert_string_equal(json_text(json, "classes.labels.0"), "3");
    assert_true(json_has_code(json, "warnings", "single_row_class"));
    (void)scratch_write("new.csv", "x,grade\n5.1,3\n1.1,4\n");
    const run_result result = run_ok("predict", "m", "new.csv");
    assert_string_equal(result.out, "prediction\n3\n7\n");
    assert_contains(result.err, "warning [unseen_class]");
    assert_contains(result.err, "wrong in 1 of the 2 rows");
}

static void a_first_release_model_says_what_it_cannot_do(void **state)
{
    (void)state;
    char numbers[PATH_MAX], classes[PATH_MAX];
    assert_non_null(realpath("tests/fixtures/version1_gaussian.model", numbers));
    assert_non_null(realpath("tests/fixtures/version1_classes.model", classes));
    const char *const requests[][3] = {{"predict", numbers, "--interval=0.9"},
                                       {"predict", numbers, "--novelty"},
                                       {"transform", numbers, "--novelty"},
                                       {"denoise", numbers, "--quiet"},
                                       {"predict", classes, "--probabilities"}};
    (void)scratch_write("new.csv", "id,catalyst,humidity,minutes,temperature\np,nickel,40,50,60\n");
    for (size_t k = 0; k < COUNT_OF(requests); k++) {
        assert_refused(run_kpca(requests[k][0], requests[k][1], "new.csv", requests[k][2]), 1,
                       "fit it again");
    }
    assert_contains(run_ok("predict", numbers, "new.csv", "--keep=id").out,
                    "id,prediction\np,44.549");
}

static void requests_that_a_model_cannot_serve_name_the_way_out(void **state)
{
    (void)state;
    write_curves();
    assert_refused(run_kpca("fit", "d.csv", "--model=m", "--targets=u,third"), 1,
                   "out of --targets");
    assert_refused(run_kpca("fit", "d.csv", "--model=m", "--group=third", "--folds=4"), 1,
                   "at most 3");
    (void)fit("--columns=x", "--target=u", "--best");
    assert_refused(run_kpca("denoise", "m", "new.csv"), 1, "without --best");
    assert_refused(run_kpca("predict", "m", "new.csv", "--probabilities"), 1, "--interval");
    assert_refused(run_kpca("predict", "m", "new.csv", "--interval=0.999"), 1, "too few rows");
    assert_refused(run_kpca("predict", "m", "new.csv", "--keep=name"), 1, "one of 'id', 'x'");
}

static void contradictions_are_refused_before_reading(void **state)
{
    (void)state;
    const char *const pairs[][2] = {
        {"--target=a", "--no-target"}, {"--targets=a,b", "--target=a"},
        {"--best", "--sigma=2"},       {"--best", "--estimator=truncate"},
        {"--no-target", "--folds=3"},  {"--log-target", "--task=classify"}};
    for (size_t k = 0; k < COUNT_OF(pairs); k++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(pairs[k][1], "="), pairs[k][1]);
        assert_refused(run_kpca("fit", "absent.csv", "--model=m", pairs[k][0], pairs[k][1]), 2,
                       name);
    }
    assert_refused(run_kpca("predict", "m", "absent.csv", "--interval=0"), 2, "such as 0.9");
}

static void the_librarys_options_become_flags(void **state)
{
    (void)state;
    char message[128] =
        "`estimator=ridge`, `rho`, `log_target`, `standardize=0`; `my column`, `x`, `";
    kpca_respell_options(message, sizeof message);
    assert_string_equal(
        message, "--estimator ridge, --ridge, --log-target, --no-standardize; `my column`, `x`, `");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(several_targets_equal_separate_fits),
        scratch_test(three_classes_get_labels_and_probabilities),
        scratch_test(two_classes_keep_their_score),
        scratch_test(denoise_spells_rows_as_the_file_had_them),
        scratch_test(the_fit_command_of_a_colored_analysis_leaves_the_color_out),
        scratch_test(an_imputing_model_answers_every_row),
        scratch_test(a_log_target_is_predicted_in_its_units),
        scratch_test(the_options_choose_how_the_error_is_measured),
        scratch_test(rows_far_outside_are_warned_of_once),
        scratch_test(a_model_from_the_library_finds_its_columns_by_name),
        scratch_test(every_solver_gives_the_same_answers),
        scratch_test(numbered_classes_need_the_task),
        scratch_test(a_first_release_model_says_what_it_cannot_do),
        scratch_test(requests_that_a_model_cannot_serve_name_the_way_out),
        scratch_test(contradictions_are_refused_before_reading),
        cmocka_unit_test(the_librarys_options_become_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
