#include "experiment/experiment.h"
#include "support/check.h"
#include "support/samples.h"

#include <math.h>
#include <string.h>

static kpca_notes notes;

static void run(kpca_experiment *experiment, const kpca_experiment_options *options)
{
    notes.count = 0;
    assert_ok(kpca_experiment_run(experiment, options, test_runtime(), &notes, NULL));
}

static kpca_outcome outcome_of(const kpca_experiment *experiment, const char *code)
{
    size_t i = 0;
    while (i + 1 < KPCA_CLAIMS && strcmp(experiment->claims[i].code, code) != 0) {
        i++;
    }
    assert_string_equal(experiment->claims[i].code, code);
    return experiment->claims[i].outcome;
}

static void assert_identities_within(const kpca_experiment *experiment, double tolerance)
{
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        assert_between(experiment->first.identities.variants[v].residual, 0, tolerance);
        assert_between(experiment->first.theory[v].bound_ratio, 0.1, 1);
    }
    assert_int_equal(outcome_of(experiment, "uncentered_identity"), KPCA_HOLDS);
    assert_int_equal(outcome_of(experiment, "centered_identity"), KPCA_HOLDS);
}

static void identities_bound_and_lemmas_hold_over_100_seeds(void **state)
{
    (void)state;
    kpca_experiment_options options = kpca_experiment_defaults();
    for (options.solver.seed = 1; options.solver.seed <= 100; options.solver.seed++) {
        kpca_experiment experiment;
        run(&experiment, &options);
        assert_identities_within(&experiment, 1e-10);
        const kpca_lemmas *lemmas = &experiment.first.lemmas;
        assert_between(experiment.first.identities.negative_control, 1e-2, INFINITY);
        assert_between(lemmas->interlacing_violation, 0, 1e-13);
        assert_close(lemmas->mean_distance, lemmas->mean_distance_spectral, 1e-6);
        assert_int_equal(outcome_of(&experiment, "rank_drop"), KPCA_HOLDS);
        assert_int_equal(outcome_of(&experiment, "mean_distance"), KPCA_HOLDS);
        kpca_experiment_free(&experiment);
    }
}

static void identities_hold_where_the_matrix_is_singular(void **state)
{
    (void)state;
    kpca_experiment_options cases[] = {kpca_experiment_defaults(), kpca_experiment_defaults()};
    cases[0].sigma = 1;
    cases[0].psi_width = 1;
    cases[1].n = 1000;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (kpca_solver solver = KPCA_SOLVER_DSYEVD; kpca_solver_name(solver); solver++) {
            cases[i].solver.solver = solver;
            kpca_experiment experiment;
            run(&experiment, &cases[i]);
            assert_identities_within(&experiment, 1e-6);
            assert_non_null(kpca_notes_find(&notes, "numerically_singular"));
            assert_int_equal(outcome_of(&experiment, "rank_drop"), KPCA_NOT_TESTABLE);
            kpca_experiment_free(&experiment);
        }
    }
}

static void a_psi_outside_the_space_is_said_not_failed(void **state)
{
    (void)state;
    kpca_experiment_options options = kpca_experiment_defaults();
    options.sigma = 1;
    kpca_experiment experiment;
    run(&experiment, &options);
    assert_non_null(kpca_notes_find(&notes, "psi_outside_h"));
    assert_int_equal(outcome_of(&experiment, "bound"), KPCA_NOT_TESTABLE);
    assert_int_not_equal(outcome_of(&experiment, "centered_identity"), KPCA_FAILS);
    assert_int_equal(outcome_of(&experiment, "decay_rate"), KPCA_FAILS);
    assert_non_null(kpca_notes_find(&notes, "kernel_mismatch"));
    kpca_experiment_free(&experiment);
}

/* Many points in the plane hold 0 in their affine hull; two do not. */
static void the_linear_case_shows_both_sides_of_the_lemmas(void **state)
{
    (void)state;
    kpca_experiment_options options = kpca_experiment_defaults();
    options.kernel = KPCA_KERNEL_LINEAR;
    const size_t sizes[] = {100, 2};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        options.n = sizes[i];
        kpca_experiment experiment;
        run(&experiment, &options);
        assert_identities_within(&experiment, 1e-13);
        assert_int_equal(experiment.first.pipeline.variants[KPCA_UNCENTERED].spectrum.rank, 2);
        assert_int_equal(experiment.first.pipeline.variants[KPCA_CENTERED].spectrum.rank, 2 - i);
        assert_int_equal(outcome_of(&experiment, "rank_drop"), KPCA_HOLDS);
        assert_int_equal(outcome_of(&experiment, "mean_distance"), KPCA_HOLDS);
        kpca_experiment_free(&experiment);
    }
}

/* The expected medians come from 200 draws of an independent NumPy implementation. A median of
 * 200 has a standard error of 1.25 sd / sqrt(200), with sd = band / 3.3; the tolerances are about
 * four standard errors of a difference of two such medians. */
static void trials_agree_with_an_independent_implementation(void **state)
{
    (void)state;
    kpca_experiment_options options = kpca_experiment_defaults();
    options.trials = 200;
    kpca_experiment experiment;
    run(&experiment, &options);
    const kpca_band *uncentered = experiment.trials[KPCA_UNCENTERED].measure_bands;
    const kpca_band *centered = experiment.trials[KPCA_CENTERED].measure_bands;
    assert_close(uncentered[KPCA_BEST_TEST_ERROR].median, 0.158, 0.009);
    assert_close(centered[KPCA_BEST_TEST_ERROR].median, 0.167, 0.009);
    assert_close(uncentered[KPCA_BEST_COMPONENTS].median, 40, 4);
    assert_close(centered[KPCA_BEST_COMPONENTS].median, 42, 4);
    assert_close(centered[KPCA_DECAY_SLOPE].median, 0.70, 0.02);
    assert_close(centered[KPCA_BEST_TEST_ERROR].low, 0.138, 0.015);
    assert_close(centered[KPCA_BEST_TEST_ERROR].high, 0.201, 0.015);
    assert_close(experiment.noise_error.median, 0.133, 0.007);
    assert_between(centered[KPCA_IDENTITY_RESIDUAL].median, 0, 1e-13);
    assert_between(experiment.trials[KPCA_UNCENTERED].test_errors[100].median, 2, 6);
    kpca_experiment_free(&experiment);
}

static void trials_do_not_depend_on_the_thread_count(void **state)
{
    (void)state;
    kpca_experiment_options options = kpca_experiment_defaults();
    kpca_experiment plain;
    run(&plain, &options);
    options.trials = 7;
    kpca_experiment runs[2];
    for (size_t i = 0; i < 2; i++) {
        const kpca_runtime runtime = kpca_runtime_new(1 + 2 * i);
        assert_ok(kpca_experiment_run(&runs[i], &options, &runtime, NULL, NULL));
    }
    const double *one = kpca_column(&runs[0].trials[KPCA_CENTERED].measures, KPCA_BEST_TEST_ERROR);
    const double *three =
        kpca_column(&runs[1].trials[KPCA_CENTERED].measures, KPCA_BEST_TEST_ERROR);
    assert_close(one[0], plain.first.theory[KPCA_CENTERED].best_test_error, 1e-12);
    for (size_t t = 1; t < 7; t++) {
        assert_close(one[t], three[t], 1e-12);
        assert_true(fabs(one[t] - one[t - 1]) > 1e-6);
    }
    kpca_experiment_free(&plain);
    kpca_experiment_free(&runs[0]);
    kpca_experiment_free(&runs[1]);
}

static void other_settings_leave_the_training_inputs_alone(void **state)
{
    (void)state;
    kpca_experiment_options options = kpca_experiment_defaults();
    kpca_experiment plain;
    kpca_experiment changed;
    run(&plain, &options);
    options.n_test = 37;
    options.noise = 0.5;
    options.sigma = 0.1;
    run(&changed, &options);
    assert_memory_equal(plain.first.train.x.data, changed.first.train.x.data, 200 * sizeof(double));
    assert_memory_equal(plain.first.train.g, changed.first.train.g, 100 * sizeof(double));
    assert_true(plain.first.train.x.data[0] != plain.first.test.x.data[0]);
    kpca_experiment_free(&plain);
    kpca_experiment_free(&changed);
}

/* With psi's width equal to sigma, psi = sum_k a_k k(c_k, .) at centers far apart, so its squared
 * norm is sum a_k^2. In general each bump's is s^4 / (sigma^2 (2 s^2 - sigma^2)). */
static void psi_has_its_norm(void **state)
{
    (void)state;
    assert_close(kpca_psi_norm((kpca_psi){.width = 0.2}, 0.2), sqrt(8.5), 1e-14);
    assert_close(kpca_psi_norm((kpca_psi){.width = 0.2}, 0.1), sqrt(8.5 * 16 / 7), 1e-14);
    assert_true(isinf(kpca_psi_norm((kpca_psi){.width = 0.2}, 0.3)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identities_bound_and_lemmas_hold_over_100_seeds),
        cmocka_unit_test(identities_hold_where_the_matrix_is_singular),
        cmocka_unit_test(a_psi_outside_the_space_is_said_not_failed),
        cmocka_unit_test(the_linear_case_shows_both_sides_of_the_lemmas),
        cmocka_unit_test(trials_agree_with_an_independent_implementation),
        cmocka_unit_test(trials_do_not_depend_on_the_thread_count),
        cmocka_unit_test(other_settings_leave_the_training_inputs_alone),
        cmocka_unit_test(psi_has_its_norm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
