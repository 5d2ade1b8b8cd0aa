#include "report/summary.h"

#include <math.h>

enum {
    SCHEMA_VERSION = 1
};

kpca_status kpca_summary_print(json_t *tree, kpca_text *json, kpca_error *err)
{
    if (tree) {
        kpca_json_print(tree, json);
    }
    return tree && !json->failed ? KPCA_OK : kpca_out_of_memory(err);
}

void kpca_summary_head(kpca_json root, const char *command, const kpca_kernel *kernel,
                       const kpca_pipeline *pipeline, size_t n_test)
{
    const kpca_spectrum *spectrum = &pipeline->variants[KPCA_CENTERED].spectrum;
    const double sigma = kpca_kernel_has_width(kernel->type) ? kernel->sigma : NAN;

    kpca_json_count(root, "schema_version", SCHEMA_VERSION);
    kpca_json_string(root, "program", KPCA_PROGRAM_NAME);
    kpca_json_string(root, "version", KPCA_VERSION);
    kpca_json_string(root, "command", command);
    kpca_json_count(root, "n", spectrum->x.rows);
    kpca_json_count(root, "n_test", n_test);
    kpca_json_count(root, "p", spectrum->x.cols);
    kpca_json_string(root, "kernel", kpca_kernel_name(kernel->type));
    kpca_json_number(root, "sigma", sigma);
    kpca_json_number(root, "gamma",
                     kernel->type == KPCA_KERNEL_GAUSSIAN ? 0.5 / sigma / sigma : NAN);
    kpca_json_string(root, "solver", kpca_route_name(spectrum->route));
    if (spectrum->route == KPCA_ROUTE_LOW_RANK) {
        kpca_json_count(root, "low_rank", spectrum->count);
        kpca_json_number(root, "missing_trace", spectrum->missing_trace);
    }
}

kpca_json kpca_summary_variant(kpca_json root, const kpca_pipeline *pipeline, kpca_variant variant)
{
    const kpca_variant_result *result = &pipeline->variants[variant];
    const kpca_json object = kpca_json_object(root, kpca_variant_name(variant));
    kpca_json_count(object, "rank", result->spectrum.rank);
    kpca_json_number(object, "rank_threshold", result->spectrum.threshold);
    kpca_json_count(object, "components", result->components);
    kpca_json_count(object, "components_low", result->components_low);
    kpca_json_count(object, "components_high", result->components_high);
    kpca_json_count(object, "components_cap", result->cap);
    kpca_json_nonzero(object, "components_two_component", (double)result->components_two_component);
    kpca_json_number(object, "loo_error", result->loo_error);
    kpca_json_number(object, "test_error", result->test_error);
    kpca_json_number(object, "noise_sd", result->noise.sd);
    kpca_json_number(object, "noise_sd_low", result->noise.low);
    kpca_json_number(object, "noise_sd_high", result->noise.high);
    return object;
}

void kpca_summary_solver_settings(kpca_json settings, const kpca_solver_options *options)
{
    kpca_json_string(settings, "solver", kpca_solver_name(options->solver));
    kpca_json_nonzero(settings, "rank", (double)options->rank);
    kpca_json_number(settings, "memory", options->memory);
    kpca_json_count(settings, "seed", options->seed);
}

static void add_notes(kpca_json list, const kpca_notes *notes, kpca_severity severity)
{
    for (size_t i = 0; notes && i < notes->count; i++) {
        if (notes->items[i].severity == severity) {
            const kpca_json note = kpca_json_object(list, NULL);
            kpca_json_string(note, "code", notes->items[i].code);
            kpca_json_string(note, "message", notes->items[i].message);
        }
    }
}

json_t *kpca_summary_finish(kpca_json root, const kpca_notes *notes)
{
    add_notes(kpca_json_array(root, "warnings"), notes, KPCA_WARNING);
    add_notes(kpca_json_array(root, "notes"), notes, KPCA_NOTE);
    if (*root.failed) {
        json_decref(root.value);
        return NULL;
    }
    return root.value;
}
