#include "analysis/pipeline.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "regression/dimension.h"
#include "regression/ridge.h"
#include "regression/scores.h"

#include <math.h>

/* The columns of B. */
enum {
    TARGET,
    DEMEANED_TARGET,
    ONES,
    SIGNAL
};

static kpca_status make_targets(kpca_matrix *b, kpca_sample train, double mean, kpca_error *err)
{
    const size_t n = train.x.rows;
    const kpca_status status = kpca_matrix_new(b, n, SIGNAL + (train.signal != NULL), err);
    for (size_t j = 0; status == KPCA_OK && j < n; j++) {
        kpca_column(b, TARGET)[j] = train.y[j];
        kpca_column(b, DEMEANED_TARGET)[j] = train.y[j] - mean;
        kpca_column(b, ONES)[j] = 1;
        if (train.signal) {
            kpca_column(b, SIGNAL)[j] = train.signal[j];
        }
    }
    return status;
}

static size_t columns_needed(const kpca_pipeline_request *request, kpca_variant variant)
{
    const size_t n = request->train.x.rows;
    if (request->to_rank || request->ridge[variant]) {
        return n;
    }
    return request->components == KPCA_CHOOSE ? n / 2 : kpca_max(n / 2, request->components);
}

/* Everything that is summed over the training rows, in one visit. Unused sweeps have no sums. */
typedef struct {
    kpca_truncation_sweep truncation, demeaned;
    kpca_ridge_sweep ridge;
    kpca_sign_sweep signs;
} training_sweeps;

static void visit_training(void *state, const kpca_block *block)
{
    training_sweeps *sweeps = state;
    kpca_truncation_visit_training(&sweeps->truncation, block);
    kpca_signs_visit(&sweeps->signs, block);
    if (sweeps->demeaned.sums.data) {
        kpca_truncation_visit_training(&sweeps->demeaned, block);
    }
    if (sweeps->ridge.sums.data) {
        kpca_ridge_visit(&sweeps->ridge, block);
    }
}

/* A new curve sqrt(sum / rows) for every d of the sweep. */
static double *rmse_curve(const kpca_truncation_sweep *sweep, kpca_sum_kind kind, size_t rows)
{
    double *curve = kpca_alloc(sweep->last + 1, sizeof *curve);
    for (size_t d = 0; curve && d <= sweep->last; d++) {
        curve[d] = rows > 0 ? sqrt(kpca_column(&sweep->sums, kind)[d] / (double)rows) : NAN;
    }
    return curve;
}

static kpca_status read_truncation(kpca_variant_result *result, kpca_truncation_sweep *sweep,
                                   size_t components, kpca_error *err)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    kpca_truncation_finish(sweep);
    result->train = rmse_curve(sweep, KPCA_SUM_SQUARES, spectrum->x.rows);
    result->loo = rmse_curve(sweep, KPCA_SUM_LOO_SQUARES, spectrum->x.rows);
    if (!result->train || !result->loo) {
        return kpca_out_of_memory(err);
    }
    const kpca_loo_choice choice = kpca_choose_by_loo(sweep);
    const size_t d = components == KPCA_CHOOSE ? choice.best : kpca_min(components, spectrum->rank);
    result->components = d;
    result->components_low = choice.low;
    result->components_high = choice.high;
    result->components_two_component = kpca_choose_by_two_components(sweep);
    result->loo_error = result->loo[d];
    result->loo_upper = choice.upper;
    result->noise = kpca_estimate_noise(kpca_column(&sweep->sums, KPCA_SUM_SQUARES)[d],
                                        spectrum->dimension - d);
    for (size_t beyond = result->cap + 1; beyond <= sweep->last; beyond++) {
        result->loo_beyond_cap = fmin(result->loo_beyond_cap, result->loo[beyond]);
    }
    return KPCA_OK;
}

static kpca_status sweep_training(kpca_variant_result *result, const kpca_pipeline_request *request,
                                  double mean, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    const bool ridge = request->ridge[spectrum->variant];
    const bool demeaned = spectrum->variant == KPCA_UNCENTERED;
    const size_t columns = ridge ? spectrum->rank : result->last;
    const kpca_target target = {spectrum, request->train.y, result->intercept, result->z};
    const kpca_target less_mean = {spectrum, request->train.y, mean,
                                   kpca_column(&spectrum->projections, DEMEANED_TARGET)};

    training_sweeps sweeps = {0};
    kpca_status status = kpca_truncation_start(&sweeps.truncation, target, columns, runtime, err);
    if (status == KPCA_OK && demeaned) {
        status = kpca_truncation_start(&sweeps.demeaned, less_mean, result->cap, runtime, err);
    }
    if (status == KPCA_OK && ridge) {
        status = kpca_ridge_start(&sweeps.ridge, target, request->rho, runtime, err);
    }
    if (status == KPCA_OK) {
        const size_t count = kpca_min(request->signed_scores[spectrum->variant], columns);
        status = kpca_signs_start(&sweeps.signs, spectrum, count, runtime, err);
    }
    if (status == KPCA_OK) {
        status = kpca_spectrum_visit(spectrum, columns, visit_training, &sweeps, runtime, err);
    }
    if (status == KPCA_OK) {
        result->score_factors = kpca_signs_finish(&sweeps.signs);
        status = result->score_factors ? KPCA_OK : kpca_out_of_memory(err);
    }
    if (status == KPCA_OK) {
        status = read_truncation(result, &sweeps.truncation, request->components, err);
    }
    if (status == KPCA_OK && demeaned) {
        kpca_truncation_finish(&sweeps.demeaned);
        const kpca_loo_choice choice = kpca_choose_by_loo(&sweeps.demeaned);
        result->demeaned_components = choice.best;
        result->demeaned_loo_error = choice.error;
    }
    if (status == KPCA_OK && ridge) {
        kpca_ridge_finish(&sweeps.ridge, &result->ridge.rho, &result->ridge.loo_error);
        result->ridge.effective_components = kpca_ridge_dimension(spectrum, result->ridge.rho);
    }
    kpca_matrix_free(&sweeps.truncation.sums);
    kpca_matrix_free(&sweeps.demeaned.sums);
    kpca_ridge_free(&sweeps.ridge);
    free(sweeps.signs.champions);
    return status;
}

static kpca_status test_every_truncation(kpca_variant_result *result, kpca_sample test,
                                         const kpca_runtime *runtime, kpca_error *err)
{
    const size_t rows = test.x.rows;
    const kpca_target target = {&result->spectrum, test.y, result->intercept, result->z};
    kpca_truncation_sweep sweep;
    kpca_status status = kpca_truncation_start(&sweep, target, result->last, runtime, err);
    if (status == KPCA_OK) {
        status = kpca_spectrum_visit_new(&result->spectrum, test.x, result->last,
                                         kpca_truncation_visit_new, &sweep, runtime, err);
    }
    if (status == KPCA_OK) {
        kpca_truncation_finish(&sweep);
        result->test = rmse_curve(&sweep, KPCA_SUM_SQUARES, rows);
        status = result->test ? KPCA_OK : kpca_out_of_memory(err);
    }
    kpca_matrix_free(&sweep.sums);
    return status;
}

/* Takes over the weights of a fit. */
static kpca_status test_fit(const kpca_variant_result *result, kpca_matrix *weights,
                            kpca_sample test, double *error, double *error_rate,
                            const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    kpca_matrix fit;
    const kpca_status status = kpca_basis_combine(
        &spectrum->basis, spectrum->center, kpca_view_of(weights), test.x, runtime, &fit, err);
    double squares = 0;
    double wrong = 0;
    for (size_t j = 0; j < fit.rows; j++) {
        const double prediction = result->intercept + fit.data[j];
        squares += (test.y[j] - prediction) * (test.y[j] - prediction);
        wrong += (prediction > 0) != (test.y[j] > 0);
    }
    *error = sqrt(squares / (double)test.x.rows);
    *error_rate = wrong / (double)test.x.rows;
    kpca_matrix_free(weights);
    kpca_matrix_free(&fit);
    return status;
}

/* As a model would predict, at a cost that does not grow with the number of components. */
static kpca_status test_chosen_fits(kpca_variant_result *result,
                                    const kpca_pipeline_request *request,
                                    const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_spectrum *spectrum = &result->spectrum;
    kpca_ridge_result *ridge = &result->ridge;
    kpca_matrix weights;
    kpca_status status =
        kpca_spectrum_expand_sum(spectrum, result->z, result->components, &weights, err);
    if (status == KPCA_OK) {
        status = test_fit(result, &weights, request->test, &result->test_error,
                          &result->test_error_rate, runtime, err);
    }
    if (status != KPCA_OK || !request->ridge[spectrum->variant]) {
        return status;
    }
    status = kpca_ridge_weights(spectrum, result->z, ridge->rho, &weights, err);
    return status == KPCA_OK ? test_fit(result, &weights, request->test, &ridge->test_error,
                                        &ridge->test_error_rate, runtime, err)
                             : status;
}

/* What is known before any row is visited. */
static kpca_variant_result start_result(kpca_spectrum spectrum,
                                        const kpca_pipeline_request *request, double mean)
{
    const bool centered = spectrum.variant == KPCA_CENTERED;
    const size_t cap = kpca_search_cap(&spectrum);
    const size_t given = request->components == KPCA_CHOOSE ? 0 : request->components;
    return (kpca_variant_result){
        .spectrum = spectrum,
        .intercept = centered ? mean : 0,
        .z = kpca_column(&spectrum.projections, TARGET),
        .signal = request->train.signal ? kpca_column(&spectrum.projections, SIGNAL) : NULL,
        .ones = centered ? NULL : kpca_column(&spectrum.projections, ONES),
        .cap = cap,
        .last = request->to_rank ? spectrum.rank : kpca_max(cap, kpca_min(given, spectrum.rank)),
        .test_error = NAN,
        .test_error_rate = NAN,
        .loo_beyond_cap = NAN,
        .demeaned_loo_error = NAN,
        .ridge = {NAN, NAN, NAN, NAN, NAN},
    };
}

static kpca_status regress(kpca_variant_result *result, const kpca_pipeline_request *request,
                           double mean, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_sample curve_rows = request->no_test_curve ? (kpca_sample){0} : request->test;
    const double n = (double)request->train.x.rows;
    const double trained = n / (n + (double)curve_rows.x.rows);
    const kpca_runtime training = kpca_runtime_part(runtime, 0, trained);
    const kpca_runtime testing = kpca_runtime_part(runtime, trained, 1);
    const kpca_runtime ending = kpca_runtime_part(runtime, 1, 1);

    kpca_status status = sweep_training(result, request, mean, &training, err);
    if (status == KPCA_OK) {
        status = test_every_truncation(result, curve_rows, &testing, err);
    }
    if (status == KPCA_OK && request->test.x.rows > 0) {
        status = test_chosen_fits(result, request, &ending, err);
    }
    return status;
}

kpca_status kpca_pipeline_run(kpca_pipeline *pipeline, const kpca_pipeline_request *request,
                              const kpca_runtime *runtime, kpca_error *err)
{
    *pipeline = (kpca_pipeline){0};
    const size_t n = request->train.x.rows;
    const double mean = kpca_mean(request->train.y, n);
    kpca_matrix b;
    kpca_status status = make_targets(&b, request->train, mean, err);
    if (status != KPCA_OK) {
        return status;
    }
    kpca_spectrum_request spectrum_request = {.kernel = request->kernel,
                                              .x = request->train.x,
                                              .targets = kpca_view_of(&b),
                                              .options = request->solver};
    double variants = 0;
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        spectrum_request.wanted[v] = request->wanted[v];
        spectrum_request.columns[v] = columns_needed(request, v);
        variants += request->wanted[v];
    }
    double done =
        kpca_solver_share(&spectrum_request, request->no_test_curve ? 0 : request->test.x.rows);
    const double share = (1 - done) / variants;
    const kpca_runtime decomposing = kpca_runtime_part(runtime, 0, done);
    kpca_spectrum spectra[KPCA_VARIANTS];
    status = kpca_spectra_build(spectra, &spectrum_request, &decomposing, err);
    kpca_matrix_free(&b);

    for (size_t v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        if (request->wanted[v]) {
            pipeline->variants[v] = start_result(spectra[v], request, mean);
            spectra[v] = (kpca_spectrum){0};
            const kpca_runtime part = kpca_runtime_part(runtime, done, done + share);
            status = regress(&pipeline->variants[v], request, mean, &part, err);
            done += share;
        }
    }
    kpca_spectra_free(spectra);
    if (status != KPCA_OK) {
        kpca_pipeline_free(pipeline);
    }
    return status;
}

void kpca_pipeline_free(kpca_pipeline *pipeline)
{
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        kpca_variant_result *result = &pipeline->variants[v];
        kpca_spectrum_free(&result->spectrum);
        free(result->train);
        free(result->loo);
        free(result->test);
        free(result->score_factors);
    }
    *pipeline = (kpca_pipeline){0};
}
