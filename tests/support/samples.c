#include "support/samples.h"

#include "base/random.h"
#include "support/check.h"

#include <math.h>

double flat_target(const double *x)
{
    (void)x;
    return 0;
}

double sinc_target(const double *x)
{
    return sin(M_PI * x[0]) / (M_PI * x[0]);
}

double wave_target(const double *x)
{
    return 3 + sin(x[0]) + x[1] / 2;
}

owned_sample draw_sample(size_t n, size_t p, target_function target, double noise, uint64_t seed)
{
    owned_sample sample;
    double row[8] = {0};
    assert_true(p <= COUNT_OF(row));
    assert_ok(kpca_matrix_new(&sample.x, n, p, NULL));
    assert_ok(kpca_matrix_new(&sample.y, n, 1, NULL));
    kpca_random random = kpca_random_start(seed, KPCA_STREAM_TRAIN_INPUTS, 1000);
    for (size_t j = 0; j < n; j++) {
        for (size_t c = 0; c < p; c++) {
            row[c] = 8 * kpca_random_uniform(&random) - 4;
            kpca_column(&sample.x, c)[j] = row[c];
        }
        sample.y.data[j] = target(row) + noise * kpca_random_normal(&random);
    }
    return sample;
}

kpca_sample sample_of(const owned_sample *sample)
{
    return (kpca_sample){.x = kpca_view_of(&sample->x), .y = kpca_view_of(&sample->y)};
}

void free_sample(owned_sample *sample)
{
    kpca_matrix_free(&sample->x);
    kpca_matrix_free(&sample->y);
}

const kpca_runtime *test_runtime(void)
{
    static kpca_runtime runtime;
    runtime = kpca_runtime_new(2);
    return &runtime;
}

kpca_options default_options(void)
{
    kpca_options options;
    kpca_options_init(&options, sizeof options);
    return options;
}

kpca_pipeline_request full_request(kpca_sample train, kpca_kernel kernel, kpca_solver solver)
{
    return (kpca_pipeline_request){
        .kernel = kernel,
        .solver = {.solver = solver, .memory = KPCA_DEFAULT_MEMORY, .seed = 1},
        .train = train,
        .targets = {.count = train.y.cols},
        .variants = {{.wanted = true, .ridge = true}, {.wanted = true, .ridge = true}},
        .components = KPCA_CHOOSE,
        .to_rank = true};
}

size_t chosen_components(const kpca_variant_result *result)
{
    return result->choices[KPCA_ESTIMATOR_TRUNCATE].settings[0].components;
}

double truncation_error(const kpca_variant_result *result)
{
    return result->choices[KPCA_ESTIMATOR_TRUNCATE].loo_errors[0];
}

double ridge_error(const kpca_variant_result *result)
{
    return result->choices[KPCA_ESTIMATOR_RIDGE].loo_errors[0];
}

kpca_kernel radial_kernel(kpca_kernel_type type, double sigma)
{
    return (kpca_kernel){.type = type, .sigma = sigma};
}

kpca_kernel gaussian_kernel(double sigma)
{
    return radial_kernel(KPCA_KERNEL_GAUSSIAN, sigma);
}

kpca_kernel polynomial_kernel(int degree, double offset)
{
    return (kpca_kernel){.type = KPCA_KERNEL_POLYNOMIAL, .degree = degree, .offset = offset};
}
