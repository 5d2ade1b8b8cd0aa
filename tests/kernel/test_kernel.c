#include "kernel/basis.h"
#include "kernel/vector.h"
#include "support/check.h"
#include "support/samples.h"

#include <float.h>
#include <math.h>
#include <string.h>

static double kernel_value(kpca_kernel kernel, const double *a, const double *b, size_t p)
{
    double value = 0;
    kpca_kernel_block(&kernel, (kpca_view){a, 1, p, 1}, (kpca_view){b, 1, p, 1}, &value, 1);
    return value;
}

/* The first four are scikit-learn's RBF and Matern with length scale 1.5. */
static void each_kernel_has_its_value(void **state)
{
    (void)state;
    const double a[] = {0.5, -1};
    const double b[] = {2, 1};
    const double c[] = {4, -1};
    assert_close(kernel_value(gaussian_kernel(1.5), a, b, 2), 0.24935220877729622, 1e-15);
    assert_close(kernel_value(radial_kernel(KPCA_KERNEL_LAPLACIAN, 1.5), a, b, 2),
                 0.18887560283756183, 1e-15);
    assert_close(kernel_value(radial_kernel(KPCA_KERNEL_MATERN32, 1.5), a, b, 2),
                 0.21671380501649493, 1e-15);
    assert_close(kernel_value(radial_kernel(KPCA_KERNEL_MATERN52, 1.5), a, b, 2),
                 0.2252108203390087, 1e-15);
    assert_close(kernel_value(radial_kernel(KPCA_KERNEL_LINEAR, 0), a, c, 2), 3, 0);
    assert_close(kernel_value(polynomial_kernel(3, 2), a, c, 2), 125, 0);
}

/* The halves of the rows are 0.5 and 1.3 apart. */
static void the_learned_kernel_adds_a_rough_part(void **state)
{
    (void)state;
    const kpca_kernel kernel = {.type = KPCA_KERNEL_LEARNED, .rough = 0.25};
    const double a[] = {1, 1, 1, 1};
    const double b[] = {1.3, 1.4, 1.5, 2.2};
    double own = 0;
    kpca_kernel_diagonal(&kernel, (kpca_view){b, 1, 4, 1}, &own);
    assert_close(kernel_value(kernel, a, b, 4), exp(-0.125) + 0.25 * exp(-1.3), 1e-15);
    assert_close(own, 1.25, 0);
}

static void radial_kernels_are_exact_at_the_extremes(void **state)
{
    (void)state;
    const double near[] = {0, 1, 1700000000, 1700000001, 1e200};
    for (kpca_kernel_type type = 0; kpca_kernel_name(type); type++) {
        const kpca_kernel kernel = {.type = type, .sigma = 1};
        if (kpca_kernel_has_width(type)) {
            assert_close(kernel_value(kernel, near + 2, near + 2, 1), 1, 0);
            assert_close(kernel_value(kernel, near + 2, near + 3, 1),
                         kernel_value(kernel, near, near + 1, 1), 0);
            assert_close(kernel_value(kernel, near, near + 4, 1), 0, 0);
        }
    }
}

static void slopes_are_the_derivatives(void **state)
{
    (void)state;
    const double origin = 0;
    const double s = 1.7;
    const double step = 1e-5;
    const double r[] = {sqrt(s - step), sqrt(s), sqrt(s + step)};
    for (kpca_kernel_type type = 0; kpca_kernel_name(type); type++) {
        const kpca_kernel kernel = {.type = type, .sigma = 1};
        if (kpca_kernel_has_width(type)) {
            const double fall =
                kernel_value(kernel, &origin, r, 1) - kernel_value(kernel, &origin, r + 2, 1);
            assert_close(kpca_kernel_slope(type, s, kernel_value(kernel, &origin, r + 1, 1)),
                         fall / step, 1e-9);
        }
    }
}

enum {
    LONGEST = 75
};

/* Against long double, at every length around the vectors' and tiles' sizes. */
static void check_path(const kpca_vector_path *path, kpca_view x, size_t n)
{
    double squares[LONGEST + 1];
    double values[LONGEST + 1];
    double roots[LONGEST + 1];
    squares[n] = values[n] = -1;
    path->squared_distances(kpca_view_rows(x, 1, n), x.data, x.ld, squares);
    path->scaled_exp(squares, -2, n, values);
    memcpy(roots, squares, (n + 1) * sizeof *roots);
    path->square_roots(roots, n);
    for (size_t i = 0; i < n; i++) {
        long double exact = 0;
        for (size_t c = 0; c < x.cols; c++) {
            exact +=
                powl((long double)kpca_view_column(x, c)[i + 1] - kpca_view_column(x, c)[0], 2);
        }
        assert_close(squares[i], (double)exact, 4 * DBL_EPSILON * (double)exact);
        const double expected =
            -2 * squares[i] < KPCA_EXP_FLOOR ? 0 : (double)expl(-2 * squares[i]);
        assert_close(values[i], expected, DBL_EPSILON * expected);
        assert_true(roots[i] == sqrt(squares[i]));
    }
    assert_true(squares[n] == -1 && values[n] == -1 && roots[n] == -1);
}

static void every_vector_path_is_accurate_at_every_length(void **state)
{
    (void)state;
    owned_sample sample = draw_sample(LONGEST + 1, 5, flat_target, 0, 1);
    for (const kpca_vector_path *const *path = kpca_vector_paths; *path; path++) {
        for (size_t n = 0; (*path)->usable() && n <= LONGEST; n++) {
            check_path(*path, kpca_view_of(&sample.x), n);
        }
    }
    free_sample(&sample);
}

static void every_vector_path_floors_far_rows_and_keeps_nan(void **state)
{
    (void)state;
    for (const kpca_vector_path *const *path = kpca_vector_paths; *path; path++) {
        double values[] = {0, 100, 100.001, 1e300, INFINITY, NAN};
        if ((*path)->usable()) {
            (*path)->scaled_exp(values, -1, COUNT_OF(values), values);
            assert_close(values[1], 3.720075976020836e-44, 1e-59);
            assert_true(values[0] == 1 && values[2] == 0 && values[3] == 0 && values[4] == 0);
            assert_true(isnan(values[5]));
        }
    }
}

static void check_combination(const kpca_basis *basis, kpca_view weights, kpca_view x)
{
    const double *center = kpca_view_column(weights, 0);
    kpca_matrix values;
    kpca_matrix out;
    assert_ok(kpca_basis_matrix(basis, x, test_runtime(), &values, NULL));
    assert_ok(kpca_basis_combine(basis, center, weights, x, test_runtime(), &out, NULL));
    for (size_t k = 0; k < weights.cols; k++) {
        for (size_t i = 0; i < x.rows; i++) {
            double sum = 0;
            for (size_t j = 0; j < basis->count; j++) {
                sum += (kpca_column(&values, j)[i] - center[j]) * kpca_view_column(weights, k)[j];
            }
            assert_close(kpca_column(&out, k)[i], sum, 1e-11);
        }
    }
    const size_t last = x.rows - 1;
    assert_close(
        kpca_column(&values, basis->count - 1)[last],
        kernel_value(basis->kernel, x.data + last, basis->anchors.data + basis->count - 1, 1), 0);
    kpca_matrix_free(&values);
    kpca_matrix_free(&out);
}

static void combinations_hold_on_both_sides_of_each_block(void **state)
{
    (void)state;
    const size_t sizes[] = {1, 7, 8, 9, 127, 128, 129, 255, 256, 257, 511, 512, 513};
    const kpca_kernel kernel = gaussian_kernel(2);
    owned_sample rows = draw_sample(513, 1, flat_target, 0, 1);
    owned_sample weights = draw_sample(513, 2, flat_target, 0, 2);
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        const size_t count = sizes[k];
        const kpca_view x =
            kpca_view_rows(kpca_view_of(&rows.x), 0, sizes[COUNT_OF(sizes) - 1 - k]);
        kpca_basis basis;
        assert_ok(kpca_basis_new(&basis, &kernel, kpca_view_of(&rows.x), NULL, count, NULL));
        check_combination(&basis, (kpca_view){weights.x.data, count, 1, 513}, x);
        check_combination(&basis, (kpca_view){weights.x.data, count, 2, 513}, x);
        kpca_basis_free(&basis);
    }
    free_sample(&rows);
    free_sample(&weights);
}

static void invalid_parameters_are_refused(void **state)
{
    (void)state;
    const kpca_kernel invalid[] = {
        gaussian_kernel(-1),      radial_kernel(KPCA_KERNEL_MATERN32, NAN),
        gaussian_kernel(1e-200),  polynomial_kernel(0, 1),
        polynomial_kernel(2, -1), radial_kernel((kpca_kernel_type)99, 1)};
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        assert_int_equal(kpca_kernel_check(&invalid[i], NULL), KPCA_ERR_USAGE);
    }
}

/* Row i is i / 256 in every input, so the distances are exact: p ((i - j) / 256)^2. */
static void long_rows_are_summed_in_parts(void **state)
{
    (void)state;
    enum {
        ROWS = 515,
        POINTS = 3,
        MOST_INPUTS = 257
    };
    static double x[ROWS * MOST_INPUTS];
    static double values[ROWS * POINTS];
    for (size_t k = 0; k < COUNT_OF(x); k++) {
        x[k] = (double)(k % ROWS) / 256;
    }
    const kpca_kernel kernel = {.type = KPCA_KERNEL_GAUSSIAN, .sigma = 16};
    const size_t inputs[] = {128, 129, 256, MOST_INPUTS};
    for (size_t k = 0; k < COUNT_OF(inputs); k++) {
        const kpca_view rows = {x, ROWS, inputs[k], ROWS};
        kpca_kernel_block(&kernel, rows, kpca_view_rows(rows, 0, POINTS), values, ROWS);
        for (size_t j = 0; j < POINTS; j++) {
            for (size_t i = 0; i < ROWS; i++) {
                const double square = (double)inputs[k] * pow(x[i] - x[j], 2);
                assert_close(values[i + j * ROWS], exp(-square / 512), 1e-15);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_has_its_value),
        cmocka_unit_test(the_learned_kernel_adds_a_rough_part),
        cmocka_unit_test(radial_kernels_are_exact_at_the_extremes),
        cmocka_unit_test(slopes_are_the_derivatives),
        cmocka_unit_test(every_vector_path_is_accurate_at_every_length),
        cmocka_unit_test(every_vector_path_floors_far_rows_and_keeps_nan),
        cmocka_unit_test(combinations_hold_on_both_sides_of_each_block),
        cmocka_unit_test(long_rows_are_summed_in_parts),
        cmocka_unit_test(invalid_parameters_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
