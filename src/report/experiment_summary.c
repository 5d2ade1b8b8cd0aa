#include "report/experiment_extras.h"
#include "report/summary.h"

#include <math.h>

static const char *const MEASURE_NAMES[KPCA_MEASURES] = {
    [KPCA_BEST_COMPONENTS] = "best_components",
    [KPCA_BEST_TEST_ERROR] = "best_test_error",
    [KPCA_DECAY_SLOPE] = "decay_slope",
    [KPCA_IDENTITY_RESIDUAL] = "identity_residual",
};

static void add_setup(kpca_json root, const kpca_experiment *experiment)
{
    const kpca_experiment_options *options = &experiment->options;
    const kpca_spectrum *spectrum = &experiment->first.pipeline.variants[KPCA_CENTERED].spectrum;
    const double sigma = kpca_kernel_has_width(options->kernel) ? options->sigma : NAN;
    kpca_json_count(root, "n", options->n);
    kpca_json_count(root, "n_test", options->n_test);
    kpca_json_count(root, "p", spectrum->x.cols);
    kpca_json_string(root, "kernel", kpca_kernel_name(options->kernel));
    kpca_json_number(root, "sigma", sigma);
    kpca_json_number(root, "gamma", 0.5 / sigma / sigma);
    kpca_json_string(root, "solver", kpca_route_name(spectrum->route));
    if (spectrum->route == KPCA_ROUTE_LOW_RANK) {
        kpca_json_count(root, "low_rank", spectrum->count);
        kpca_json_number(root, "missing_trace", spectrum->missing_trace);
    }
}

static void add_fit(kpca_json object, const kpca_variant_result *result)
{
    const kpca_curves *curves = result->curves;
    const kpca_dimension *dimension = &curves->dimension;
    kpca_json_count(object, "rank", result->spectrum.rank);
    kpca_json_number(object, "rank_threshold", result->spectrum.threshold);
    kpca_json_count(object, "components", dimension->best);
    kpca_json_count(object, "components_low", dimension->low);
    kpca_json_count(object, "components_high", dimension->high);
    kpca_json_count(object, "components_cap", kpca_search_cap(&result->spectrum));
    kpca_json_nonzero(object, "components_two_component", (double)dimension->two_component);
    kpca_json_number(object, "loo_error", curves->loo[dimension->best]);
    kpca_json_number(object, "test_error", curves->test[dimension->best]);
    kpca_json_number(object, "noise_sd", curves->noise.sd);
    kpca_json_number(object, "noise_sd_low", curves->noise.low);
    kpca_json_number(object, "noise_sd_high", curves->noise.high);
}

static void add_theory(kpca_json object, const kpca_theory *theory, const kpca_identity *identity)
{
    kpca_json_count(object, "best_components", theory->best_components);
    kpca_json_number(object, "best_test_error", theory->best_test_error);
    kpca_json_number(object, "identity_residual", identity->residual);
    kpca_json_number(object, "rounding_scale", identity->rounding_scale);
    kpca_json_number(object, "bound_ratio", theory->bound_ratio);
    kpca_json_number(object, "decay_slope", theory->decay_slope);
}

static void add_lemmas(kpca_json object, const kpca_trial *trial)
{
    const kpca_lemmas *lemmas = &trial->lemmas;
    kpca_json_number(object, "negative_control", trial->identities.negative_control);
    kpca_json_number(object, "mean_distance", lemmas->mean_distance);
    kpca_json_number(object, "mean_distance_spectral", lemmas->mean_distance_spectral);
    kpca_json_number(object, "interlacing_violation", lemmas->interlacing_violation);
    kpca_json_number(object, "median_log_ratio", lemmas->median_log_ratio);
}

static void add_claims(kpca_json list, const kpca_claim claims[KPCA_CLAIMS])
{
    for (size_t i = 0; i < KPCA_CLAIMS; i++) {
        const kpca_json claim = kpca_json_object(list, NULL);
        kpca_json_string(claim, "code", claims[i].code);
        kpca_json_string(claim, "statement", claims[i].statement);
        kpca_json_string(claim, "measured", claims[i].measured);
        kpca_json_string(claim, "outcome", kpca_outcome_name(claims[i].outcome));
    }
}

static void add_band(kpca_json parent, const char *key, kpca_band band)
{
    const kpca_json object = kpca_json_object(parent, key);
    kpca_json_number(object, "low", band.low);
    kpca_json_number(object, "median", band.median);
    kpca_json_number(object, "high", band.high);
}

static void add_trials(kpca_json trials, const kpca_experiment *experiment)
{
    kpca_json_count(trials, "count", experiment->options.trials);
    add_band(trials, "noise_error", experiment->noise_error);
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        const kpca_json object = kpca_json_object(trials, kpca_variant_name(v));
        for (kpca_measure m = 0; m < KPCA_MEASURES; m++) {
            add_band(object, MEASURE_NAMES[m], experiment->trials[v].measure_bands[m]);
        }
    }
}

static void add_settings(kpca_json settings, const kpca_experiment_options *options)
{
    const bool has_width = kpca_kernel_has_width(options->kernel);
    kpca_json_count(settings, "n", options->n);
    kpca_json_count(settings, "n_test", options->n_test);
    kpca_json_number(settings, "noise", options->noise);
    kpca_json_number(settings, "psi_width", has_width ? options->psi_width : NAN);
    kpca_json_count(settings, "trials", options->trials);
    kpca_json_string(settings, "kernel", kpca_kernel_name(options->kernel));
    kpca_json_number(settings, "sigma", has_width ? options->sigma : NAN);
    kpca_summary_solver_settings(settings, &options->solver);
}

json_t *kpca_experiment_tree(const kpca_experiment *experiment, const kpca_notes *notes)
{
    const kpca_experiment_options *options = &experiment->options;
    const kpca_trial *trial = &experiment->first;
    bool failed = false;
    const kpca_json root = kpca_summary_start(&failed, "experiment");
    add_setup(root, experiment);
    kpca_json_string(root, "error_measure", "relative");
    kpca_json_number(root, "noise_error", trial->noise_error);
    kpca_json_number(root, "psi_norm", trial->psi_norm);
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        const kpca_json object = kpca_json_object(root, kpca_variant_name(v));
        add_fit(object, &trial->pipeline.variants[v]);
        add_theory(object, &trial->theory[v], &trial->identities.variants[v]);
    }
    add_lemmas(kpca_json_object(root, "lemmas"), trial);
    add_claims(kpca_json_array(root, "claims"), experiment->claims);
    if (options->trials > 1) {
        add_trials(kpca_json_object(root, "trials"), experiment);
    }
    kpca_summarize_extras(root, experiment);
    add_settings(kpca_json_object(root, "settings"), options);
    return kpca_summary_finish(root, notes);
}

kpca_status kpca_experiment_summary(const kpca_experiment *experiment, const kpca_notes *notes,
                                    kpca_text *json, kpca_error *err)
{
    json_t *tree = kpca_experiment_tree(experiment, notes);
    const kpca_status status = kpca_summary_print(tree, json, err);
    json_decref(tree);
    return status;
}
