/* Against 50-digit arithmetic (scripts/generate/oracle.py).
 *
 * A backward-stable solver decomposes K + E with |E| <= e = 1e-13 lambda_1, the tolerance on the
 * eigenvalues. By Davis and Kahan, E turns q_i by at most e / gap_i, and the span of the first d by
 * e / (lambda_d - lambda_{d+1}). Contributions and training errors move by that angle times the
 * target's size. Leave-one-out residuals are further divided by 1 - h, twice to first order, and
 * predictions by lambda_d. */
#include "base/statistics.h"
#include "support/check.h"
#include "support/run.h"
#include "support/samples.h"
#include "support/scratch.h"

#include <math.h>
#include <stdio.h>

enum {
    N = 40
};

typedef struct {
    double x[2][N], y[N], g[N];
} oracle_rows;

static kpca_sample read_rows(oracle_rows *rows, const char *path, bool with_signal)
{
    const char *csv = scratch_read(path, NULL);
    assert_int_equal(csv_column(csv, "x1", rows->x[0], N), N);
    assert_int_equal(csv_column(csv, "x2", rows->x[1], N), N);
    assert_int_equal(csv_column(csv, "y", rows->y, N), N);
    if (with_signal) {
        assert_int_equal(csv_column(csv, "g", rows->g, N), N);
    }
    return (kpca_sample){.x = {&rows->x[0][0], N, 2, N},
                         .y = kpca_view_of_vector(rows->y, N),
                         .signal = with_signal ? rows->g : NULL};
}

static double expected(const char *csv, const kpca_variant_result *result, const char *name,
                       size_t row)
{
    char column[64];
    (void)snprintf(column, sizeof column, "%s_%s", kpca_variant_name(result->spectrum.variant),
                   name);
    return csv_number(csv, column, row);
}

/* lambda_d - lambda_{d+1}, with d counted from 1. */
static double gap_after(const kpca_spectrum *spectrum, size_t d)
{
    return d == 0 || d == N ? spectrum->eigenvalues[0]
                            : spectrum->eigenvalues[d - 1] - spectrum->eigenvalues[d];
}

static void check_spectrum(const kpca_variant_result *result, double size)
{
    const char *csv = scratch_read("tests/fixtures/oracle_spectrum.csv", NULL);
    const kpca_spectrum *spectrum = &result->spectrum;
    const double e = 1e-13 * spectrum->eigenvalues[0];
    assert_int_equal(spectrum->rank, spectrum->dimension);
    for (size_t i = 0; i < N; i++) {
        assert_close(spectrum->eigenvalues[i], expected(csv, result, "eigenvalue", i), e);
    }
    for (size_t i = 0; i < spectrum->rank; i++) {
        const double angle = e / fmin(gap_after(spectrum, i), gap_after(spectrum, i + 1));
        assert_close(fabs(result->projected.z.data[i]), expected(csv, result, "observed", i),
                     angle * sqrt(N) * size);
        assert_close(fabs(result->signal[i]), expected(csv, result, "signal", i),
                     angle * sqrt(N) * size);
    }
}

static void check_errors(const kpca_variant_result *result, double size)
{
    const char *csv = scratch_read("tests/fixtures/oracle_errors.csv", NULL);
    const kpca_spectrum *spectrum = &result->spectrum;
    const double *lambda = spectrum->eigenvalues;
    for (size_t d = 0; d <= spectrum->rank; d++) {
        const double moved = size * 1e-13 * lambda[0] / gap_after(spectrum, d);
        const double train = expected(csv, result, "train", d);
        const double loo = expected(csv, result, "loo", d);
        assert_close(result->curves->train[d], train, moved);
        assert_close(result->curves->test[d], expected(csv, result, "test", d),
                     moved * lambda[0] / lambda[d > 0 ? d - 1 : 0]);
        if (isnan(loo)) {
            assert_true(isnan(result->curves->loo[d]));
        } else { /* train / loo stands in for 1 - h. */
            assert_close(result->curves->loo[d], loo, moved * pow(loo / train, 2));
        }
    }
}

static void every_solver_matches_the_oracle(void **state)
{
    (void)state;
    oracle_rows train;
    oracle_rows test;
    for (kpca_solver solver = KPCA_SOLVER_DSYEVD; kpca_solver_name(solver); solver++) {
        kpca_pipeline_request request =
            full_request(read_rows(&train, "tests/fixtures/oracle_train.csv", true),
                         gaussian_kernel(0.2), solver);
        request.test = read_rows(&test, "tests/fixtures/oracle_test.csv", false);
        kpca_pipeline pipeline;
        assert_ok(kpca_pipeline_run(&pipeline, &request, test_runtime(), NULL));
        for (size_t v = 0; v < KPCA_VARIANTS; v++) {
            check_spectrum(&pipeline.variants[v], kpca_rms(train.y, N, 0));
            check_errors(&pipeline.variants[v], kpca_rms(train.y, N, 0));
        }
        kpca_pipeline_free(&pipeline);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_solver_matches_the_oracle),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
