#include "diagnose/summary.h"

#include "base/text.h"

#include <math.h>

static void add_kernel(kpca_json root, const kpca_study *study)
{
    const kpca_kernel *kernel = &study->candidate.kernel;
    const kpca_variant_result *centered = &study->fitted.pipeline.variants[KPCA_CENTERED];
    const kpca_spectrum *spectrum =
        &(kpca_variant_ran(centered) ? centered : kpca_study_result(study))->spectrum;
    const double sigma = kpca_kernel_has_width(kernel->type) ? kernel->sigma : NAN;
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

/* A category's columns are named input=level, and a name that is taken gets a mark. */
static void add_column_widths(kpca_json widths, const kpca_study *study)
{
    const kpca_columns *columns = study->problem.columns;
    const kpca_input_map *map = &study->candidate.map;
    for (size_t c = 0; c < map->scaling.rows; c++) {
        const bool is_flag = c >= columns->width;
        const size_t column = is_flag ? (size_t)map->flagged.data[c - columns->width] : c;
        const kpca_input_span *input = kpca_input_of_column(columns, column);
        kpca_text name = {0};
        kpca_text_add(&name, input->name);
        if (is_flag) {
            kpca_text_add(&name, " is missing");
        } else if (input->kind == KPCA_INPUT_CATEGORY) {
            kpca_text_printf(&name, "=%s", kpca_level_name(input, column - input->first));
        }
        while (!name.failed && json_object_get(widths.value, name.data)) {
            kpca_text_printf(&name, " #%zu", (size_t)(input - columns->inputs) + 1);
        }
        if (name.failed) {
            *widths.failed = true;
        } else {
            kpca_json_number(widths, name.data, study->candidate.column_widths[c]);
        }
        kpca_text_free(&name);
    }
}

static void add_explained_variance(kpca_json object, const kpca_variant_result *result, size_t d)
{
    const kpca_json shares = kpca_json_array(object, "explained_variance");
    for (size_t i = 0; i < d; i++) {
        kpca_json_number(shares, NULL, kpca_explained_variance(&result->spectrum, i));
    }
}

static void add_components(kpca_json root, const kpca_study *study)
{
    add_explained_variance(root, kpca_study_result(study), kpca_study_model(study)->components);
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        const kpca_variant_result *result = &study->fitted.pipeline.variants[v];
        if (!kpca_variant_ran(result)) {
            kpca_json_string(root, kpca_variant_name(v), NULL);
            continue;
        }
        const size_t d = kpca_kept_components(result, &study->problem.options);
        const kpca_json object = kpca_json_object(root, kpca_variant_name(v));
        kpca_json_count(object, "rank", result->spectrum.rank);
        kpca_json_number(object, "rank_threshold", result->spectrum.threshold);
        kpca_json_count(object, "components", d);
        add_explained_variance(object, result, d);
    }
}

static void add_targets(kpca_json root, const kpca_study *study)
{
    const kpca_problem *problem = &study->problem;
    const kpca_measurement *measurement = &study->assessment.measurement;
    if (problem->targets.count == 1) {
        kpca_summarize_target(root, study, 0);
    } else {
        kpca_json_number(root, "expected_error", NAN);
        kpca_json_string(root, "expected_error_by", kpca_error_source_name(measurement->source));
        const kpca_json targets = kpca_json_object(root, "targets");
        for (size_t t = 0; t < problem->targets.count; t++) {
            kpca_summarize_target(kpca_json_object(targets, kpca_target_name(problem->columns, t)),
                                  study, t);
        }
    }
    kpca_json_nonzero(root, "folds", (double)measurement->folds);
    if (measurement->units) {
        kpca_arena arena = {0};
        kpca_json_count(root, "groups",
                        kpca_group_rows(&arena, measurement->units, problem->sample.x.rows).count);
        *root.failed = *root.failed || arena.failed;
        kpca_arena_free(&arena);
    }
}

static void add_bands(kpca_json bands, const kpca_study *study)
{
    const kpca_importance *importance = &study->importance;
    for (size_t b = 0; b < importance->bands; b++) {
        if (importance->starts[b + 1] - importance->starts[b] > 1) {
            const kpca_json names = kpca_json_array(bands, NULL);
            for (size_t i = importance->starts[b]; i < importance->starts[b + 1]; i++) {
                kpca_json_string(names, NULL, study->problem.columns->inputs[i].name);
            }
        }
    }
}

static void add_identities(kpca_json object, const kpca_identities *identities)
{
    for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
        const kpca_json variant = kpca_json_object(object, kpca_variant_name(v));
        kpca_json_number(variant, "residual", identities->variants[v].residual);
        kpca_json_number(variant, "rounding_scale", identities->variants[v].rounding_scale);
    }
    kpca_json_number(object, "negative_control", identities->negative_control);
}

static void add_notes(kpca_json list, const kpca_notes *notes, kpca_severity severity)
{
    for (size_t i = 0; i < notes->count; i++) {
        if (notes->items[i].severity == severity) {
            const kpca_json note = kpca_json_object(list, NULL);
            kpca_json_string(note, "code", notes->items[i].code);
            kpca_json_string(note, "message", notes->items[i].message);
        }
    }
}

json_t *kpca_summarize(const kpca_study *study, const kpca_notes *notes)
{
    const kpca_problem *problem = &study->problem;
    const size_t n = problem->sample.x.rows;
    const char *task = problem->targets.classes > 0 ? "classify" : "regress";
    bool failed = false;
    const kpca_json root = kpca_json_root(&failed);
    kpca_json_count(root, "n", n);
    kpca_json_count(root, "n_test", study->test.x.rows);
    kpca_json_count(root, "p", problem->sample.x.cols);
    add_kernel(root, study);
    kpca_json_string(root, "error_measure", "rmse");
    kpca_json_string(root, "task", problem->targets.count > 0 ? task : "none");
    kpca_json_nonzero(root, "median_distance", study->candidate.median_distance);
    kpca_json_count(root, "duplicate_rows", n - study->candidate.repeats.distinct_rows);
    if (study->candidate.column_widths) {
        add_column_widths(kpca_json_object(root, "column_widths"), study);
    }
    if (problem->targets.count > 0) {
        add_targets(root, study);
    } else {
        add_components(root, study);
    }
    if (study->importance.bands > 0) {
        add_bands(kpca_json_array(root, "importance_bands"), study);
    }
    if (study->identities.variants[KPCA_CENTERED].right_side) {
        add_identities(kpca_json_object(root, "identities"), &study->identities);
    }
    add_notes(kpca_json_array(root, "warnings"), notes, KPCA_WARNING);
    add_notes(kpca_json_array(root, "notes"), notes, KPCA_NOTE);
    if (failed) {
        json_decref(root.value);
        return NULL;
    }
    return root.value;
}
