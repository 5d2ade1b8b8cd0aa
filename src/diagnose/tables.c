#include "diagnose/tables.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define BOTH(name) "uncentered" name ",centered" name

kpca_table_writer kpca_new_table(kpca_tables *tables, const char *name, const char *header,
                                 size_t rows, size_t targets)
{
    const char *last = targets > 1 ? ",target_number" : "";
    const size_t size = strlen(header) + strlen(last) + 1;
    char *names = kpca_arena_alloc(&tables->arena, size, 1);
    size_t cols = 1 + (targets > 1);
    for (const char *at = header; *at != '\0'; at++) {
        cols += *at == ',';
    }
    const kpca_matrix values = kpca_arena_matrix(&tables->arena, rows, cols);
    if (tables->arena.failed) {
        return (kpca_table_writer){0};
    }
    (void)snprintf(names, size, "%s%s", header, last);
    tables->items[tables->count++] = (kpca_table){name, names, rows, cols, values.data};
    return (kpca_table_writer){.values = values, .numbered = targets > 1};
}

void kpca_add_row(kpca_table_writer *writer, size_t target, const double *cells)
{
    const kpca_matrix *values = &writer->values;
    for (size_t c = 0; c < values->cols; c++) {
        const bool is_number = writer->numbered && c + 1 == values->cols;
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it cannot count the names. */
        kpca_column(values, c)[writer->filled] = is_number ? (double)target + 1 : cells[c];
    }
    writer->filled++;
}

static double entry(const double *values, size_t count, size_t i)
{
    return values && i < count ? values[i] : NAN;
}

static size_t eigenvalue_count(const kpca_variant_result *variants)
{
    return kpca_max(variants[KPCA_UNCENTERED].spectrum.count,
                    variants[KPCA_CENTERED].spectrum.count);
}

static void add_spectrum(kpca_tables *tables, const kpca_variant_result *variants)
{
    const size_t count = eigenvalue_count(variants);
    kpca_table_writer table = kpca_new_table(tables, "spectrum", "component," BOTH(""), count, 1);
    for (size_t i = 0; i < count; i++) {
        double cells[1 + KPCA_VARIANTS] = {(double)i + 1};
        for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
            cells[1 + v] = entry(variants[v].spectrum.eigenvalues, variants[v].spectrum.count, i);
        }
        kpca_add_row(&table, 0, cells);
    }
}

static void add_contributions(kpca_tables *tables, const kpca_study *study)
{
    const kpca_variant_result *variants = study->fitted.pipeline.variants;
    const kpca_identity *identities = study->identities.variants;
    const size_t count = eigenvalue_count(variants);
    const size_t targets = study->problem.targets.count;
    const char *header = "component," BOTH("_observed");
    if (identities[KPCA_CENTERED].right_side) {
        header = "component," BOTH("_observed") "," BOTH("_signal") "," BOTH("_theory");
    } else if (study->problem.sample.signal) {
        header = "component," BOTH("_observed") "," BOTH("_signal");
    }
    kpca_table_writer table =
        kpca_new_table(tables, "contributions", header, count * targets, targets);
    for (size_t k = 0; k < count * targets; k++) {
        const size_t i = k % count;
        double cells[1 + 3 * KPCA_VARIANTS] = {(double)i + 1};
        for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
            const size_t own_count = variants[v].spectrum.count;
            cells[1 + v] =
                i < own_count ? kpca_contribution(&variants[v].projected, k / count, i) : NAN;
            cells[1 + KPCA_VARIANTS + v] = fabs(entry(variants[v].signal, own_count, i));
            cells[1 + 2 * KPCA_VARIANTS + v] =
                entry(identities[v].right_side, kpca_min(own_count, study->identity_counts[v]), i);
        }
        kpca_add_row(&table, k / count, cells);
    }
}

static void add_errors(kpca_tables *tables, const kpca_variant_result *variants, size_t targets)
{
    const size_t count = 1 + kpca_max(variants[KPCA_UNCENTERED].last, variants[KPCA_CENTERED].last);
    kpca_table_writer table = kpca_new_table(
        tables, "errors", "components," BOTH("_train") "," BOTH("_loo") "," BOTH("_test"),
        count * targets, targets);
    for (size_t k = 0; k < count * targets; k++) {
        const size_t d = k % count;
        double cells[1 + 3 * KPCA_VARIANTS] = {(double)d};
        for (kpca_variant v = 0; v < KPCA_VARIANTS; v++) {
            const kpca_curves curves =
                variants[v].curves ? variants[v].curves[k / count] : (kpca_curves){0};
            cells[1 + v] = entry(curves.train, variants[v].last + 1, d);
            cells[1 + KPCA_VARIANTS + v] = entry(curves.loo, variants[v].last + 1, d);
            cells[1 + 2 * KPCA_VARIANTS + v] = entry(curves.test, variants[v].last + 1, d);
        }
        kpca_add_row(&table, k / count, cells);
    }
}

static void add_widths(kpca_tables *tables, const kpca_width_scan *scan, size_t targets)
{
    size_t map_rows = 0;
    for (size_t w = 0; w < scan->count; w++) {
        map_rows += scan->trials[w].last + 1;
    }
    kpca_table_writer widths =
        kpca_new_table(tables, "widths", "sigma,rows,rank,components,loo_error,rho,ridge_loo_error",
                       scan->count * targets, targets);
    kpca_table_writer map = kpca_new_table(tables, "width_map", "sigma,rows,components,loo_error",
                                           map_rows * targets, targets);
    for (size_t k = 0; k < scan->count * targets; k++) {
        const size_t t = k / scan->count;
        const kpca_width_trial *trial = &scan->trials[k % scan->count];
        const kpca_target_trial *own = &trial->targets[t];
        kpca_add_row(&widths, t,
                     (double[]){trial->sigma, (double)trial->rows, (double)trial->rank,
                                (double)own->components, own->loo_error, own->rho,
                                own->ridge_loo_error});
        for (size_t d = 0; d <= trial->last; d++) {
            kpca_add_row(&map, t,
                         (double[]){trial->sigma, (double)trial->rows, (double)d, own->loo[d]});
        }
    }
}

static void add_gaussian_contributions(kpca_tables *tables, const kpca_matrix *contributions)
{
    const size_t count = contributions->rows;
    kpca_table_writer table =
        kpca_new_table(tables, "gaussian_contributions", "component,centered_observed",
                       count * contributions->cols, contributions->cols);
    for (size_t k = 0; k < count * contributions->cols; k++) {
        kpca_add_row(&table, k / count,
                     (double[]){(double)(k % count) + 1, contributions->data[k]});
    }
}

static void add_importance(kpca_tables *tables, const kpca_importance *importance)
{
    const size_t targets = importance->rise.cols;
    kpca_table_writer table =
        kpca_new_table(tables, "importance", "input,band,importance",
                       importance->starts[importance->bands] * targets, targets);
    for (size_t k = 0; k < importance->bands * targets; k++) {
        const size_t b = k % importance->bands;
        for (size_t i = importance->starts[b]; i < importance->starts[b + 1]; i++) {
            kpca_add_row(&table, k / importance->bands,
                         (double[]){(double)i + 1, (double)b + 1, importance->rise.data[k]});
        }
    }
}

static void write_effects(kpca_tables *tables, const kpca_effect *effects, kpca_targets targets)
{
    const size_t count = targets.count * KPCA_EFFECT_INPUTS;
    size_t rows = 0;
    for (size_t e = 0; e < count; e++) {
        rows += effects[e].means.rows * effects[e].means.cols;
    }
    const char *header = targets.classes > 0 ? "input,x,effect,class" : "input,x,effect";
    kpca_table_writer table = rows > 0
                                  ? kpca_new_table(tables, "effects", header, rows, targets.count)
                                  : (kpca_table_writer){0};
    for (size_t e = 0; e < count; e++) {
        const kpca_effect *effect = &effects[e];
        for (size_t c = 0; c < effect->means.cols; c++) {
            for (size_t k = 0; k < effect->points; k++) {
                kpca_add_row(&table, e / KPCA_EFFECT_INPUTS,
                             (double[]){(double)effect->input + 1, effect->x[k],
                                        kpca_column(&effect->means, c)[k], (double)c});
            }
        }
    }
}

static kpca_status add_effects(kpca_tables *tables, const kpca_study *study,
                               const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_targets targets = study->problem.targets;
    kpca_arena arena = {0};
    kpca_effect *effects =
        kpca_arena_alloc(&arena, targets.count * KPCA_EFFECT_INPUTS, sizeof *effects);
    kpca_status status = kpca_arena_status(&arena, err);
    for (size_t t = 0; status == KPCA_OK && t < targets.count; t++) {
        size_t inputs[KPCA_EFFECT_INPUTS];
        const size_t count = kpca_leading_inputs(&study->importance, t, inputs);
        for (size_t k = 0; status == KPCA_OK && k < count; k++) {
            kpca_effect *effect = &effects[t * KPCA_EFFECT_INPUTS + k];
            effect->input = inputs[k];
            status = kpca_find_effect(effect, &arena, kpca_study_model(study), &study->problem, t,
                                      runtime, err);
        }
    }
    if (status == KPCA_OK) {
        write_effects(tables, effects, targets);
    }
    kpca_arena_free(&arena);
    return status;
}

kpca_status kpca_tabulate(kpca_tables *tables, const kpca_study *study, const kpca_runtime *runtime,
                          kpca_error *err)
{
    const kpca_variant_result *variants = study->fitted.pipeline.variants;
    const size_t targets = study->problem.targets.count;
    add_spectrum(tables, variants);
    if (targets > 0) {
        add_contributions(tables, study);
        add_errors(tables, variants, targets);
    }
    if (study->depth != KPCA_IN_FULL) {
        return kpca_arena_status(&tables->arena, err);
    }
    if (study->candidate.scan.count > 0) {
        add_widths(tables, &study->candidate.scan, targets);
    }
    if (study->rivals[KPCA_RIVAL_GAUSSIAN].fit) {
        add_gaussian_contributions(tables, &study->gaussian_contributions);
    }
    const kpca_runtime stage = kpca_runtime_stage(runtime, "describing each row");
    kpca_status status = kpca_tabulate_rows(tables, study, &stage, err);
    if (status == KPCA_OK && study->importance.bands > 0) {
        add_importance(tables, &study->importance);
        status = add_effects(tables, study, &stage, err);
    }
    return status == KPCA_OK ? kpca_arena_status(&tables->arena, err) : status;
}
