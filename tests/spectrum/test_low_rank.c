/* What only the low-rank solver does: approximate, sample and stream. */
#include "base/statistics.h"
#include "experiment/toy_data.h"
#include "support/check.h"
#include "support/samples.h"

#include <math.h>

static void build(kpca_spectrum spectra[KPCA_VARIANTS], const owned_sample *sample, double sigma,
                  kpca_solver solver, size_t rank)
{
    const size_t n = sample->x.rows;
    const kpca_spectrum_request request = {.kernel = gaussian_kernel(sigma),
                                           .x = kpca_view_of(&sample->x),
                                           .targets = kpca_view_of(&sample->y),
                                           .wanted = {true, true},
                                           .columns = {n, n},
                                           .options = {solver, rank, KPCA_DEFAULT_MEMORY, 1}};
    assert_ok(kpca_spectra_build(spectra, &request, test_runtime(), NULL));
}

static void the_missing_trace_bounds_every_eigenvalue(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(400, 3, wave_target, 0.1, 1);
    kpca_spectrum exact[KPCA_VARIANTS];
    kpca_spectrum capped[KPCA_VARIANTS];
    build(exact, &sample, 2, KPCA_SOLVER_DSYEVD, 0);
    build(capped, &sample, 2, KPCA_SOLVER_LOW_RANK, 60);
    const double missing = 400 * capped[KPCA_CENTERED].missing_trace;
    assert_int_equal(capped[KPCA_CENTERED].basis.count, 60);
    assert_close(missing, 400 - kpca_sum(capped[KPCA_UNCENTERED].eigenvalues, 60), 1e-10);

    /* No rank 60 misses less than the tail; good pivots miss only a few times more. */
    const double tail = kpca_sum(exact[KPCA_UNCENTERED].eigenvalues + 60, 340);
    assert_between(missing, tail, 4 * tail);
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        for (size_t i = 0; i < 60; i++) {
            assert_between(exact[v].eigenvalues[i] - capped[v].eigenvalues[i], -1e-11, missing);
        }
    }
    kpca_spectra_free(exact);
    kpca_spectra_free(capped);
    free_sample(&sample);
}

/* 20,000 rows are far more than the pool for rank 100, so pivots come from a sample. Each lone row
 * adds an eigenvalue 1, and the other rows' trace is then known too. */
static void lone_rows_outside_the_sample_get_pivots(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(20000, 1, sinc_target, 0.1, 1);
    for (size_t k = 1; k <= 30; k++) {
        sample.x.data[601 * k] = 100 * (double)k;
    }
    kpca_spectrum spectra[KPCA_VARIANTS];
    build(spectra, &sample, 1, KPCA_SOLVER_LOW_RANK, 100);
    const kpca_spectrum *uncentered = &spectra[KPCA_UNCENTERED];
    assert_between(uncentered->missing_trace, 0, KPCA_EXACT_TRACE);
    assert_int_equal(uncentered->missed_rows, 0);
    size_t ones = 0;
    for (size_t i = 0; i < uncentered->count; i++) {
        ones += fabs(uncentered->eigenvalues[i] - 1) < 1e-8;
    }
    assert_int_equal(ones, 30);
    kpca_spectra_free(spectra);

    build(spectra, &sample, 1, KPCA_SOLVER_LOW_RANK, 20);
    assert_between((double)uncentered->missed_rows, 10, 30);
    kpca_spectra_free(spectra);
    free_sample(&sample);
}

/* Streamed twice, the rows of Q must give back the projections that the first pass summed. */
static void streamed_rows_match_the_first_pass(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(6000, 2, wave_target, 0.1, 1);
    kpca_spectrum spectra[KPCA_VARIANTS];
    build(spectra, &sample, 1, KPCA_SOLVER_LOW_RANK, 80);
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        kpca_matrix z;
        assert_ok(
            kpca_spectrum_project(&spectra[v], kpca_view_of(&sample.y), test_runtime(), &z, NULL));
        assert_int_equal(z.rows, 80);
        for (size_t i = 0; i < z.rows; i++) {
            assert_close(z.data[i], spectra[v].projections.data[i], 1e-9);
        }
        kpca_matrix_free(&z);
    }
    kpca_spectra_free(spectra);
    free_sample(&sample);
}

static void auto_takes_low_rank_only_where_it_is_exact(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(600, 2, wave_target, 0.1, 1);
    kpca_spectrum spectra[KPCA_VARIANTS];
    build(spectra, &sample, 3, KPCA_SOLVER_AUTO, 0);
    assert_int_equal(spectra[KPCA_CENTERED].route, KPCA_ROUTE_LOW_RANK);
    assert_between(spectra[KPCA_CENTERED].missing_trace, 0, KPCA_EXACT_TRACE);
    kpca_spectra_free(spectra);

    build(spectra, &sample, 0.5, KPCA_SOLVER_AUTO, 0);
    assert_int_equal(spectra[KPCA_CENTERED].route, KPCA_ROUTE_TRIDIAGONAL);
    kpca_spectra_free(spectra);
    free_sample(&sample);
}

static void a_matrix_with_few_digits_is_not_called_exact(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(150, 1, sinc_target, 0.1, 1);
    const kpca_kernel gaussian = gaussian_kernel(1);
    kpca_matrix k;
    assert_ok(kpca_matrix_new(&k, 150, 150, NULL));
    kpca_kernel_block(&gaussian, kpca_view_of(&sample.x), kpca_view_of(&sample.x), k.data, 150);
    for (size_t i = 0; i < k.rows * k.cols; i++) {
        k.data[i] = round(k.data[i] * 1e4) / 1e4;
    }
    const kpca_pipeline_request request =
        full_request((kpca_sample){.x = kpca_view_of(&k), .y = kpca_view_of(&sample.y)},
                     (kpca_kernel){.type = KPCA_KERNEL_PRECOMPUTED}, KPCA_SOLVER_LOW_RANK);
    kpca_pipeline pipeline;
    assert_ok(kpca_pipeline_run(&pipeline, &request, test_runtime(), NULL));
    assert_between(pipeline.variants[KPCA_CENTERED].spectrum.missing_trace, 1e-6, 1e-2);
    kpca_pipeline_free(&pipeline);
    kpca_matrix_free(&k);
    free_sample(&sample);
}

static void auto_does_not_give_up_on_a_slow_start(void **state)
{
    (void)state;
    /* Five clusters share the first pivots, but need only about 0.45 n in all. */
    const kpca_toy_request request = {.n = 2000, .psi = {.width = 0.2}, .seed = 1};
    kpca_toy_sample toy;
    assert_ok(kpca_toy_draw(&toy, &request, NULL));
    const owned_sample sample = {toy.x, {toy.y, 2000, 1}};
    kpca_spectrum spectra[KPCA_VARIANTS];
    build(spectra, &sample, 0.2, KPCA_SOLVER_AUTO, 0);
    assert_int_equal(spectra[KPCA_CENTERED].route, KPCA_ROUTE_LOW_RANK);
    kpca_spectra_free(spectra);
    kpca_toy_free(&toy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_missing_trace_bounds_every_eigenvalue),
        cmocka_unit_test(lone_rows_outside_the_sample_get_pivots),
        cmocka_unit_test(streamed_rows_match_the_first_pass),
        cmocka_unit_test(auto_takes_low_rank_only_where_it_is_exact),
        cmocka_unit_test(a_matrix_with_few_digits_is_not_called_exact),
        cmocka_unit_test(auto_does_not_give_up_on_a_slow_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
