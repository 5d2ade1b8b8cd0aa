#include "report/tables.h"

static void write_sample(kpca_output *out, const kpca_toy_sample *sample)
{
    const double *x1 = kpca_column(&sample->x, 0);
    const double *x2 = kpca_column(&sample->x, 1);
    kpca_csv_header(out, "x1,x2,y");
    for (size_t i = 0; i < sample->x.rows; i++) {
        KPCA_CSV_ROW(out, x1[i], x2[i], sample->y[i]);
    }
}

static void write_truth(kpca_output *out, const kpca_toy_sample *sample)
{
    kpca_csv_header(out, "g,cluster");
    for (size_t i = 0; i < sample->x.rows; i++) {
        KPCA_CSV_ROW(out, sample->g[i], (double)sample->cluster[i] + 1);
    }
}

static void write_psi(kpca_output *out, const kpca_experiment_options *options)
{
    const bool linear = options->kernel == KPCA_KERNEL_LINEAR;
    kpca_csv_header(out, "cluster,x1,x2,amplitude,width");
    for (size_t k = 0; k < KPCA_CLUSTERS; k++) {
        const kpca_cluster *cluster = &kpca_clusters[k];
        KPCA_CSV_ROW(out, (double)k + 1, cluster->center[0], cluster->center[1],
                     linear ? NAN : cluster->amplitude, linear ? NAN : options->psi_width);
    }
}

static void write_marks(kpca_output *out, const kpca_experiment *experiment)
{
    const kpca_experiment_options *options = &experiment->options;
    const bool linear = options->kernel == KPCA_KERNEL_LINEAR;
    kpca_pipeline_marks(out, &experiment->first.pipeline);
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        const kpca_theory *theory = &experiment->first.theory[v];
        const char *variant = kpca_variant_name(v);
        kpca_csv_mark(out, variant, "best_components", (double)theory->best_components);
        kpca_csv_mark(out, variant, "best_test_error", theory->best_test_error);
    }
    kpca_csv_mark(out, NULL, "noise", options->noise);
    kpca_csv_mark(out, NULL, "noise_error", experiment->first.noise_error);
    kpca_csv_mark(out, NULL, "trials", (double)options->trials);
    kpca_csv_mark(out, NULL, "median_noise_error", experiment->noise_error.median);
    kpca_csv_mark(out, NULL, "w1", linear ? kpca_linear_weights[0] : NAN);
    kpca_csv_mark(out, NULL, "w2", linear ? kpca_linear_weights[1] : NAN);
}

static void write_trials(kpca_output *out, const kpca_experiment *experiment)
{
    kpca_csv_header(out,
                    "trial,V_best_components,V_best_test_error,V_decay_slope,V_identity_residual");
    for (size_t t = 0; t < experiment->options.trials; t++) {
        double cells[1 + KPCA_MEASURES * KPCA_VARIANTS] = {(double)t + 1};
        size_t count = 1;
        for (kpca_measure m = 0; m < KPCA_MEASURES; m++) {
            for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
                cells[count++] = kpca_column(&experiment->trials[v].measures, m)[t];
            }
        }
        kpca_csv_row(out, cells, count);
    }
}

static kpca_band band_at(const kpca_band *bands, size_t count, size_t i)
{
    return i < count ? bands[i] : (kpca_band){NAN, NAN, NAN};
}

static void write_band_row(kpca_output *out, size_t index, kpca_band u, kpca_band c)
{
    KPCA_CSV_ROW(out, (double)index, u.low, c.low, u.median, c.median, u.high, c.high);
}

static void write_spectrum_bands(kpca_output *out, const kpca_trial_summary *u,
                                 const kpca_trial_summary *c)
{
    kpca_csv_header(out, "component,V_low,V_median,V_high");
    for (size_t i = 0; i < kpca_max(u->eigenvalue_count, c->eigenvalue_count); i++) {
        write_band_row(out, i + 1, band_at(u->eigenvalues, u->eigenvalue_count, i),
                       band_at(c->eigenvalues, c->eigenvalue_count, i));
    }
}

static void write_error_bands(kpca_output *out, const kpca_trial_summary *u,
                              const kpca_trial_summary *c)
{
    kpca_csv_header(out, "components,V_low,V_median,V_high");
    for (size_t d = 0; d < kpca_max(u->test_error_count, c->test_error_count); d++) {
        write_band_row(out, d, band_at(u->test_errors, u->test_error_count, d),
                       band_at(c->test_errors, c->test_error_count, d));
    }
}

void kpca_experiment_table(kpca_output *out, kpca_file file, const void *run)
{
    const kpca_experiment *experiment = run;
    const kpca_trial *trial = &experiment->first;
    const kpca_trial_summary *trials = experiment->trials;
    switch (file) {
    case KPCA_FILE_TRAIN:
        write_sample(out, &trial->train);
        break;
    case KPCA_FILE_TEST:
        write_sample(out, &trial->test);
        break;
    case KPCA_FILE_TRAIN_TRUTH:
        write_truth(out, &trial->train);
        break;
    case KPCA_FILE_PSI:
        write_psi(out, &experiment->options);
        break;
    case KPCA_FILE_SPECTRUM:
        kpca_spectrum_table(out, &trial->pipeline);
        break;
    case KPCA_FILE_CONTRIBUTIONS:
        kpca_contributions_table(out, &trial->pipeline, trial->theory);
        break;
    case KPCA_FILE_ERRORS:
        kpca_errors_table(out, &trial->pipeline);
        break;
    case KPCA_FILE_TRIALS:
        write_trials(out, experiment);
        break;
    case KPCA_FILE_SPECTRUM_BANDS:
        write_spectrum_bands(out, &trials[KPCA_UNCENTERED], &trials[KPCA_CENTERED]);
        break;
    case KPCA_FILE_ERROR_BANDS:
        write_error_bands(out, &trials[KPCA_UNCENTERED], &trials[KPCA_CENTERED]);
        break;
    case KPCA_FILE_MARKS:
        write_marks(out, experiment);
        break;
    default:
        break;
    }
}
