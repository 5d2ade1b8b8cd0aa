/* Seeded properties of the shared pipeline, with each solver in turn. */
#include "base/statistics.h"
#include "support/check.h"
#include "support/samples.h"

#include <math.h>

enum {
    N = 50,
    SEEDS = 30
};

static void run(kpca_pipeline *pipeline, const owned_sample *sample, uint64_t seed)
{
    const kpca_pipeline_request request = full_request(
        sample_of(sample), gaussian_kernel(1), (kpca_solver)(KPCA_SOLVER_DSYEVD + seed % 3));
    assert_ok(kpca_pipeline_run(pipeline, &request, test_runtime(), NULL));
}

static void assert_same_fit(const kpca_variant_result *a, const kpca_variant_result *b)
{
    assert_int_equal(chosen_components(a), chosen_components(b));
    assert_int_equal(a->curves->dimension.two_component, b->curves->dimension.two_component);
    assert_close(truncation_error(a), truncation_error(b), 1e-8);
    assert_close(a->curves->noise.sd, b->curves->noise.sd, 1e-8);
    for (size_t i = 0; i < kpca_search_cap(&a->spectrum); i++) {
        assert_close(a->spectrum.eigenvalues[i], b->spectrum.eigenvalues[i], 1e-11);
        assert_close(fabs(a->projected.z.data[i]), fabs(b->projected.z.data[i]), 1e-7);
    }
}

static void check_unchanged(void (*change)(owned_sample *sample), kpca_variant from)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        owned_sample sample = draw_sample(N, 2, wave_target, 0.1, seed);
        owned_sample changed = draw_sample(N, 2, wave_target, 0.1, seed);
        change(&changed);
        kpca_pipeline before;
        kpca_pipeline after;
        run(&before, &sample, seed);
        run(&after, &changed, seed);
        for (size_t v = from; v < KPCA_VARIANTS; v++) {
            assert_same_fit(&before.variants[v], &after.variants[v]);
        }
        kpca_pipeline_free(&before);
        kpca_pipeline_free(&after);
        free_sample(&sample);
        free_sample(&changed);
    }
}

static void reorder_rows(owned_sample *sample)
{
    size_t order[N];
    for (size_t j = 0; j < N; j++) {
        order[j] = (7 * j + 3) % N;
    }
    owned_sample reordered;
    assert_ok(kpca_matrix_gather(&reordered.x, kpca_view_of(&sample->x), order, N, NULL));
    assert_ok(kpca_matrix_gather(&reordered.y, kpca_view_of(&sample->y), order, N, NULL));
    free_sample(sample);
    *sample = reordered;
}

static void shift_inputs(owned_sample *sample)
{
    kpca_add_constant(kpca_column(&sample->x, 0), N, 1000);
    kpca_add_constant(kpca_column(&sample->x, 1), N, -37.5);
}

static void shift_target(owned_sample *sample)
{
    kpca_add_constant(sample->y.data, N, 1e5);
}

static void the_order_of_rows_changes_nothing(void **state)
{
    (void)state;
    check_unchanged(reorder_rows, KPCA_UNCENTERED);
}

static void a_shift_of_the_inputs_changes_nothing(void **state)
{
    (void)state;
    check_unchanged(shift_inputs, KPCA_UNCENTERED);
}

static void a_shift_of_the_target_leaves_the_centered_fit(void **state)
{
    (void)state;
    check_unchanged(shift_target, KPCA_CENTERED);
}

/* K 1 = 0: one eigenvalue vanishes, the others add up to the trace of J K_u J, and no component
 * has any part along 1. */
static void centering_sends_one_to_zero_and_the_spectra_interlace(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        owned_sample sample = draw_sample(N, 2, wave_target, 0.1, seed);
        const kpca_kernel kernel = gaussian_kernel(1);
        double k[N * N];
        kpca_kernel_block(&kernel, kpca_view_of(&sample.x), kpca_view_of(&sample.x), k, N);
        kpca_pipeline pipeline;
        run(&pipeline, &sample, seed);
        const double *outer = pipeline.variants[KPCA_UNCENTERED].spectrum.eigenvalues;
        const kpca_spectrum *centered = &pipeline.variants[KPCA_CENTERED].spectrum;
        assert_int_equal(centered->rank, N - 1);
        assert_close(centered->eigenvalues[N - 1], 0, 1e-13);
        assert_close(kpca_sum(centered->eigenvalues, N), N - kpca_sum(k, COUNT_OF(k)) / N, 1e-12);

        double ones[N] = {0};
        kpca_add_constant(ones, N, 1);
        kpca_matrix along;
        assert_ok(kpca_spectrum_project(centered, kpca_view_of_vector(ones, N), test_runtime(),
                                        &along, NULL));
        for (size_t i = 0; i + 1 < N; i++) {
            assert_close(centered->eigenvalues[i] * along.data[i], 0, 1e-13);
            assert_between(centered->eigenvalues[i], outer[i + 1] - 1e-13, outer[i] + 1e-13);
        }
        kpca_matrix_free(&along);
        kpca_pipeline_free(&pipeline);
        free_sample(&sample);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_rows_changes_nothing),
        cmocka_unit_test(a_shift_of_the_inputs_changes_nothing),
        cmocka_unit_test(a_shift_of_the_target_leaves_the_centered_fit),
        cmocka_unit_test(centering_sends_one_to_zero_and_the_spectra_interlace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
