#include "experiment/trial.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "experiment/lemmas.h"

#include <math.h>

static kpca_status draw_samples(kpca_trial *trial, const kpca_experiment_options *options,
                                size_t index, kpca_error *err)
{
    kpca_toy_request request = {.n = options->n,
                                .psi = {options->kernel == KPCA_KERNEL_LINEAR, options->psi_width},
                                .noise = options->noise,
                                .seed = options->solver.seed,
                                .trial = index};
    trial->psi_norm = kpca_psi_norm(request.psi, options->sigma);
    const kpca_status status = kpca_toy_draw(&trial->train, &request, err);
    request.n = options->n_test;
    request.test = true;
    return status == KPCA_OK ? kpca_toy_draw(&trial->test, &request, err) : status;
}

/* The paper's error is |y - fit| / |y|, which is the RMSE over y's root mean square. */
static void make_errors_relative(kpca_variant_result *result, double train_size, double test_size)
{
    const kpca_curves *curves = result->curves;
    for (size_t d = 0; d <= result->last; d++) {
        curves->train[d] /= train_size;
        curves->loo[d] /= train_size;
        curves->test[d] /= test_size;
    }
}

static double relative_noise(const kpca_toy_sample *sample)
{
    double noise = 0;
    double total = 0;
    for (size_t j = 0; j < sample->x.rows; j++) {
        noise += (sample->y[j] - sample->g[j]) * (sample->y[j] - sample->g[j]);
        total += sample->y[j] * sample->y[j];
    }
    return sqrt(noise / total);
}

/* Least squares of ln |g . q_i| on ln lambda_i, by Welford's running sums. */
static double decay_slope(const kpca_variant_result *result)
{
    double count = 0;
    double mean_x = 0;
    double mean_y = 0;
    double covariance = 0;
    double variance = 0;
    for (size_t i = 0; i < result->spectrum.rank; i++) {
        if (result->signal[i] == 0) {
            continue;
        }
        const double x = log(result->spectrum.eigenvalues[i]);
        const double y = log(fabs(result->signal[i]));
        const double step = x - mean_x;
        count++;
        mean_x += step / count;
        mean_y += (y - mean_y) / count;
        covariance += step * (y - mean_y);
        variance += step * (x - mean_x);
    }
    return variance > 1e-12 ? covariance / variance : NAN; /* Equal eigenvalues give no slope. */
}

/* |g . q_i| = sqrt(lambda_i) |<psi, p_i>| with p_i orthonormal in H, hence the bound. */
static kpca_status compare_with_bound(kpca_theory *theory, const kpca_variant_result *result,
                                      double psi_norm, kpca_error *err)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    theory->bound = kpca_alloc(spectrum->count, sizeof *theory->bound);
    if (!theory->bound) {
        return kpca_out_of_memory(err);
    }
    theory->bound_ratio = NAN;
    for (size_t i = 0; i < spectrum->count; i++) {
        const bool defined = i < spectrum->rank && isfinite(psi_norm);
        theory->bound[i] = defined ? sqrt(spectrum->eigenvalues[i]) * psi_norm : NAN;
        theory->bound_ratio = fmax(theory->bound_ratio, fabs(result->signal[i]) / theory->bound[i]);
    }
    return KPCA_OK;
}

static kpca_status measure_variant(kpca_trial *trial, kpca_variant variant, kpca_error *err)
{
    kpca_variant_result *result = &trial->pipeline.variants[variant];
    kpca_theory *theory = &trial->theory[variant];
    make_errors_relative(result, kpca_rms(trial->train.y, trial->train.x.rows, 0),
                         kpca_rms(trial->test.y, trial->test.x.rows, 0));
    const size_t best = kpca_least(result->curves->test, result->last + 1);
    theory->best_components = best <= result->last ? best : 0;
    theory->best_test_error = result->curves->test[theory->best_components];
    theory->decay_slope = decay_slope(result);
    return compare_with_bound(theory, result, trial->psi_norm, err);
}

static kpca_sample sample_of(const kpca_toy_sample *drawn)
{
    return (kpca_sample){.x = kpca_view_of(&drawn->x),
                         .y = kpca_view_of_vector(drawn->y, drawn->x.rows),
                         .signal = drawn->g};
}

kpca_status kpca_trial_run(kpca_trial *trial, const kpca_experiment_options *options, size_t index,
                           const kpca_runtime *runtime, kpca_error *err)
{
    *trial = (kpca_trial){0};
    kpca_status status = draw_samples(trial, options, index, err);
    if (status == KPCA_OK) {
        const kpca_pipeline_request request = {
            .kernel = {.type = options->kernel, .sigma = options->sigma},
            .solver = options->solver,
            .targets = {.count = 1},
            .train = sample_of(&trial->train),
            .test = sample_of(&trial->test),
            .variants = {{.wanted = true}, {.wanted = true}},
            .components = KPCA_CHOOSE,
            .to_rank = true};
        trial->noise_error = relative_noise(&trial->test);
        status = kpca_pipeline_run(&trial->pipeline, &request, runtime, err);
    }
    if (status == KPCA_OK) {
        const kpca_runtime checking = kpca_runtime_stage(runtime, "checking the identities");
        status = kpca_check_identities(&trial->identities, &trial->pipeline, trial->train.g,
                                       kpca_linear_weights, &checking, err);
    }
    if (status == KPCA_OK) {
        status = kpca_check_lemmas(trial, err);
    }
    for (kpca_variant v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        status = measure_variant(trial, v, err);
    }
    if (status != KPCA_OK) {
        kpca_trial_free(trial);
    }
    return status;
}

void kpca_trial_free(kpca_trial *trial)
{
    kpca_pipeline_free(&trial->pipeline);
    kpca_identities_free(&trial->identities);
    kpca_toy_free(&trial->train);
    kpca_toy_free(&trial->test);
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        free(trial->theory[v].bound);
    }
    *trial = (kpca_trial){0};
}
