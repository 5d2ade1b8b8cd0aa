#include "kernel/vector.h"

#include <math.h>

bool kpca_cpu_is_any(void)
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

static const kpca_vector_path scalar_path = {"scalar", kpca_cpu_is_any, squared_distances,
                                             scaled_exp, square_roots};

#if defined(__x86_64__)
bool kpca_cpu_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

bool kpca_cpu_has_avx512(void)
{
    return __builtin_cpu_supports("avx512f") && kpca_cpu_has_avx2();
}

const kpca_vector_path *const kpca_vector_paths[] = {&kpca_avx512_path, &kpca_avx2_path,
                                                     &scalar_path, NULL};
#elif defined(__aarch64__)
const kpca_vector_path *const kpca_vector_paths[] = {&kpca_neon_path, &scalar_path, NULL};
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
