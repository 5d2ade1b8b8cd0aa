#include "experiment/bands.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "experiment/trial.h"

#include <math.h>

/* Each array has an entry for each trial. */
typedef struct {
    kpca_experiment *experiment;
    size_t trials;
    kpca_matrix *eigenvalues[KPCA_VARIANTS], *test_errors[KPCA_VARIANTS];
    double *noise_errors;
    double *scratch;
} trial_records;

static kpca_status record(const trial_records *records, const kpca_trial *trial, size_t index,
                          kpca_error *err)
{
    kpca_status status = KPCA_OK;
    records->noise_errors[index] = trial->noise_error;
    for (size_t v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        const kpca_theory *theory = &trial->theory[v];
        const kpca_matrix *measures = &records->experiment->trials[v].measures;
        kpca_column(measures, KPCA_BEST_COMPONENTS)[index] = (double)theory->best_components;
        kpca_column(measures, KPCA_BEST_TEST_ERROR)[index] = theory->best_test_error;
        kpca_column(measures, KPCA_DECAY_SLOPE)[index] = theory->decay_slope;
        kpca_column(measures, KPCA_IDENTITY_RESIDUAL)[index] =
            trial->identities.variants[v].residual;

        const kpca_variant_result *result = &trial->pipeline.variants[v];
        status = kpca_matrix_copy(
            &records->eigenvalues[v][index],
            kpca_view_of_vector(result->spectrum.eigenvalues, result->spectrum.count), err);
        if (status == KPCA_OK) {
            status =
                kpca_matrix_copy(&records->test_errors[v][index],
                                 kpca_view_of_vector(result->curves->test, result->last + 1), err);
        }
    }
    return status;
}

static kpca_status run_later_trial(void *shared, const kpca_task *task)
{
    const trial_records *records = shared;
    const size_t index = task->index + 1;
    kpca_trial trial;
    kpca_status status =
        kpca_trial_run(&trial, &records->experiment->options, index, task->runtime, task->err);
    if (status == KPCA_OK) {
        status = record(records, &trial, index, task->err);
    }
    kpca_trial_free(&trial);
    return status;
}

/* Of the values that are not NaN. */
static kpca_band band_of(const double *values, size_t count, double *scratch)
{
    for (size_t i = 0; i < count; i++) {
        scratch[i] = values[i];
    }
    const size_t known = kpca_sort(scratch, count);
    return (kpca_band){kpca_quantile(scratch, known, 0.05), kpca_quantile(scratch, known, 0.5),
                       kpca_quantile(scratch, known, 0.95)};
}

/* Of the curves' magnitudes, for as long as half of the curves go on. */
static kpca_status curve_bands(const trial_records *records, const kpca_matrix *curves,
                               kpca_band **bands, size_t *count, kpca_error *err)
{
    size_t longest = 0;
    for (size_t t = 0; t < records->trials; t++) {
        longest = kpca_max(longest, curves[t].rows);
    }
    *bands = kpca_alloc(longest, sizeof **bands);
    if (!*bands) {
        return kpca_out_of_memory(err);
    }
    for (*count = 0; *count < longest; ++*count) {
        size_t reached = 0;
        for (size_t t = 0; t < records->trials; t++) {
            if (*count < curves[t].rows) {
                records->scratch[reached++] = fabs(curves[t].data[*count]);
            }
        }
        if (2 * reached < records->trials) {
            break;
        }
        (*bands)[*count] = band_of(records->scratch, reached, records->scratch);
    }
    return KPCA_OK;
}

static kpca_status summarize(const trial_records *records, kpca_variant variant, kpca_error *err)
{
    kpca_trial_summary *summary = &records->experiment->trials[variant];
    for (size_t m = 0; m < KPCA_MEASURES; m++) {
        summary->measure_bands[m] =
            band_of(kpca_column(&summary->measures, m), records->trials, records->scratch);
    }
    const kpca_status status = curve_bands(records, records->eigenvalues[variant],
                                           &summary->eigenvalues, &summary->eigenvalue_count, err);
    return status == KPCA_OK ? curve_bands(records, records->test_errors[variant],
                                           &summary->test_errors, &summary->test_error_count, err)
                             : status;
}

static kpca_status open_records(trial_records *records, kpca_error *err)
{
    const size_t trials = records->trials;
    records->noise_errors = kpca_alloc(trials, sizeof *records->noise_errors);
    records->scratch = kpca_alloc(trials, sizeof *records->scratch);
    kpca_status status =
        records->noise_errors && records->scratch ? KPCA_OK : kpca_out_of_memory(err);
    for (size_t v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        records->eigenvalues[v] = kpca_alloc(trials, sizeof(kpca_matrix));
        records->test_errors[v] = kpca_alloc(trials, sizeof(kpca_matrix));
        status = records->eigenvalues[v] && records->test_errors[v]
                     ? kpca_matrix_new(&records->experiment->trials[v].measures, trials,
                                       KPCA_MEASURES, err)
                     : kpca_out_of_memory(err);
    }
    return status;
}

static void free_curves(kpca_matrix *curves, size_t trials)
{
    for (size_t t = 0; curves && t < trials; t++) {
        kpca_matrix_free(&curves[t]);
    }
    free(curves);
}

kpca_status kpca_run_trials(kpca_experiment *experiment, const kpca_runtime *runtime,
                            kpca_error *err)
{
    trial_records records = {.experiment = experiment, .trials = experiment->options.trials};
    kpca_status status = open_records(&records, err);
    if (status == KPCA_OK) {
        status = record(&records, &experiment->first, 0, err);
    }
    if (status == KPCA_OK && records.trials > 1) {
        const size_t at_once =
            kpca_solves_at_once(&experiment->options.solver, experiment->options.n);
        status = kpca_parallel_at_most(runtime, at_once, records.trials - 1, run_later_trial,
                                       &records, err);
    }
    for (kpca_variant v = 0; status == KPCA_OK && v < KPCA_VARIANTS; v++) {
        status = summarize(&records, v, err);
    }
    if (status == KPCA_OK) {
        experiment->noise_error = band_of(records.noise_errors, records.trials, records.scratch);
    }
    for (size_t v = 0; v < KPCA_VARIANTS; v++) {
        free_curves(records.eigenvalues[v], records.trials);
        free_curves(records.test_errors[v], records.trials);
    }
    free(records.noise_errors);
    free(records.scratch);
    return status;
}
