#include "report/report.h"
#include "support/outcome.h"
#include "support/sample_files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *table_with_header(const char *name, const char *header)
{
    const char *csv = file_text(name);
    assert_int_equal(strcspn(csv, "\n"), strlen(header));
    assert_memory_equal(csv, header, strlen(header));
    return csv;
}

static void assert_column(const char *csv, const char *name, const double *values, size_t count)
{
    double *read = calloc(count, sizeof *read);
    assert_int_equal(csv_column(csv, name, read, count), count);
    assert_memory_equal(read, values, count * sizeof *read);
    free(read);
}

static void write_experiment(kpca_experiment *experiment, const kpca_experiment_options *options)
{
    const kpca_runtime runtime = kpca_runtime_new(2);
    const kpca_destination destination = {.directory = scratch_path("out")};
    assert_ok(kpca_experiment_run(experiment, options, &runtime, NULL, NULL));
    assert_ok(kpca_write_results(&destination, &kpca_experiment_outputs, experiment, NULL, &runtime,
                                 NULL));
}

/* Enough rows for several buffers, and for the tables to be written in parallel. */
static void large_tables_read_back_bit_for_bit(void **state)
{
    (void)state;
    kpca_experiment_options options = kpca_experiment_defaults();
    options.kernel = KPCA_KERNEL_LINEAR;
    options.n = 6000;
    options.n_test = 3000;
    kpca_experiment experiment;
    write_experiment(&experiment, &options);

    const kpca_trial *trial = &experiment.first;
    const char *train = table_with_header("out/train.csv", "x1,x2,y");
    assert_int_equal(csv_rows(train), 6000);
    assert_column(train, "x1", kpca_column(&trial->train.x, 0), 6000);
    assert_column(train, "x2", kpca_column(&trial->train.x, 1), 6000);
    assert_column(train, "y", trial->train.y, 6000);
    assert_column(table_with_header("out/test.csv", "x1,x2,y"), "y", trial->test.y, 3000);
    assert_column(table_with_header("out/train_truth.csv", "g,cluster"), "g", trial->train.g, 6000);
    assert_false(file_exists("out/trials.csv"));
    kpca_experiment_free(&experiment);
}

static void each_result_is_in_its_column(void **state)
{
    (void)state;
    kpca_experiment_options options = kpca_experiment_defaults();
    options.n = 20;
    options.trials = 4;
    kpca_experiment experiment;
    write_experiment(&experiment, &options);
    const kpca_variant_result *u = &experiment.first.pipeline.variants[KPCA_UNCENTERED];
    const kpca_variant_result *c = &experiment.first.pipeline.variants[KPCA_CENTERED];

    const char *csv = table_with_header("out/spectrum.csv", "component,uncentered,centered");
    assert_column(csv, "uncentered", u->spectrum.eigenvalues, 20);
    assert_column(csv, "centered", c->spectrum.eigenvalues, 20);

    csv = table_with_header(
        "out/contributions.csv",
        "component,uncentered_observed,centered_observed,uncentered_signal,centered_signal,"
        "uncentered_theory,centered_theory,uncentered_bound,centered_bound");
    for (size_t i = 0; i < 19; i++) {
        assert_close(csv_number(csv, "component", i), (double)i + 1, 0);
        assert_close(csv_number(csv, "centered_observed", i), fabs(c->projected.z.data[i]), 0);
        assert_close(csv_number(csv, "uncentered_signal", i), fabs(u->signal[i]), 0);
    }
    assert_column(csv, "centered_theory",
                  experiment.first.identities.variants[KPCA_CENTERED].right_side, 19);
    assert_column(csv, "uncentered_bound", experiment.first.theory[KPCA_UNCENTERED].bound, 20);

    csv = table_with_header("out/errors.csv",
                            "components,uncentered_train,centered_train,uncentered_loo,"
                            "centered_loo,uncentered_test,centered_test");
    assert_column(csv, "uncentered_train", u->curves->train, 21);
    assert_column(csv, "centered_loo", c->curves->loo, 2);
    assert_column(csv, "centered_test", c->curves->test, 20);
    assert_string_equal(csv + strlen(csv) - 2, ",\n"); /* The centered rank is only 19. */

    csv = table_with_header(
        "out/trials.csv",
        "trial,uncentered_best_components,centered_best_components,uncentered_best_test_error,"
        "centered_best_test_error,uncentered_decay_slope,centered_decay_slope,"
        "uncentered_identity_residual,centered_identity_residual");
    const kpca_trial_summary *trials = &experiment.trials[KPCA_CENTERED];
    assert_column(csv, "centered_decay_slope", kpca_column(&trials->measures, KPCA_DECAY_SLOPE), 4);
    assert_close(csv_number(file_text("out/spectrum_bands.csv"), "centered_high", 2),
                 trials->eigenvalues[2].high, 0);
    assert_close(csv_number(file_text("out/error_bands.csv"), "centered_low", 2),
                 trials->test_errors[2].low, 0);
    kpca_experiment_free(&experiment);
}

/* The line through (0, 0), (1, 1), (3, 4) is (19 x - 2) / 14; the leverages are 10, 5, 13
 * over 14. */
static void rows_are_reported_by_their_line(void **state)
{
    (void)state;
    const char *data = scratch_write("line.csv", "x,y\n0,0\n2,NA\n1,1\n\n3,4\n");
    (void)run_ok("analyze", data, "--out=out", "--no-figures", "--kernel=linear", "--components=1");
    const char *csv = table_with_header("out/fitted.csv", "line,target,fit,loo_residual,leverage");
    assert_column(csv, "line", (const double[]){2, 4, 6}, 3);
    assert_column(csv, "target", (const double[]){0, 1, 4}, 3);
    assert_close(csv_number(csv, "fit", 2), 55.0 / 14, 1e-13);
    assert_close(csv_number(csv, "leverage", 2), 13.0 / 14, 1e-13);
    assert_close(csv_number(csv, "loo_residual", 2), 1, 1e-13);

    csv = table_with_header("out/component_scores.csv", "line,target,pc1,pc2");
    assert_close(csv_number(csv, "pc1", 2), 5 / sqrt(14), 1e-13);
    assert_true(isnan(csv_number(csv, "pc2", 2)));
    assert_close(csv_number(file_text("out/fitted_curve.csv"), "fit", 0), -2.0 / 14, 1e-13);
    assert_string_equal(file_text("out/curve_rows.csv"), "x,target\n0,0\n1,1\n3,4\n");
    (void)table_with_header("out/contributions.csv",
                            "component,uncentered_observed,centered_observed");
    assert_int_equal(csv_rows(file_text("out/widths.csv")), 0);
}

static void the_scan_holds_the_chosen_width(void **state)
{
    (void)state;
    const char *data = sample_write("mixed.csv", SAMPLE_MIXED, 60, 1);
    const char *json =
        run_ok("analyze", data, "--out=out", "--no-figures", "--json", "--signal=g").out;
    (void)table_with_header(
        "out/contributions.csv",
        "component,uncentered_observed,centered_observed,uncentered_signal,centered_signal,"
        "uncentered_theory,centered_theory");
    assert_false(file_exists("out/fitted_curve.csv"));

    for (const char *const *name = LIST("out/widths.csv", "out/width_map.csv"); *name; name++) {
        const char *csv = file_text(*name);
        size_t best = 0;
        for (size_t i = 0; i < csv_rows(csv); i++) {
            best = csv_number(csv, "loo_error", i) < csv_number(csv, "loo_error", best) ? i : best;
        }
        assert_close(csv_number(csv, "sigma", best), json_number(json, "sigma"), 0);
        assert_close(csv_number(csv, "components", best), json_number(json, "centered.components"),
                     0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(large_tables_read_back_bit_for_bit),
        scratch_test(each_result_is_in_its_column),
        scratch_test(rows_are_reported_by_their_line),
        scratch_test(the_scan_holds_the_chosen_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
