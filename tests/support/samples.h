/* Seeded numeric samples for tests of the layers below the command line. */
#ifndef KPCA_TESTS_SAMPLES_H
#define KPCA_TESTS_SAMPLES_H

#include "regression/pipeline.h"

typedef struct {
    kpca_matrix x, y;
} owned_sample;

/* The noise-free target for one row of inputs. */
typedef double (*target_function)(const double *x);

double flat_target(const double *x); /* 0 */
double sinc_target(const double *x); /* sin(pi x_1) / (pi x_1) */
double wave_target(const double *x); /* 3 + sin x_1 + x_2 / 2 */

/* n rows of p <= 8 inputs uniform on [-4, 4], and the target plus normal noise. */
owned_sample draw_sample(size_t n, size_t p, target_function target, double noise, uint64_t seed);
kpca_sample sample_of(const owned_sample *sample);
void free_sample(owned_sample *sample);

/* Two threads, whatever the machine. */
const kpca_runtime *test_runtime(void);

kpca_options default_options(void);

/* Both variants, with ridge on each, and curves to the rank. */
kpca_pipeline_request full_request(kpca_sample train, kpca_kernel kernel, kpca_solver solver);

/* What a pipeline chose for its first target. */
size_t chosen_components(const kpca_variant_result *result);
double truncation_error(const kpca_variant_result *result);
double ridge_error(const kpca_variant_result *result);

kpca_kernel radial_kernel(kpca_kernel_type type, double sigma);
kpca_kernel gaussian_kernel(double sigma);
kpca_kernel polynomial_kernel(int degree, double offset);

#endif
