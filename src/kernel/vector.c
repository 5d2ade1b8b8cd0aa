#include "kernel/vector.h"

#include <math.h>

static bool on_any_cpu(void)
{
    return true;
}

static void squared_distances(kpca_view a, const double *point, size_t stride, double *out)
{
    for (size_t i = 0; i < a.rows; i++) {
        out[i] = 0;
    }
    for (size_t c = 0; c < a.cols; c++) {
        const double *column = kpca_view_column(a, c);
        const double coordinate = point[c * stride];
#pragma omp simd
        for (size_t i = 0; i < a.rows; i++) {
            const double difference = column[i] - coordinate;
            out[i] += difference * difference;
        }
    }
}

static void scaled_exp(const double *in, double factor, size_t n, double *out)
{
    for (size_t i = 0; i < n; i++) {
        const double exponent = factor * in[i];
        out[i] = exponent < KPCA_EXP_FLOOR ? 0 : exp(exponent);
    }
}

static void square_roots(double *values, size_t n)
{
#pragma omp simd
    for (size_t i = 0; i < n; i++) {
        values[i] = sqrt(values[i]);
    }
}

static const kpca_vector_path scalar_path = {"scalar", on_any_cpu, squared_distances, scaled_exp,
                                             square_roots};

#if defined(__x86_64__)
static bool has_avx2_and_fma(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static const kpca_vector_path avx2_path = {"avx2", has_avx2_and_fma, kpca_squared_distances_avx2,
                                           kpca_scaled_exp_avx2, kpca_square_roots_avx2};

const kpca_vector_path *const kpca_vector_paths[] = {&avx2_path, &scalar_path, NULL};
#else
const kpca_vector_path *const kpca_vector_paths[] = {&scalar_path, NULL};
#endif

const kpca_vector_path *kpca_vector_path_in_use(void)
{
    for (const kpca_vector_path *const *path = kpca_vector_paths; *path; path++) {
        if ((*path)->usable()) {
            return *path;
        }
    }
    return &scalar_path;
}
