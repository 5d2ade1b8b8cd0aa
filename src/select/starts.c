#include "select/starts.h"

#include "base/statistics.h"
#include "select/learning_rows.h"

#include <math.h>
#include <string.h>

enum {
    WIDTHS = 4,
    HEIGHTS = 4,
    NARROW_WIDTHS = 4
};

typedef struct {
    const kpca_posterior *posterior;
    kpca_posterior_point trial;
    double *best;
    double best_cost;
    kpca_runtime runtime;
    kpca_error *err;
} start_scan;

/* a, rho and g all get the height. */
static void set_trial(const start_scan *scan, double smooth, double rough, double height)
{
    const kpca_likelihood_form form = scan->posterior->form;
    kpca_set_constant(scan->trial.logs, kpca_parameter_count(form), height);
    kpca_set_constant(scan->trial.logs, form.inputs, smooth);
    kpca_set_constant(scan->trial.logs + form.inputs, form.inputs, rough);
}

static kpca_status try_trial(start_scan *scan)
{
    const kpca_status status = kpca_posterior_evaluate(scan->posterior, &scan->trial, -INFINITY,
                                                       &scan->runtime, scan->err);
    if (scan->trial.cost < scan->best_cost) {
        scan->best_cost = scan->trial.cost;
        memcpy(scan->best, scan->trial.logs,
               kpca_parameter_count(scan->posterior->form) * sizeof *scan->best);
    }
    return status;
}

/* For each width, lowers the rough term and the noise for as long as that helps. */
static kpca_status scan_equal_widths(start_scan *scan)
{
    const double typical = kpca_typical_log_factor(scan->posterior->form.inputs);
    kpca_status status = KPCA_OK;
    for (int width = 0; width < WIDTHS; width++) {
        double last = INFINITY;
        for (int height = 0; status == KPCA_OK && height < HEIGHTS; height++) {
            set_trial(scan, typical + log(3) * (1 - width), typical + 1,
                      -log(10) * (1 + 2 * height));
            status = try_trial(scan);
            if (scan->trial.cost >= last) {
                break;
            }
            last = scan->trial.cost;
        }
    }
    return status;
}

/* Among many idle inputs, equal widths hide an effect that is not linear, and it is never found.
 * So each input's squared factor goes by what it explains alone. */
static kpca_status scan_lone_effects(start_scan *scan, const double *effects)
{
    const size_t p = scan->posterior->form.inputs;
    const double total = kpca_sum(effects, p);
    kpca_status status = KPCA_OK;
    for (int width = 0; status == KPCA_OK && total > 0 && width < 2; width++) {
        set_trial(scan, 0, kpca_typical_log_factor(p), log(0.02));
        for (size_t c = 0; c < p; c++) {
            const double share = effects[c] / total + 0.05 / (double)p;
            scan->trial.logs[c] = log(share) / 2 - 0.5 - width;
        }
        status = try_trial(scan);
    }
    return status;
}

/* From equal widths, a target that varies fast in one input looks like noise. */
static kpca_status scan_one_input(start_scan *scan, size_t input)
{
    const double wide = kpca_typical_log_factor(scan->posterior->form.inputs) - 1;
    kpca_status status = KPCA_OK;
    for (int step = 0; status == KPCA_OK && step < NARROW_WIDTHS; step++) {
        set_trial(scan, wide - 0.7 * step, wide, log(0.02));
        scan->trial.logs[input] = 0.5 + step;
        status = try_trial(scan);
    }
    return status;
}

/* The rough term may have taken up a smooth effect, which the other would fit better. */
static kpca_status hand_over_to_smooth(const start_scan *scan, double *cost, double tolerance)
{
    const kpca_likelihood_form form = scan->posterior->form;
    const size_t p = form.inputs;
    const size_t count = kpca_parameter_count(form);
    double *logs = scan->trial.logs;
    const double rough_mean = kpca_mean(scan->best + p, p);
    for (size_t c = 0; c < p; c++) {
        logs[c] = fmax(scan->best[c], scan->best[p + c] + 0.5);
        logs[p + c] = rough_mean;
    }
    logs[2 * p] = scan->best[2 * p] - 2;
    for (size_t k = kpca_rho_index(form); k < count; k++) {
        logs[k] = fmax(scan->best[k], logs[2 * p]);
    }
    double reached = INFINITY;
    const kpca_status status = kpca_posterior_minimize(scan->posterior, logs, &reached, tolerance,
                                                       &scan->runtime, scan->err);
    if (reached < *cost - 1) {
        *cost = reached;
        memcpy(scan->best, logs, count * sizeof *logs);
    }
    return status;
}

kpca_status kpca_minimize_from_scratch(const kpca_posterior *posterior, double *logs, double *cost,
                                       double tolerance, const kpca_runtime *runtime,
                                       kpca_error *err)
{
    kpca_arena arena = {0};
    const size_t leading = kpca_find_leading_input(&arena, posterior->blocks[0]);
    const double *effects = kpca_lone_effects(&arena, posterior->blocks[0]);
    start_scan scan = {.posterior = posterior,
                       .trial = kpca_posterior_point_new(&arena, posterior),
                       .best = logs,
                       .best_cost = INFINITY,
                       .runtime = kpca_runtime_hold(runtime, 0),
                       .err = err};
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        status = scan_equal_widths(&scan);
    }
    if (status == KPCA_OK) {
        status = scan_lone_effects(&scan, effects);
    }
    if (status == KPCA_OK) {
        status = kpca_posterior_minimize(posterior, logs, cost, tolerance, runtime, err);
    }
    scan.runtime = kpca_runtime_hold(runtime, 1);
    if (status == KPCA_OK) {
        status = hand_over_to_smooth(&scan, cost, tolerance);
    }
    if (status == KPCA_OK && leading != SIZE_MAX) {
        scan.best_cost = *cost;
        status = scan_one_input(&scan, leading);
        if (status == KPCA_OK && scan.best_cost < *cost) {
            status = kpca_posterior_minimize(posterior, logs, cost, tolerance, &scan.runtime, err);
        }
    }
    kpca_arena_free(&arena);
    return status;
}
