#include "analysis/column_widths.h"

#include "analysis/likelihood.h"
#include "base/statistics.h"

#include <math.h>
#include <nlopt.h>
#include <string.h>

enum {
    MOST_ROWS = 1000,
    MOST_EVALUATIONS = 150
};

/* Columns of the parameters: ln width for each input, then ln noise. */
enum {
    CURRENT,
    LOWER,
    UPPER,
    BEST,
    PARAMETER_COLUMNS
};

typedef struct {
    kpca_likelihood likelihood;
    kpca_matrix parameters;
    double best_cost;
    int evaluations;
    const kpca_runtime *runtime;
} width_search;

/* Keeps the best point itself, since L-BFGS may end in a failed line search near the optimum. */
static double objective(unsigned count, const double *logs, double *gradient, void *state)
{
    width_search *search = state;
    const double cost = kpca_likelihood_cost(&search->likelihood, logs, gradient);
    if (cost < search->best_cost) {
        search->best_cost = cost;
        memcpy(kpca_column(&search->parameters, BEST), logs, count * sizeof *logs);
    }
    if (isinf(cost) && gradient) {
        memset(gradient, 0, count * sizeof *gradient);
    }
    search->evaluations++;
    kpca_progress(search->runtime, 1 - exp(-4.0 * search->evaluations / MOST_EVALUATIONS));
    return fmin(cost, 1e6);
}

static void set_parameter(kpca_matrix *parameters, size_t index, double start, double low,
                          double high)
{
    kpca_column(parameters, CURRENT)[index] = log(start);
    kpca_column(parameters, BEST)[index] = log(start);
    kpca_column(parameters, LOWER)[index] = log(low);
    kpca_column(parameters, UPPER)[index] = log(high);
}

/* With every width at sqrt(p) standard deviations, typical rows are about one width apart. */
static void set_start(kpca_matrix *parameters, kpca_view x)
{
    const double root = sqrt((double)x.cols);
    for (size_t c = 0; c < x.cols; c++) {
        const double *column = kpca_view_column(x, c);
        const double sd = kpca_rms(column, x.rows, kpca_mean(column, x.rows));
        const double unit = sd > 0 ? sd : 1;
        set_parameter(parameters, c, root * unit, 1e-2 * unit, 1e3 * root * unit);
    }
    set_parameter(parameters, x.cols, 0.1, 1e-8, 1e2);
}

static kpca_status minimize(width_search *search, kpca_error *err)
{
    const kpca_matrix *parameters = &search->parameters;
    nlopt_opt optimizer = nlopt_create(NLOPT_LD_LBFGS, (unsigned)parameters->rows);
    if (!optimizer) {
        return kpca_out_of_memory(err);
    }
    (void)nlopt_set_min_objective(optimizer, objective, search);
    (void)nlopt_set_lower_bounds(optimizer, kpca_column(parameters, LOWER));
    (void)nlopt_set_upper_bounds(optimizer, kpca_column(parameters, UPPER));
    (void)nlopt_set_ftol_abs(optimizer, 1e-7);
    (void)nlopt_set_maxeval(optimizer, MOST_EVALUATIONS);
    (void)nlopt_set_vector_storage(optimizer, 20);
    double cost = 0;
    const nlopt_result result = nlopt_optimize(optimizer, kpca_column(parameters, CURRENT), &cost);
    nlopt_destroy(optimizer);
    return result == NLOPT_OUT_OF_MEMORY ? kpca_out_of_memory(err) : KPCA_OK;
}

kpca_status kpca_learn_column_widths(double *widths, const kpca_population *population,
                                     kpca_kernel_type type, const kpca_runtime *runtime,
                                     kpca_error *err)
{
    const kpca_view x = population->from.x;
    width_search search = {.best_cost = INFINITY, .runtime = runtime};
    kpca_subsample some;
    kpca_status status = kpca_subsample_draw(&some, population, MOST_ROWS, err);
    if (status == KPCA_OK) {
        status = kpca_likelihood_new(&search.likelihood, some.sample, type, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&search.parameters, x.cols + 1, PARAMETER_COLUMNS, err);
    }
    if (status == KPCA_OK) {
        set_start(&search.parameters, x);
        status = minimize(&search, err);
    }
    for (size_t c = 0; status == KPCA_OK && c < x.cols; c++) {
        widths[c] = exp(kpca_column(&search.parameters, BEST)[c]);
    }
    kpca_matrix_free(&search.parameters);
    kpca_likelihood_free(&search.likelihood);
    kpca_subsample_free(&some);
    return status;
}
