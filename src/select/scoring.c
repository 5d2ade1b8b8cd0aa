/* Minimizes the posterior by Newton's method, with the average information for the Hessian. That
 * takes about ten steps, where a method that has only the gradient takes forty. */
#include "select/posterior.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 40,
    MOST_SOLVER_STEPS = 100
};

typedef struct {
    const kpca_posterior *posterior;
    int count;
    kpca_posterior_point here, next;
    double damping;
    double *step;
    double *residual, *direction, *product, *scales; /* For conjugate gradients. */
    double *row_values;
} scoring;

static double clamp_parameter(const scoring *search, int k, double value)
{
    const bool is_factor = (size_t)k < kpca_factor_count(search->posterior->form);
    return fmax(is_factor ? -12 : -20, fmin(5, value));
}

/* Damping by the gradient's own size holds each logarithm's step to about 1 / damping, whatever
 * the number of rows, and fades near the minimum. */
static double damping_of(const scoring *search, int k)
{
    return search->damping * (fabs(search->here.gradient[k]) + 0.01);
}

static void multiply_by_hessian(const scoring *search, const double *v, double *out)
{
    const kpca_matrix *b = &search->here.curvature;
    const int rows = (int)b->rows;
    cblas_dgemv(CblasColMajor, CblasNoTrans, rows, search->count, 1, b->data, rows, v, 1, 0,
                search->row_values, 1);
    cblas_dgemv(CblasColMajor, CblasTrans, rows, search->count, 1, b->data, rows,
                search->row_values, 1, 0, out, 1);
    kpca_add_prior_curvature(search->posterior, v, out);
    for (int k = 0; k < search->count; k++) {
        out[k] += damping_of(search, k) * v[k];
    }
}

/* One over the Hessian's diagonal, roughly; 0 for a parameter that presses against its bound. */
static void set_scales(const scoring *search)
{
    const kpca_matrix *b = &search->here.curvature;
    const kpca_posterior *posterior = search->posterior;
    for (int k = 0; k < search->count; k++) {
        const double *column = kpca_column(b, (size_t)k);
        const double at = search->here.logs[k];
        const bool held =
            clamp_parameter(search, k, at - copysign(1, search->here.gradient[k])) == at;
        const bool is_factor = (size_t)k < kpca_factor_count(posterior->form);
        const double diagonal = cblas_ddot((int)b->rows, column, 1, column, 1) +
                                damping_of(search, k) +
                                (is_factor ? 1 / kpca_prior_variance(posterior, (size_t)k) : 0);
        search->scales[k] = held ? 0 : 1 / diagonal;
    }
}

/* Solves H step = -gradient by conjugate gradients, since thousands of inputs make H too large to
 * form. Returns the gain that the step promises. */
static double solve_step(const scoring *search)
{
    const int count = search->count;
    set_scales(search);
    for (int k = 0; k < count; k++) {
        search->step[k] = 0;
        search->direction[k] = 0;
        search->residual[k] = -search->here.gradient[k];
    }
    double first_size = 0;
    double last_size = 1;
    for (int turn = 0; turn < MOST_SOLVER_STEPS; turn++) {
        double size = 0;
        for (int k = 0; k < count; k++) {
            size += search->scales[k] * search->residual[k] * search->residual[k];
        }
        first_size = turn == 0 ? size : first_size;
        if (!(size > 1e-20 * first_size)) {
            break;
        }
        for (int k = 0; k < count; k++) {
            search->direction[k] =
                search->scales[k] * search->residual[k] + size / last_size * search->direction[k];
        }
        multiply_by_hessian(search, search->direction, search->product);
        const double length = size / cblas_ddot(count, search->direction, 1, search->product, 1);
        cblas_daxpy(count, length, search->direction, 1, search->step, 1);
        cblas_daxpy(count, -length, search->product, 1, search->residual, 1);
        last_size = size;
    }
    return -cblas_ddot(count, search->here.gradient, 1, search->step, 1) / 2;
}

static kpca_status descend(scoring *search, double tolerance, const kpca_runtime *runtime,
                           kpca_error *err)
{
    const kpca_posterior *posterior = search->posterior;
    const kpca_runtime first = kpca_runtime_hold(runtime, 0);
    kpca_status status = kpca_posterior_evaluate(posterior, &search->here, INFINITY, &first, err);
    double length = 1;
    for (int turn = 0; status == KPCA_OK && isfinite(search->here.cost) && turn < MOST_STEPS;
         turn++) {
        const double promise = solve_step(search);
        if (!(promise > tolerance)) {
            break;
        }
        for (int k = 0; k < search->count; k++) {
            search->next.logs[k] =
                clamp_parameter(search, k, search->here.logs[k] + length * search->step[k]);
        }
        const kpca_runtime part =
            kpca_runtime_part(runtime, 1 - pow(0.8, turn), 1 - pow(0.8, turn + 1));
        status = kpca_posterior_evaluate(posterior, &search->next, search->here.cost, &part, err);
        const double gain = search->here.cost - search->next.cost;
        if (gain > 0) {
            const kpca_posterior_point last = search->here;
            search->here = search->next;
            search->next = last;
            /* The parabola through the two costs and the first slope has its minimum here. */
            const double best = promise * length * length / fmax(2 * promise * length - gain, 1e-9);
            length = fmax(0.5, fmin(2, sqrt(length * best)));
            search->damping = fmax(0.5, search->damping / 2);
        } else {
            length = fmin(length, 1) / 2;
            search->damping *= 2;
        }
    }
    return status;
}

kpca_status kpca_posterior_minimize(const kpca_posterior *posterior, double *logs, double *cost,
                                    double tolerance, const kpca_runtime *runtime, kpca_error *err)
{
    kpca_arena arena = {0};
    const size_t count = kpca_parameter_count(posterior->form);
    scoring search = {.posterior = posterior,
                      .count = (int)count,
                      .here = kpca_posterior_point_new(&arena, posterior),
                      .next = kpca_posterior_point_new(&arena, posterior),
                      .damping = 0.5,
                      .step = kpca_arena_doubles(&arena, count),
                      .residual = kpca_arena_doubles(&arena, count),
                      .direction = kpca_arena_doubles(&arena, count),
                      .product = kpca_arena_doubles(&arena, count),
                      .scales = kpca_arena_doubles(&arena, count),
                      .row_values = kpca_arena_doubles(&arena, posterior->rows)};
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        memcpy(search.here.logs, logs, count * sizeof *logs);
        status = descend(&search, tolerance, runtime, err);
        memcpy(logs, search.here.logs, count * sizeof *logs);
        *cost = search.here.cost;
    }
    kpca_arena_free(&arena);
    return status;
}
