#include "kernel/kernel.h"

#include "kernel/vector.h"

#include <math.h>
#include <string.h>

enum {
    STRIP_ROWS = 512,   /* Keeps a strip of rows in cache while the columns pass by, */
    STRIP_INPUTS = 128, /* this many inputs at a time. */
    MAX_DEGREE = 100
};

/* Turns n <= STRIP_ROWS squared distances into kernel values, in place. */
typedef void (*radial_profile)(const kpca_vector_path *path, double sigma, size_t n,
                               double *values);

static void gaussian(const kpca_vector_path *path, double sigma, size_t n, double *values)
{
    path->scaled_exp(values, -0.5 / (sigma * sigma), n, values);
}

/* The Matern family: (1 + a t + b t^2) exp(-t), t = rate * r. */
static void matern(const kpca_vector_path *path, double rate, double a, double b, size_t n,
                   double *values)
{
    double t[STRIP_ROWS];
    const double far = -2 * KPCA_EXP_FLOOR; /* Keeps the polynomial finite where exp gives 0. */
    path->square_roots(values, n);
#pragma omp simd
    for (size_t i = 0; i < n; i++) {
        const double scaled = rate * values[i];
        t[i] = scaled > far ? far : scaled;
        values[i] = t[i];
    }
    path->scaled_exp(values, -1, n, values);
#pragma omp simd
    for (size_t i = 0; i < n; i++) {
        values[i] *= 1 + t[i] * (a + b * t[i]);
    }
}

static void laplacian(const kpca_vector_path *path, double sigma, size_t n, double *values)
{
    matern(path, 1 / sigma, 0, 0, n, values);
}

static void matern32(const kpca_vector_path *path, double sigma, size_t n, double *values)
{
    matern(path, sqrt(3) / sigma, 1, 0, n, values);
}

static void matern52(const kpca_vector_path *path, double sigma, size_t n, double *values)
{
    matern(path, sqrt(5) / sigma, 1, 1.0 / 3, n, values);
}

/* -2 dk/ds as a multiple of k. */
static double gaussian_slope(double s)
{
    (void)s;
    return 1;
}

static double laplacian_slope(double s)
{
    return s > 0 ? 1 / sqrt(s) : 0;
}

static double matern32_slope(double s)
{
    return 3 / (1 + sqrt(3 * s));
}

static double matern52_slope(double s)
{
    const double t = sqrt(5 * s);
    return 5 * (1 + t) / (3 + t * (3 + t));
}

static const struct {
    const char *name;
    radial_profile profile; /* NULL if the kernel has no width. */
    double (*relative_slope)(double s);
} kernels[] = {
    [KPCA_KERNEL_GAUSSIAN] = {"gaussian", gaussian, gaussian_slope},
    [KPCA_KERNEL_LINEAR] = {"linear", NULL, NULL},
    [KPCA_KERNEL_POLYNOMIAL] = {"polynomial", NULL, NULL},
    [KPCA_KERNEL_LAPLACIAN] = {"laplacian", laplacian, laplacian_slope},
    [KPCA_KERNEL_MATERN32] = {"matern32", matern32, matern32_slope},
    [KPCA_KERNEL_MATERN52] = {"matern52", matern52, matern52_slope},
    [KPCA_KERNEL_PRECOMPUTED] = {"precomputed", NULL, NULL},
    [KPCA_KERNEL_LEARNED] = {"learned", NULL, NULL},
};

const char *kpca_kernel_name(kpca_kernel_type type)
{
    return (size_t)type < sizeof kernels / sizeof *kernels ? kernels[type].name : NULL;
}

bool kpca_kernel_from_name(const char *name, kpca_kernel_type *type)
{
    for (kpca_kernel_type candidate = 0; kpca_kernel_name(candidate); candidate++) {
        if (strcmp(name, kernels[candidate].name) == 0) {
            *type = candidate;
            return true;
        }
    }
    return false;
}

bool kpca_kernel_has_width(kpca_kernel_type type)
{
    return kernels[type].profile != NULL;
}

kpca_status kpca_kernel_check(const kpca_kernel *kernel, kpca_error *err)
{
    if (!kpca_kernel_name(kernel->type)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "unknown kernel; use a kpca_kernel_type");
    }
    if (kpca_kernel_has_width(kernel->type) &&
        !(kernel->sigma >= 1e-150 && kernel->sigma <= 1e150)) {
        return kpca_fail(err, KPCA_ERR_USAGE, "`sigma` is %g; give a width from 1e-150 to 1e150",
                         kernel->sigma);
    }
    if (kernel->type != KPCA_KERNEL_POLYNOMIAL) {
        return KPCA_OK;
    }
    if (kernel->degree < 1 || kernel->degree > MAX_DEGREE) {
        return kpca_fail(err, KPCA_ERR_USAGE, "`degree` is %d; give one from 1 to %d",
                         kernel->degree, MAX_DEGREE);
    }
    if (!(kernel->offset >= 0 && isfinite(kernel->offset))) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "`offset` is %g, which gives no valid kernel; give 0 or more",
                         kernel->offset);
    }
    return KPCA_OK;
}

/* Turns dot products into kernel values, in place. */
static void apply_degree(const kpca_kernel *kernel, size_t n, double *values)
{
    for (size_t i = 0; kernel->type == KPCA_KERNEL_POLYNOMIAL && i < n; i++) {
        const double base = values[i] + kernel->offset;
        values[i] = base;
        for (int power = 1; power < kernel->degree; power++) {
            values[i] *= base;
        }
    }
}

void kpca_kernel_of_distances(const kpca_kernel *kernel, size_t n, double *values)
{
    const kpca_vector_path *path = kpca_vector_path_in_use();
    for (size_t first = 0; first < n; first += STRIP_ROWS) {
        kernels[kernel->type].profile(path, kernel->sigma, kpca_min(STRIP_ROWS, n - first),
                                      values + first);
    }
}

static void learned_values(const kpca_vector_path *path, double rough, kpca_view strip,
                           kpca_view point, double *values)
{
    const size_t half = strip.cols / 2;
    double second[STRIP_ROWS];
    path->squared_distances(kpca_view_cols(strip, 0, half), point.data, point.ld, values);
    path->squared_distances(kpca_view_cols(strip, half, half), kpca_view_column(point, half),
                            point.ld, second);
    path->square_roots(second, strip.rows);
    path->scaled_exp(values, -0.5, strip.rows, values);
    path->scaled_exp(second, -1, strip.rows, second);
#pragma omp simd
    for (size_t i = 0; i < strip.rows; i++) {
        values[i] += rough * second[i];
    }
}

/* For rows so long that a whole strip would not stay in cache. */
static void sum_distances_in_parts(const kpca_vector_path *path, kpca_view strip, kpca_view b,
                                   double *out, size_t ld)
{
    double part[STRIP_ROWS];
    for (size_t j = 0; j < b.rows; j++) {
        memset(out + j * ld, 0, strip.rows * sizeof *out);
    }
    for (size_t c = 0; c < strip.cols; c += STRIP_INPUTS) {
        const kpca_view inputs = kpca_view_cols(strip, c, kpca_min(STRIP_INPUTS, strip.cols - c));
        for (size_t j = 0; j < b.rows; j++) {
            double *sums = out + j * ld;
            path->squared_distances(inputs, kpca_view_column(b, c) + j, b.ld, part);
#pragma omp simd
            for (size_t i = 0; i < strip.rows; i++) {
                sums[i] += part[i];
            }
        }
    }
}

void kpca_kernel_block(const kpca_kernel *kernel, kpca_view a, kpca_view b, double *out, size_t ld)
{
    const radial_profile profile = kernels[kernel->type].profile;
    if (!profile && kernel->type != KPCA_KERNEL_LEARNED) {
        kpca_multiply(KPCA_A_BT, 1, a, b, 0, out, ld);
        for (size_t j = 0; j < b.rows; j++) {
            apply_degree(kernel, a.rows, out + j * ld);
        }
        return;
    }
    const kpca_vector_path *path = kpca_vector_path_in_use();
    for (size_t first = 0; first < a.rows; first += STRIP_ROWS) {
        const kpca_view strip = kpca_view_rows(a, first, kpca_min(STRIP_ROWS, a.rows - first));
        const bool in_parts = profile && a.cols > STRIP_INPUTS;
        if (in_parts) {
            sum_distances_in_parts(path, strip, b, out + first, ld);
        }
        for (size_t j = 0; j < b.rows; j++) {
            double *values = out + first + j * ld;
            if (profile) {
                if (!in_parts) {
                    path->squared_distances(strip, b.data + j, b.ld, values);
                }
                profile(path, kernel->sigma, strip.rows, values);
            } else {
                learned_values(path, kernel->rough, strip, kpca_view_rows(b, j, 1), values);
            }
        }
    }
}

void kpca_kernel_diagonal(const kpca_kernel *kernel, kpca_view x, double *out)
{
    for (size_t i = 0; i < x.rows; i++) {
        if (kernel->type == KPCA_KERNEL_PRECOMPUTED) {
            out[i] = kpca_view_column(x, i)[i];
        } else if (kpca_kernel_has_width(kernel->type)) {
            out[i] = 1;
        } else {
            const kpca_view row = kpca_view_rows(x, i, 1);
            kpca_kernel_block(kernel, row, row, out + i, 1);
        }
    }
}

double kpca_kernel_slope(kpca_kernel_type type, double s, double value)
{
    return value * kernels[type].relative_slope(s);
}
