/* A width for each input: the paper's "kernel that matches the function", made practical by
 * maximizing the marginal likelihood. */
#include "select/best.h"

#include "base/statistics.h"
#include "select/likelihood.h"

#include <cblas.h>
#include <math.h>
#include <nlopt.h>
#include <string.h>

enum {
    MOST_ROWS = 1000,
    MOST_EVALUATIONS = 150,
    NARROW_WIDTHS = 5
};

typedef struct {
    kpca_likelihood likelihood;
    kpca_sample sample;
    size_t count;                           /* Of the likelihood's parameters. */
    double *current, *lower, *upper, *best; /* Logarithms: of each 1 / width, then of the rest. */
    double best_cost;
    int evaluations;
    nlopt_opt optimizer;
    kpca_runtime runtime;
} width_search;

/* The cost for each row and target. It keeps the best point itself, since L-BFGS may end in a
 * failed line search near the optimum. */
static double evaluate(width_search *search, const double *logs, double *gradient)
{
    const double total = kpca_likelihood_cost(&search->likelihood, search->sample, logs);
    const double cells = (double)search->sample.x.rows * fmax(1, search->likelihood.weight);
    if (total / cells < search->best_cost) {
        search->best_cost = total / cells;
        memcpy(search->best, logs, search->count * sizeof *logs);
    }
    if (gradient && isinf(total)) {
        kpca_set_constant(gradient, search->count, 0);
    } else if (gradient) {
        kpca_likelihood_gradient(&search->likelihood, gradient);
        cblas_dscal((int)search->count, 1 / cells, gradient, 1);
    }
    return fmin(total / cells, 1e6); /* The line search needs a finite cost. */
}

static double objective(unsigned count, const double *logs, double *gradient, void *state)
{
    (void)count;
    width_search *search = state;
    search->evaluations++;
    const double done = 1 - exp(-4.0 * search->evaluations / MOST_EVALUATIONS);
    if (kpca_progress(&search->runtime, done) != KPCA_OK) {
        (void)nlopt_force_stop(search->optimizer);
    }
    return evaluate(search, logs, gradient);
}

static void set_parameter(const width_search *search, size_t index, double start, double low,
                          double high)
{
    search->current[index] = log(start);
    search->best[index] = log(start);
    search->lower[index] = log(low);
    search->upper[index] = log(high);
}

/* With every width at sqrt(p) standard deviations, typical rows are about one width apart. */
static void set_start(const width_search *search, kpca_view x)
{
    const double root = sqrt((double)x.cols);
    for (size_t c = 0; c < x.cols; c++) {
        const double sd = kpca_sd(kpca_view_column(x, c), x.rows);
        const double unit = sd > 0 ? sd : 1;
        set_parameter(search, c, 1 / (root * unit), 1e-3 / (root * unit), 1e2 / unit);
    }
    for (size_t k = x.cols; k < search->count; k++) {
        set_parameter(search, k, 0.1, 1e-8, 1e2);
    }
}

static kpca_status minimize(width_search *search, kpca_error *err)
{
    nlopt_opt optimizer = nlopt_create(NLOPT_LD_LBFGS, (unsigned)search->count);
    if (!optimizer) {
        return kpca_out_of_memory(err);
    }
    search->optimizer = optimizer;
    search->evaluations = 0;
    (void)nlopt_set_min_objective(optimizer, objective, search);
    (void)nlopt_set_lower_bounds(optimizer, search->lower);
    (void)nlopt_set_upper_bounds(optimizer, search->upper);
    (void)nlopt_set_ftol_abs(optimizer, 1e-7);
    (void)nlopt_set_maxeval(optimizer, MOST_EVALUATIONS);
    (void)nlopt_set_vector_storage(optimizer, 20);
    double cost = 0;
    const nlopt_result result = nlopt_optimize(optimizer, search->current, &cost);
    nlopt_destroy(optimizer);
    if (kpca_is_cancelled(&search->runtime)) {
        return kpca_cancelled(err);
    }
    if (result == NLOPT_OUT_OF_MEMORY) {
        return kpca_out_of_memory(err);
    }
    /* A line search that stalls is reported as a failure too, but only after several steps. */
    if (isinf(search->best_cost) || (result < 0 && search->evaluations < 2)) {
        return kpca_fail(err, KPCA_ERR_NUMERIC,
                         "NLopt's L-BFGS could not search for the widths (code %d); use `best`, "
                         "or an NLopt that was built with L-BFGS",
                         (int)result);
    }
    return KPCA_OK;
}

/* From equal widths, a target that varies fast in one input looks like noise. Returns whether a
 * narrow kernel in that input alone beats the best so far, and then makes it the start. */
static bool start_from_one_input(width_search *search, size_t input)
{
    const double to_beat = search->best_cost;
    const size_t p = search->sample.x.cols;
    /* The other inputs get a thirtieth of their widest width, and the noise is small. */
    for (size_t k = 0; k < search->count; k++) {
        search->current[k] = k < p ? search->lower[k] + log(30) : log(0.03);
    }
    for (int step = 0; step < NARROW_WIDTHS; step++) {
        search->current[input] = search->upper[input] - step;
        (void)evaluate(search, search->current, NULL);
    }
    memcpy(search->current, search->best, search->count * sizeof *search->best);
    return search->best_cost < to_beat;
}

kpca_status kpca_learn_column_widths(double *widths, const kpca_learning_rows *rows,
                                     kpca_kernel_type type, const kpca_runtime *runtime,
                                     kpca_error *err)
{
    kpca_arena arena = {0};
    const kpca_view x = rows->sample.x;
    const kpca_sample sample = kpca_draw_learning_rows(&arena, rows, MOST_ROWS, NULL);
    const kpca_likelihood_form form = {type, x.cols, rows->targets, sample.groups != NULL};
    const size_t count = kpca_parameter_count(form);
    const size_t leading = kpca_find_leading_input(&arena, sample);
    width_search search = {.likelihood = kpca_likelihood_new(&arena, form, sample.x.rows),
                           .sample = sample,
                           .count = count,
                           .current = kpca_arena_doubles(&arena, count),
                           .lower = kpca_arena_doubles(&arena, count),
                           .upper = kpca_arena_doubles(&arena, count),
                           .best = kpca_arena_doubles(&arena, count),
                           .best_cost = INFINITY,
                           .runtime = kpca_runtime_part(runtime, 0, 0.9)};
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        set_start(&search, x);
        status = minimize(&search, err);
    }
    if (status == KPCA_OK && leading != SIZE_MAX && start_from_one_input(&search, leading)) {
        search.runtime = kpca_runtime_part(runtime, 0.9, 1);
        status = minimize(&search, err);
    }
    for (size_t c = 0; status == KPCA_OK && c < x.cols; c++) {
        widths[c] = exp(-search.best[c]);
    }
    kpca_arena_free(&arena);
    return status;
}
