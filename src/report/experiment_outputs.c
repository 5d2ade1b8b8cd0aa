/* The experiment's tables and figures. `run` is a kpca_experiment. */
#include "report/csv.h"
#include "report/experiment_extras.h"
#include "report/outputs.h"
#include "report/summary.h"

static const kpca_trial *first_trial(const void *run)
{
    return &((const kpca_experiment *)run)->first;
}

static const kpca_experiment_options *options_of(const void *run)
{
    return &((const kpca_experiment *)run)->options;
}

static void write_sample(FILE *out, const kpca_toy_sample *sample)
{
    const double *x1 = kpca_column(&sample->x, 0);
    const double *x2 = kpca_column(&sample->x, 1);
    for (size_t i = 0; i < sample->x.rows; i++) {
        KPCA_CSV_ROW(out, x1[i], x2[i], sample->y[i]);
    }
}

static void write_train(FILE *out, const void *run)
{
    write_sample(out, &first_trial(run)->train);
}

static void write_test(FILE *out, const void *run)
{
    write_sample(out, &first_trial(run)->test);
}

static void write_truth(FILE *out, const void *run)
{
    const kpca_toy_sample *sample = &first_trial(run)->train;
    for (size_t i = 0; i < sample->x.rows; i++) {
        KPCA_CSV_ROW(out, sample->g[i], (double)sample->cluster[i] + 1);
    }
}

static void write_psi(FILE *out, const void *run)
{
    const kpca_experiment_options *options = options_of(run);
    const bool linear = options->kernel == KPCA_KERNEL_LINEAR;
    for (size_t k = 0; k < KPCA_CLUSTERS; k++) {
        const kpca_cluster *cluster = &kpca_clusters[k];
        KPCA_CSV_ROW(out, (double)k + 1, cluster->center[0], cluster->center[1],
                     linear ? NAN : cluster->amplitude, linear ? NAN : options->psi_width);
    }
}

static const kpca_variant_result *variant_of(const void *run, kpca_variant variant)
{
    return &first_trial(run)->pipeline.variants[variant];
}

static size_t eigenvalue_count(const void *run)
{
    return kpca_max(variant_of(run, KPCA_UNCENTERED)->spectrum.count,
                    variant_of(run, KPCA_CENTERED)->spectrum.count);
}

static void write_spectrum(FILE *out, const void *run)
{
    const kpca_spectrum *u = &variant_of(run, KPCA_UNCENTERED)->spectrum;
    const kpca_spectrum *c = &variant_of(run, KPCA_CENTERED)->spectrum;
    for (size_t i = 0; i < eigenvalue_count(run); i++) {
        KPCA_CSV_ROW(out, (double)i + 1, kpca_cell(u->eigenvalues, u->count, i),
                     kpca_cell(c->eigenvalues, c->count, i));
    }
}

static void write_contributions(FILE *out, const void *run)
{
    enum {
        MEASURES = 4
    };
    const kpca_trial *trial = first_trial(run);
    for (size_t i = 0; i < eigenvalue_count(run); i++) {
        double cells[1 + MEASURES * KPCA_VARIANTS] = {(double)i + 1};
        for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
            const kpca_variant_result *result = variant_of(run, v);
            const double *columns[MEASURES] = {result->projected.z.data, result->signal,
                                               trial->identities.variants[v].right_side,
                                               trial->theory[v].bound};
            for (size_t m = 0; m < MEASURES; m++) {
                cells[1 + m * KPCA_VARIANTS + v] =
                    fabs(kpca_cell(columns[m], result->spectrum.count, i));
            }
        }
        kpca_csv_row(out, cells, 1 + MEASURES * KPCA_VARIANTS);
    }
}

static void write_errors(FILE *out, const void *run)
{
    const kpca_curves *u = variant_of(run, KPCA_UNCENTERED)->curves;
    const kpca_curves *c = variant_of(run, KPCA_CENTERED)->curves;
    const size_t u_count = variant_of(run, KPCA_UNCENTERED)->last + 1;
    const size_t c_count = variant_of(run, KPCA_CENTERED)->last + 1;
    for (size_t d = 0; d < kpca_max(u_count, c_count); d++) {
        KPCA_CSV_ROW(out, (double)d, kpca_cell(u->train, u_count, d),
                     kpca_cell(c->train, c_count, d), kpca_cell(u->loo, u_count, d),
                     kpca_cell(c->loo, c_count, d), kpca_cell(u->test, u_count, d),
                     kpca_cell(c->test, c_count, d));
    }
}

static void write_fit_marks(FILE *out, const kpca_variant_result *result)
{
    const char *variant = kpca_variant_name(result->spectrum.variant);
    const size_t d = result->curves->dimension.best;
    kpca_csv_mark(out, variant, "rank", (double)result->spectrum.rank);
    kpca_csv_mark(out, variant, "rank_threshold", result->spectrum.threshold);
    kpca_csv_mark(out, variant, "components", (double)d);
    kpca_csv_mark(out, variant, "loo_error", result->curves->loo[d]);
    kpca_csv_mark(out, variant, "noise_sd", result->curves->noise.sd);
}

static void write_marks(FILE *out, const void *run)
{
    const kpca_experiment *experiment = run;
    const kpca_experiment_options *options = &experiment->options;
    const bool linear = options->kernel == KPCA_KERNEL_LINEAR;
    kpca_csv_mark(out, NULL, "n", (double)options->n);
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        write_fit_marks(out, variant_of(run, v));
    }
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
    kpca_write_extra_marks(out, experiment);
}

static bool has_trials(const void *run)
{
    return options_of(run)->trials > 1;
}

static void write_trials(FILE *out, const void *run)
{
    const kpca_experiment *experiment = run;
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

static void write_band_row(FILE *out, size_t index, kpca_band u, kpca_band c)
{
    KPCA_CSV_ROW(out, (double)index, u.low, c.low, u.median, c.median, u.high, c.high);
}

static void write_spectrum_bands(FILE *out, const void *run)
{
    const kpca_experiment *experiment = run;
    const kpca_trial_summary *u = &experiment->trials[KPCA_UNCENTERED];
    const kpca_trial_summary *c = &experiment->trials[KPCA_CENTERED];
    for (size_t i = 0; i < kpca_max(u->eigenvalue_count, c->eigenvalue_count); i++) {
        write_band_row(out, i + 1, band_at(u->eigenvalues, u->eigenvalue_count, i),
                       band_at(c->eigenvalues, c->eigenvalue_count, i));
    }
}

static void write_error_bands(FILE *out, const void *run)
{
    const kpca_experiment *experiment = run;
    const kpca_trial_summary *u = &experiment->trials[KPCA_UNCENTERED];
    const kpca_trial_summary *c = &experiment->trials[KPCA_CENTERED];
    for (size_t d = 0; d < kpca_max(u->test_error_count, c->test_error_count); d++) {
        write_band_row(out, d, band_at(u->test_errors, u->test_error_count, d),
                       band_at(c->test_errors, c->test_error_count, d));
    }
}

static const kpca_table_output TABLES[] = {
    {"train.csv", "x1,x2,y", .write = write_train},
    {"test.csv", "x1,x2,y", .write = write_test, .not_drawn = true},
    {"train_truth.csv", "g,cluster", .write = write_truth},
    {"psi.csv", "cluster,x1,x2,amplitude,width", .write = write_psi},
    {"spectrum.csv", "component,V", .write = write_spectrum},
    {"contributions.csv", "component,V_observed,V_signal,V_theory,V_bound",
     .write = write_contributions},
    {"errors.csv", "components,V_train,V_loo,V_test", .write = write_errors},
    {"figure_marks.csv", "name,value", .write = write_marks},
    {"trials.csv", "trial,V_best_components,V_best_test_error,V_decay_slope,V_identity_residual",
     .applies = has_trials, .write = write_trials},
    {"spectrum_bands.csv", "component,V_low,V_median,V_high", .applies = has_trials,
     .write = write_spectrum_bands},
    {"error_bands.csv", "components,V_low,V_median,V_high", .applies = has_trials,
     .write = write_error_bands},
    {"learning.csv", "samples", .applies = kpca_has_learning, .write = kpca_write_learning,
     .more_columns = kpca_write_learning_names, .rare = true},
    {"sweep.csv", "value,V_best_components,V_best_test_error,V_decay_slope,V_identity_residual",
     .applies = kpca_has_sweep, .write = kpca_write_sweep, .rare = true},
    {0},
};

static const kpca_figure_output FIGURES[] = {
    {"fig1", .table = "train.csv"},    {"fig2", .table = "train.csv"},
    {"fig3", .table = "errors.csv"},   {"fig3a", .table = "spectrum.csv"},
    {"fig3b", .table = "errors.csv"},  {"contributions", .table = "contributions.csv"},
    {"trials", .table = "trials.csv"}, {"learning", .table = "learning.csv"},
    {"sweep", .table = "sweep.csv"},   {0},
};

static size_t count_rows(const void *run)
{
    return options_of(run)->n + options_of(run)->n_test;
}

static json_t *make_summary(const void *run, const kpca_notes *notes)
{
    return kpca_experiment_tree(run, notes);
}

const kpca_outputs kpca_experiment_outputs = {
    .command = "experiment",
    .tables = TABLES,
    .figures = FIGURES,
    .rows = count_rows,
    .summary = make_summary,
};
